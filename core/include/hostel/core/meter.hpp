#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>

#include "hostel/core/addressee.hpp"
#include "hostel/core/clock.hpp"

namespace hostel {

/// What one callback may spend.
struct Budget {
  static constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max() / 2;

  std::int64_t reductions = no_limit;
  bool reductions_are_ceiling = false;  ///< Whether `ceiling` is the nearer of the two limits.
  Duration wall = Duration::max();
  std::int64_t heap_words = no_limit;
  std::int64_t message_words = no_limit;
  std::int64_t quantum = 24'000;  ///< Reductions between two looks at the clock.
};

/// Whoever runs a callback: an actor, or a one-shot run. Called on the running thread only.
class Overseer {
 public:
  virtual TimePoint now() const = 0;
  /// Called after each quantum with the callback's reductions so far. Returns whether to suspend
  /// it at the next chance, and may end it by raising a fault.
  virtual bool should_suspend(TimePoint now, std::int64_t reductions) = 0;
  /// Asks for room for `words` in all. Returns the room held, which is less if there is no more.
  virtual std::int64_t reserve_heap(std::int64_t words) = 0;
  virtual Ref<Waker> waker() = 0;
  /// Called before the host's own code runs, which may take any time.
  virtual void before_host_code() {}
  /// Logs what the host's own code threw, which the guest must not see.
  virtual void report_host_fault(std::string_view what) noexcept = 0;

 protected:
  ~Overseer() = default;
};

/// Counts a callback's reductions and wall time.
///
/// Guest code spends `fuel`, one quantum of the budget, and everything else is looked at only when
/// that runs out. A callback that ends within its first, short quantum never reads the clock.
class Meter {
 public:
  /// Without limits, for the host's own work on terms.
  Meter() = default;
  Meter(const Budget& budget, Overseer& overseer)
      : fuel_(std::min(std::min(first_quantum, budget.quantum), budget.reductions)),
        granted_(fuel_),
        budget_(&budget),
        overseer_(&overseer) {}

  /// Pays for work, and raises a fault if a limit has passed.
  void charge(std::int64_t reductions) {
    if ((fuel_ -= reductions) < 0) refuel();
  }
  /// Pays for work where a fault would leave things half done. The next `charge` checks.
  void debit(std::int64_t reductions) noexcept { fuel_ -= reductions; }
  /// Brings the next look at the clock nearer, for work that is slow for its reductions.
  void hasten(std::int64_t reductions) noexcept {
    fuel_ -= reductions;
    granted_ -= reductions;
  }
  /// Ends an instruction: checks what it owes, and makes a due suspension happen next.
  void settle() {
    if (fuel_ < 0) refuel();
    if (suspension_due_) hasten(fuel_);
  }

  /// Starts the next quantum, or raises the fault of the limit that has passed.
  void refuel();
  /// Whether the overseer has asked for a suspension since this was last called.
  bool take_suspension() noexcept { return std::exchange(suspension_due_, false); }

  /// Counts wall time from now on, if it is not being counted.
  void start_clock();
  /// Counts the time up to now, which it returns, and raises `wall_ms` if that is too much.
  TimePoint check_clock();
  /// Counts the time up to `at` and then stops, for a wait that is not the guest's own.
  void stop_clock(TimePoint at) noexcept;
  bool clock_is_running() const noexcept { return since_ != TimePoint(); }
  /// When the wall limit passes if the clock keeps running.
  TimePoint deadline();

  std::int64_t reductions() const noexcept { return granted_ - fuel_; }
  /// The wall time counted so far.
  Duration elapsed() const noexcept { return elapsed_; }
  /// Engines keep this in a register; it is the first member so that native code finds it.
  std::int64_t& fuel() noexcept { return fuel_; }

 private:
  // The time of this many reductions goes uncounted, because the clock starts when they are spent.
  static constexpr std::int64_t first_quantum = 2'000;

  std::int64_t fuel_ = Budget::no_limit;
  std::int64_t granted_ = Budget::no_limit;
  const Budget* budget_ = nullptr;
  Overseer* overseer_ = nullptr;
  TimePoint since_{};  // Zero while the clock is stopped.
  Duration elapsed_{};
  bool suspension_due_ = false;
};

}  // namespace hostel
