#pragma once

#include "hostel/supervisor/supervisor.hpp"

namespace hostel::bench {

/// Limits are on, and far enough away for a long workload.
inline const Policy roomy{
    .wall = std::chrono::minutes(1), .max_reductions = 100'000'000'000, .heap_words = 100'000'000};

/// With its logs off.
Runtime quiet_runtime(std::optional<std::size_t> workers = {}, const PoolOptions& pool = {});
Program worker_program(const std::string& more = {});
/// Tiny programs that all differ, so that each needs a slot of its own.
std::vector<Program> distinct_programs(std::int64_t count);

/// A list of small maps, as a message might have.
Term records(std::int64_t count);
/// A map from each of the first `count` ints to zero.
Term zeros(std::int64_t count);

/// A runtime, and the program of its actors.
struct Stage {
  explicit Stage(const std::string& more = {}, std::optional<std::size_t> workers = {})
      : runtime(quiet_runtime(workers)), program(worker_program(more)) {}

  Actor start(const Term& state, const Policy& policy = {}) const {
    return runtime.start({policy}, program, state).value();
  }

  Runtime runtime;
  Program program;
};

}  // namespace hostel::bench
