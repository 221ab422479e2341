#pragma once

#include <functional>
#include <map>

#include "stage.hpp"

namespace hostel::bench {

/// A workload's figure, and an answer that a peer must agree with.
struct Measured {
  double figure;
  Term answer;
};

using Workload = std::function<Measured(std::int64_t size)>;
using Workloads = std::map<std::string, Workload>;

Workloads messaging_workloads();
Workloads code_workloads();
Workloads growth_workloads();
Workloads isolation_workloads();
Workloads cpp_workloads();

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
