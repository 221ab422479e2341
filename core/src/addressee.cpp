#include "hostel/core/addressee.hpp"

#include <atomic>
#include <random>

#include "hostel/core/heap/word.hpp"

namespace hostel {

void Shared::destroy() const noexcept { delete this; }

Addressee::Addressee() {
  static constinit std::atomic<std::uint64_t> last{0};  // Only uniqueness matters, not order.
  id_ = last.fetch_add(1, std::memory_order_relaxed) + 1;
}

std::uint64_t unique_id() {
  constexpr std::uint64_t batch = 4096;
  static_assert(batch >= heap::first_ref_id);
  static constinit thread_local std::uint64_t next = 0;
  if (next % batch == 0) {
    // From a random start, so that a ref from another node is not taken for one of ours. A ref has
    // 61 bits, and this leaves half of them to count in. Only uniqueness matters, not order.
    static std::atomic<std::uint64_t> next_batch = [] {
      std::random_device device;
      return batch *
             std::uniform_int_distribution<std::uint64_t>(1, std::uint64_t{1} << 48)(device);
    }();
    next = next_batch.fetch_add(batch, std::memory_order_relaxed);
  }
  return next++;
}

}  // namespace hostel
