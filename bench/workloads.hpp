#pragma once

#include <functional>
#include <map>

#include "hostel/supervisor/supervisor.hpp"

namespace hostel::bench {

/// A workload's figure, and an answer that a peer must agree with.
struct Measured {
  double figure;
  Term answer;
};

using Workloads = std::map<std::string, std::function<Measured(std::int64_t size)>>;

Workloads messaging_workloads();
Workloads code_workloads();
Workloads isolation_workloads();

/// Limits are on, and far enough away for a long workload.
inline const Policy roomy{.wall = std::chrono::minutes(1), .max_reductions = 10'000'000'000};

/// With its logs off.
Runtime quiet_runtime(std::optional<std::size_t> workers = {});
Program worker_program(const std::string& more = {});

/// Nanoseconds for each of the `count` things that `work` does.
template <class Work>
Measured timed(std::int64_t count, Work work) {
  const TimePoint start = real_clock().now();
  Term answer = work();
  return {static_cast<double>((real_clock().now() - start).count()) / static_cast<double>(count),
          std::move(answer)};
}

/// Times `step(i)` for i from `count` down to 1. The last gives the answer.
template <class Step>
Measured timed_steps(std::int64_t count, Step step) {
  return timed(count, [&] {
    for (std::int64_t i = count; i > 1; --i) step(i);
    return Term(step(1));
  });
}

}  // namespace hostel::bench
