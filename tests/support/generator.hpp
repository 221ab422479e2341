#pragma once

#include <cstdint>
#include <string>

namespace hostel::test {

/// A valid, typed program in the short form, whose `@main` takes nothing. It has branches, bounded
/// loops, direct and indirect calls, values that stay on the stack across all of those, and terms
/// that are shared and updated. Most run to their end, and some fault.
///
/// With `uses_host` it also has the instructions of the actor and host devices.
std::string generate_program(std::uint64_t seed, bool uses_host = false);

}  // namespace hostel::test
