// How well limits hold, and how little a tenant's neighbours can do to it.

#include <sys/resource.h>

#include <algorithm>
#include <thread>

#include "workloads.hpp"

namespace hostel::bench {
namespace {

using namespace std::chrono_literals;

double p99(std::vector<double> figures) {
  std::sort(figures.begin(), figures.end());
  return figures[figures.size() * 99 / 100 - 1];
}

// They spin until this goes.
class Spinners {
 public:
  Spinners(const Runtime& runtime, std::int64_t count, Policy policy) : scope(policy.scope) {
    policy.wall = unlimited;
    policy.max_reductions = unlimited;
    const Program program = worker_program();
    while (std::ssize(actors_) < count) actors_.push_back(runtime.start({policy}, program).value());
    for (const Actor& actor : actors_)
      actor.begin_call("spin", unlimited, pending_for([](Result<Term>&&) {}));
  }
  Spinners(const Spinners&) = delete;
  Spinners& operator=(const Spinners&) = delete;
  ~Spinners() {
    for (const Actor& actor : actors_) actor.kill();
  }

  double reductions() const { return static_cast<double>(scope.stats().reductions); }

  const Scope scope;

 private:
  std::vector<Actor> actors_;
};

// Nanoseconds from beginning an async call to its completion.
Measured latency(std::int64_t spinners) {
  const Runtime runtime = quiet_runtime();
  const Spinners noise(runtime, spinners, {.scope = runtime.scope("noisy")});
  const Actor counter = runtime.start({}, worker_program(), 0).value();
  std::this_thread::sleep_for(100ms);
  std::vector<double> times(500);
  for (double& time : times) {
    const TimePoint start = real_clock().now();
    counter.begin_call(list("add", 1), default_timeout, pending_for([&time, start](Result<Term>&&) {
                         time = static_cast<double>((real_clock().now() - start).count());
                       }));
    std::this_thread::sleep_for(1ms);
  }
  const Term total = counter.call(list("add", 0)).value();
  return {p99(times), total};
}

// Nanoseconds past a wall limit of 10 ms, at p99.
Measured overshoot(const Term& request, std::int64_t count) {
  const Runtime runtime = quiet_runtime();
  const Program greedy = Program::from_file("tests/guests/greedy.sst").value();
  std::vector<double> times;
  Measured last{};
  while (std::ssize(times) < count) {
    const Actor actor =
        runtime.start({{.wall = 10ms, .max_reductions = unlimited}}, greedy).value();
    last = timed(1, [&] { return actor.call(request).error().reason; });
    times.push_back(last.figure - 10e6);
  }
  return {p99(times), last.answer};
}

// The work of a scope of one actor over that of a scope of many, on one worker.
Measured shares(std::int64_t many) {
  const Runtime runtime = quiet_runtime(1);
  const Spinners small(runtime, 1, {.scope = runtime.scope("small")});
  const Spinners large(runtime, many, {.scope = runtime.scope("large")});
  std::this_thread::sleep_for(1s);
  return {small.reductions() / large.reductions(), {}};
}

// What a spinner does in 100 periods, over what its rate allows.
Measured rate(std::int64_t quota) {
  const Runtime runtime = quiet_runtime();
  const Spinners held(runtime, 1, {.rate = Rate{quota, 10ms}, .scope = runtime.scope("held")});
  std::this_thread::sleep_for(995ms);
  return {held.reductions() / static_cast<double>(100 * quota), {}};
}

// How often the runtime's threads go to sleep in a second of having nothing to do.
Measured idle(std::int64_t actors) {
  const Runtime runtime = quiet_runtime();
  const Program program = worker_program();
  for (std::int64_t i = 0; i < actors; ++i)
    runtime.start({}, program, 0).value().call(list("add", 1)).value();
  const auto sleeps_of_others = [] {
    rusage all{};
    rusage own{};
    getrusage(RUSAGE_SELF, &all);
    getrusage(RUSAGE_THREAD, &own);
    return static_cast<double>(all.ru_nvcsw - own.ru_nvcsw);
  };
  std::this_thread::sleep_for(100ms);
  const double before = sleeps_of_others();
  std::this_thread::sleep_for(1s);
  return {sleeps_of_others() - before, {}};
}

}  // namespace

Workloads isolation_workloads() {
  return {{"latency", latency},
          {"shares", shares},
          {"rate", rate},
          {"idle", idle},
          {"wall_loop", std::bind_front(overshoot, list("spin", 0))},
          {"wall_compare", std::bind_front(overshoot, list("equal", "wide"))},
          {"wall_json", std::bind_front(overshoot, list("to_json", "items"))}};
}

}  // namespace hostel::bench
