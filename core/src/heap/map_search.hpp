#pragma once

// Finding a key's place in one node of a map.

#include "hostel/core/heap/map.hpp"

namespace hostel::heap {

/// The slot of the first pair whose key is after `key`, among the pairs from `first` on.
unsigned upper_slot(Node& node, unsigned first, Word key, Meter& meter);

/// The slot of the child whose range has `key`.
inline unsigned child_slot(Node& node, Word key, Meter& meter) {
  meter.debit(1);
  return upper_slot(node, 1, key, meter) - 1;
}

/// The slot of the value of `key` in a leaf, or 0.
unsigned value_slot(Node& leaf, Word key, Meter& meter);

}  // namespace hostel::heap
