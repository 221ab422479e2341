#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace hostel {

inline constexpr std::size_t tally_parts = 32;

/// Which of a `Tally`'s parts this thread adds to. Each but part 0 is one live thread's alone.
/// It is `tally_parts` until the thread has taken one.
extern constinit thread_local std::size_t own_tally_part;
void take_tally_part() noexcept;

/// Counters that many threads add to, each mostly in a cache line of its own and then without a
/// locked instruction. They are only ever reported, so no order is needed.
template <std::size_t Counters>
class Tally {
 public:
  void add(std::size_t counter, std::int64_t amount) noexcept {
    if (own_tally_part == tally_parts) take_tally_part();
    const std::size_t part = own_tally_part;
    std::atomic<std::int64_t>& count = parts_[part].counts[counter];
    if (part == 0) {
      count.fetch_add(amount, std::memory_order_relaxed);
    } else {
      count.store(count.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
    }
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

  std::array<Part, tally_parts> parts_{};
};

}  // namespace hostel
