#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>

#include "hostel/core/meter.hpp"

namespace hostel {

/// No limit. It has to be spelled out: zero and negative limits are refused.
inline constexpr struct Unlimited {
} unlimited;

/// A count, or `unlimited`.
class Limit {
 public:
  constexpr Limit(std::int64_t count)
      : count_(count < Budget::no_limit ? count : Budget::no_limit) {}
  constexpr Limit(Unlimited) : count_(Budget::no_limit) {}

  constexpr std::int64_t count() const { return count_; }
  constexpr bool is_unlimited() const { return count_ == Budget::no_limit; }
  bool operator==(const Limit&) const = default;

 private:
  std::int64_t count_;
};

/// Any `std::chrono` duration, or `unlimited`.
class TimeLimit {
 public:
  template <class Count, class Unit>
  constexpr TimeLimit(std::chrono::duration<Count, Unit> time)
      : time_(std::chrono::duration<double>(time) >= longest ? Duration::max()
              : std::chrono::duration<double>(time) > -longest
                  ? std::chrono::duration_cast<Duration>(time)
                  : Duration::min()) {}
  constexpr TimeLimit(Unlimited) : time_(Duration::max()) {}

  constexpr Duration time() const { return time_; }
  constexpr bool is_unlimited() const { return time_ == Duration::max(); }
  bool operator==(const TimeLimit&) const = default;

 private:
  static constexpr std::chrono::duration<double> longest = std::chrono::years(100);

  Duration time_;
};

/// At most `quota` reductions in each `period`.
struct Rate {
  std::int64_t quota = 0;
  Duration period{};

  bool operator==(const Rate&) const = default;
};

}  // namespace hostel
