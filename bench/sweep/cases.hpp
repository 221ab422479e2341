#pragma once

#include <functional>

#include "world.hpp"

namespace hostel::bench {

/// How the work that is asked for grows with the size of the world.
enum class Job : std::uint8_t { constant, linear };

/// Does the thing that many times.
using Batch = std::function<void(std::int64_t count)>;

struct Case {
  std::string name;
  Job job;
  Engine engine;
  std::function<Batch(World&)> prepare;
};

/// Throws on a failure, as `value()` does for a result that has one.
inline void must(const Result<>& result) {
  if (!result) throw tl::bad_expected_access(result.error());
}

std::vector<Case> instruction_cases();
std::vector<Case> operation_cases();

}  // namespace hostel::bench
