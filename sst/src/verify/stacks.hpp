#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "text/listing.hpp"

namespace hostel::sst {

/// Makes stacks of types, each only once, so that keeping one for every instruction and comparing
/// two where paths join both take constant time.
class Stacks {
 public:
  static constexpr std::uint32_t empty = 0;

  std::uint32_t push(std::uint32_t below, std::uint32_t top) {
    const auto next = static_cast<std::uint32_t>(entries_.size());
    const auto [found, is_new] = made_.try_emplace((std::uint64_t{below} << 32) | top, next);
    if (is_new) entries_.push_back({below, entries_[below].depth + 1, top});
    return found->second;
  }

  const StackEntry& operator[](std::uint32_t stack) const { return entries_[stack]; }
  std::vector<StackEntry> take() { return std::move(entries_); }

 private:
  std::vector<StackEntry> entries_{StackEntry()};
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> made_;
};

}  // namespace hostel::sst
