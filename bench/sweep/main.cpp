// Times each instruction and each C++ operation in a small world and in one ten times its size.
// The label says how its job grows.

#include <benchmark/benchmark.h>

#include <map>

#include "cases.hpp"

namespace hostel::bench {
namespace {

using Worlds = std::map<std::pair<std::int64_t, Engine>, World>;

void measure(benchmark::State& state, const Case& timed, Worlds* worlds) {
  const std::int64_t size = state.range(0);
  World& world = worlds->try_emplace({size, timed.engine}, size, timed.engine).first->second;
  const Batch batch = timed.prepare(world);
  batch(1);
  while (state.KeepRunningBatch(state.max_iterations)) batch(state.max_iterations);
  state.SetLabel(timed.job == Job::linear ? "linear" : "constant");
}

}  // namespace
}  // namespace hostel::bench

int main(int count, char** words) {
  using namespace hostel::bench;
  benchmark::Initialize(&count, words);
  if (benchmark::ReportUnrecognizedArguments(count, words)) return 2;
  Worlds worlds;
  for (const std::vector<Case>& cases : {instruction_cases(), operation_cases()}) {
    for (const Case& each : cases) {
      benchmark::RegisterBenchmark(each.name.c_str(), measure, each, &worlds)
          ->Arg(1'000)
          ->Arg(10'000)
          ->MeasureProcessCPUTime()
          ->UseRealTime();
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
