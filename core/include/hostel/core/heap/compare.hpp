#pragma once

#include "hostel/core/heap/heap.hpp"

namespace hostel::heap {

/// The order of terms, as -1, 0 or 1. Pays for each word that it looks at, and raises `too_deep`
/// past `depth_limit` levels.
int compare(Word left, Word right, Meter& meter, std::size_t depth_limit = max_depth);

inline bool equal(Word left, Word right, Meter& meter) {
  return left == right || (is_node(left) && is_node(right) && compare(left, right, meter) == 0);
}

/// A string's first eight bytes as a number. Where two ranks differ, they order their strings.
inline std::uint64_t string_rank(Word string) {
  return __builtin_bswap64(is_node(string) ? node_of(string).slots()[1] : string >> 8);
}

}  // namespace hostel::heap
