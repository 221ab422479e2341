#pragma once

#include <array>
#include <chrono>
#include <string>

#include "hostel/core/error.hpp"

namespace hostel {

/// An actor's fault. The error has no `detail`, which could hold its state or a message.
struct CrashReport {
  std::chrono::system_clock::time_point time;
  std::string name;
  std::string scope;
  std::string program;
  Error error;
};

/// The upper bounds of `ProgramStats::latencies`.
inline constexpr std::array<std::chrono::microseconds, 7> latency_bounds{
    std::chrono::microseconds(1), std::chrono::microseconds(10), std::chrono::microseconds(100),
    std::chrono::milliseconds(1), std::chrono::milliseconds(10), std::chrono::milliseconds(100),
    std::chrono::seconds(1)};

inline constexpr std::size_t category_count = static_cast<std::size_t>(Category::call) + 1;

/// What the actors of one program in one scope have done. After a scope's first 256 names, further
/// programs are counted together under `(other)`.
struct ProgramStats {
  std::string scope;
  std::string program;
  std::int64_t actors = 0;   ///< Now.
  std::int64_t mailbox = 0;  ///< Messages that wait now.
  std::int64_t calls = 0;
  std::int64_t reductions = 0;
  std::int64_t restarts = 0;
  std::int64_t dropped_casts = 0;
  std::array<std::int64_t, category_count> faults{};  ///< By `Category`.
  /// Of one callback in 64, from start to end: how many fell within each bound, and above them all.
  std::array<std::int64_t, latency_bounds.size() + 1> latencies{};
  std::chrono::nanoseconds latency_sum{};
};

}  // namespace hostel
