#pragma once

#include <atomic>
#include <chrono>

namespace hostel {

using Duration = std::chrono::nanoseconds;
using TimePoint = std::chrono::steady_clock::time_point;

/// The source of time for budgets, timers and restart limits. Thread-safe.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual TimePoint now() const = 0;
};

/// The machine's monotonic clock.
const Clock& real_clock();

/// A clock that moves only when it is told to, for tests.
class ManualClock : public Clock {
 public:
  TimePoint now() const override { return TimePoint(Duration(nanoseconds_.load())); }
  void advance(Duration by) { nanoseconds_ += by.count(); }

 private:
  std::atomic<Duration::rep> nanoseconds_{1};
};

/// `from + wait`, or the end of time if that would overflow.
constexpr TimePoint after(TimePoint from, Duration wait) {
  return wait >= TimePoint::max() - from ? TimePoint::max() : from + wait;
}

/// A count of milliseconds that a user chose, saturating where nanoseconds would overflow.
constexpr Duration from_milliseconds(std::int64_t count) {
  constexpr std::int64_t most = Duration::max().count() / 1'000'000;
  if (count > most) return Duration::max();
  return std::chrono::milliseconds(count < -most ? -most : count);
}

}  // namespace hostel
