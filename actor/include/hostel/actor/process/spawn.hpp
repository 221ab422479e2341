#pragma once

// Starting guests, for the runtime and for supervisors.

#include "hostel/actor/process/process.hpp"
#include "hostel/codepool/program.hpp"
#include "hostel/codepool/spec.hpp"

namespace hostel {

/// A spec and a program that have been checked together, shared by the actors started from them.
struct Launch;

/// Fails with an `api`, `import`, `export` or `busy` error.
Result<std::shared_ptr<const Launch>> prepare_launch(Kernel& kernel, const Spec& spec,
                                                     const Program& program);

/// A guest that is not yet live.
Ref<Process> make_guest(std::shared_ptr<const Launch> launch);

/// Spawns it to run `init`. `started` gets its actor term; or, once it has exited, null for
/// `ignore` or else the error. If this fails, `started` is not finished.
Result<> spawn_guest(Process& guest, const Term& argument, TimeLimit deadline, Ref<Reply> started,
                     Registration registration);

}  // namespace hostel
