#pragma once

#include "hostel/actor/actor.hpp"
#include "hostel/codepool/scope.hpp"

namespace hostel {

/// The actor that a node publishes. It answers `[name]` with that actor of the scope, and passes
/// `[name, request, nanoseconds]` on to it as a call.
Result<Actor> start_directory(Kernel& kernel, const Scope& scope);

}  // namespace hostel
