#pragma once

#include <atomic>
#include <mutex>

#include "hostel/codepool/scope.hpp"
#include "hostel/codepool/tally.hpp"

namespace hostel {

/// How much of a `Rate` is spent. What is overspent in one period is owed in the next.
class RateWindow {
 public:
  /// Returns the time until which the spender must wait, which is `now` if it need not.
  TimePoint spend(const Rate& rate, TimePoint now, std::int64_t reductions);

 private:
  TimePoint start_{};
  std::int64_t spent_ = 0;
};

/// For the runtime: what a scope may use and is using. Thread-safe. Its atomics are each a count
/// or a setting that stands alone, so none needs an order.
class ScopeAccount {
 public:
  /// `owner` is the id of the pool that it belongs to.
  ScopeAccount(std::string name, const ScopeOptions& options, std::uint64_t owner);

  const std::string& name() const { return name_; }
  std::uint64_t owner() const { return owner_; }
  ScopeOptions options() const;
  void configure(const ScopeOptions& options);

  bool try_take_heap(std::int64_t words) noexcept;
  void add_heap(std::int64_t words) noexcept { heap_words_.fetch_add(words, relaxed); }
  bool has_heap_for(std::int64_t words) const noexcept {
    return heap_words_.load(relaxed) + words <= max_heap_words_.load(relaxed);
  }

  /// The quota of its rate, or 0 if it has none.
  std::int64_t quota() const noexcept { return quota_.load(relaxed); }
  TimePoint spend(TimePoint now, std::int64_t reductions);

  ScopeStats stats() const;

  std::atomic<std::int64_t> max_actors;
  std::atomic<std::int64_t> max_code_pins;
  std::atomic<Priority> priority;
  std::atomic<std::int64_t> actors{0};
  std::atomic<std::int64_t> code_pins{0};
  std::atomic<bool> is_closed{false};
  Tally<1> reductions;

 private:
  static constexpr auto relaxed = std::memory_order_relaxed;

  std::string name_;
  std::uint64_t owner_;
  std::atomic<std::int64_t> quota_;
  std::atomic<std::int64_t> max_heap_words_;
  mutable std::mutex mutex_;  // Guards the two below.
  ScopeOptions options_;
  RateWindow window_;
  std::atomic<std::int64_t> heap_words_{0};
};

}  // namespace hostel
