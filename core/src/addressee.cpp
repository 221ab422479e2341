#include "hostel/core/addressee.hpp"

#include <atomic>

#include "hostel/core/heap/word.hpp"

namespace hostel {

void Shared::destroy() const noexcept { delete this; }

Addressee::Addressee() : id_(unique_id()) {}

std::uint64_t unique_id() {
  constexpr std::uint64_t batch = 4096;
  static_assert(batch >= heap::first_ref_id);
  static constinit std::atomic<std::uint64_t> next_batch{batch};  // Only uniqueness matters.
  static constinit thread_local std::uint64_t next = 0;
  if (next % batch == 0) next = next_batch.fetch_add(batch, std::memory_order_relaxed);
  return next++;
}

}  // namespace hostel
