#pragma once

#include <algorithm>

#include "hostel/actor/reports.hpp"
#include "hostel/codepool/tally.hpp"

namespace hostel {

/// The counters behind one `ProgramStats`. Thread-safe, and only ever reported.
class ProgramTally {
 public:
  enum Counter : std::size_t { calls, reductions, restarts, dropped_casts, latency_sum, counters };

  void add(Counter counter, std::int64_t amount = 1) noexcept { busy_.add(counter, amount); }
  void add_fault(Category category) noexcept { ++faults_[static_cast<std::size_t>(category)]; }
  void add_latency(std::chrono::nanoseconds time) noexcept {
    ++latencies_[std::lower_bound(latency_bounds.begin(), latency_bounds.end(), time) -
                 latency_bounds.begin()];
    add(latency_sum, time.count());
  }

  void report(ProgramStats& stats) const {
    stats.calls = busy_.total(calls);
    stats.reductions = busy_.total(reductions);
    stats.restarts = busy_.total(restarts);
    stats.dropped_casts = busy_.total(dropped_casts);
    stats.latency_sum = std::chrono::nanoseconds(busy_.total(latency_sum));
    std::copy(faults_.begin(), faults_.end(), stats.faults.begin());
    std::copy(latencies_.begin(), latencies_.end(), stats.latencies.begin());
  }

 private:
  Tally<counters> busy_;
  std::array<std::atomic<std::int64_t>, category_count> faults_{};
  std::array<std::atomic<std::int64_t>, latency_bounds.size() + 1> latencies_{};
};

}  // namespace hostel
