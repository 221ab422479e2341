#pragma once

#include "hostel/sst/code.hpp"
#include "lower/routine.hpp"

namespace hostel::sst {

/// Runs all the passes below, and gives a routine for each function.
std::vector<Routine> lower(const Listing& listing, const Tracer& tracer, Unit& unit);

/// Turns one function's instructions into operations.
Routine translate(const Listing& listing, std::uint32_t function, Unit& unit);

/// Removes jumps and labels that are not needed, tests loops at their bottom, and merges charges
/// that are always paid together. No path's total changes.
void simplify_flow(Routine& routine);

/// Replaces calls of small scalar functions with their bodies, one level deep.
void inline_calls(std::vector<Routine>& routines, Unit& unit);

/// Picks the hot slots, marks the last use of each term local so that it is moved, and finds where
/// such a local is empty.
void analyze_liveness(Routine& routine, const Frame& frame);

}  // namespace hostel::sst
