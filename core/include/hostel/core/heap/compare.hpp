#pragma once

#include "hostel/core/heap/heap.hpp"

namespace hostel::heap {

/// The order of terms, as -1, 0 or 1. Pays for each word that it looks at, and raises `too_deep`
/// past `depth_limit` levels.
int compare(Word left, Word right, Meter& meter, std::size_t depth_limit = max_depth);

inline bool equal(Word left, Word right, Meter& meter) {
  return left == right || (is_node(left) && is_node(right) && compare(left, right, meter) == 0);
}

/// A number that orders short strings as their bytes do.
constexpr std::uint64_t short_string_rank(Word word) {
  return std::rotl(__builtin_bswap64(word), 8);
}

}  // namespace hostel::heap
