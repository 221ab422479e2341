// Runs each workload that is named once, at the size after its name. Its figure is the counter
// `figure`, and its answer the label. The workload has its own stopwatch, to leave out its set-up.

#include <benchmark/benchmark.h>

#include <iostream>

#include "workloads.hpp"

namespace hostel::bench {
namespace {

Workloads all_workloads() {
  Workloads all = messaging_workloads();
  all.merge(code_workloads());
  all.merge(growth_workloads());
  all.merge(isolation_workloads());
  all.merge(cpp_workloads());
  return all;
}

void measure(benchmark::State& state, const Workload& workload) {
  while (state.KeepRunning()) {
    const Measured measured = workload(state.range(0));
    state.counters["figure"] = measured.figure;
    state.SetLabel(to_string(measured.answer));
  }
}

int usage(const Workloads& all) {
  std::cerr << "usage: workload [--benchmark_OPTION...] NAME SIZE..., where NAME is one of:";
  for (const auto& [name, run] : all) std::cerr << ' ' << name;
  std::cerr << '\n';
  return 2;
}

}  // namespace
}  // namespace hostel::bench

int main(int count, char** words) {
  using namespace hostel::bench;
  benchmark::Initialize(&count, words);
  const Workloads all = all_workloads();
  if (count < 3 || count % 2 == 0) return usage(all);
  for (int i = 1; i < count; i += 2) {
    const std::int64_t size = std::atoll(words[i + 1]);
    if (!all.contains(words[i]) || size <= 0) return usage(all);
    benchmark::RegisterBenchmark(words[i], measure, all.at(words[i]))
        ->Arg(size)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::RunSpecifiedBenchmarks();
}
