#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace hostel {

/// Which of a `Tally`'s parts this thread adds to.
std::size_t tally_part();

/// Counters that many threads add to, each mostly in a cache line of its own. They are only ever
/// reported, so no order is needed.
template <std::size_t Counters>
class Tally {
 public:
  void add(std::size_t counter, std::int64_t amount) noexcept {
    parts_[tally_part() % parts_.size()].counts[counter].fetch_add(amount,
                                                                   std::memory_order_relaxed);
  }

  std::int64_t total(std::size_t counter) const noexcept {
    std::int64_t sum = 0;
    for (const Part& part : parts_) sum += part.counts[counter].load(std::memory_order_relaxed);
    return sum;
  }

 private:
  struct Part {
    std::array<std::atomic<std::int64_t>, Counters> counts{};
    std::array<std::byte, 56> gap;
  };

  std::array<Part, 8> parts_{};
};

}  // namespace hostel
