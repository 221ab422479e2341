#include <unistd.h>

#include <fstream>
#include <future>
#include <thread>

#include "workloads.hpp"

namespace hostel::bench {
namespace {

Measured call(std::int64_t count) {
  const Stage stage;
  const Actor counter = stage.start(0);
  return timed_steps(count, [&](std::int64_t) { return counter.call(list("add", 1)).value(); });
}

Measured request(std::int64_t count) {
  const Stage stage;
  const Actor asker = stage.start(stage.start(0).term(), roomy);
  return timed(count, [&] { return asker.call(list("ask", count), unlimited).value(); });
}

// `rings` of 1,000 actors each, which share the hops.
Measured ring(std::int64_t hops, int rings, std::optional<std::size_t> workers) {
  std::promise<Term> finished;
  int running = rings;
  const Stage stage({}, workers);
  stage.runtime
      .inbox(
          [&](const Term& last) {
            if (--running == 0) finished.set_value(last);
          },
          "finish")
      .value();
  std::vector<Actor> firsts(rings);
  for (Actor& first : firsts) {
    const Actor last = first = stage.start(0);
    for (int i = 1; i < 1'000; ++i) first = stage.start(first.term());
    last.call(list("set", first.term())).value();
  }
  return timed(hops, [&] {
    for (const Actor& first : firsts) first.cast(list("hop", hops / rings));
    return finished.get_future().get();
  });
}

Measured casts(std::int64_t count) {
  const Stage stage;
  const Actor counter = stage.start(0);
  return timed(count, [&] {
    for (std::int64_t i = 0; i < count; ++i) {
      while (!counter.cast(list("add", 1))) std::this_thread::yield();
    }
    for (;; std::this_thread::yield()) {
      if (const Result<Term> total = counter.call(list("add", 0))) return *total;
    }
  });
}

Measured put(std::int64_t count, const std::string& more) {
  const Stage stage(more);
  const Actor store = stage.start(zeros(100'000));
  return timed_steps(count, [&](std::int64_t i) {
    return store.call(list("put", i * 7'919 % 100'000, i)).value();
  });
}

Measured start(std::int64_t count) {
  const Stage stage;
  return timed_steps(count, [&](std::int64_t) { return stage.start(0) ? count : 0; });
}

Measured restart(std::int64_t count) {
  const Stage stage;
  const Actor child =
      Supervisor::start(stage.runtime, {.max_restarts = count}, {child_spec({}, stage.program, 0)})
          .value()
          .child("child");
  return timed_steps(count, [&](std::int64_t) {
    return child.call("crash") ? Term() : child.call(list("add", 1)).value();
  });
}

double resident_bytes() {
  double total = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

// The answer is how many of them answered and stopped afterwards.
Measured memory(std::int64_t count) {
  const Stage stage;
  std::vector<Actor> actors(count);
  const double before = resident_bytes();
  for (Actor& actor : actors) actor = stage.start(0);
  const double each = (resident_bytes() - before) / static_cast<double>(count);
  return {each, std::count_if(actors.begin(), actors.end(), [](const Actor& actor) {
            return actor.call(list("add", 1)) == 1 && actor.stop();
          })};
}

}  // namespace

Workloads messaging_workloads() {
  return {{"call", call},
          {"request", request},
          {"casts", casts},
          {"start", start},
          {"restart", restart},
          {"memory", memory},
          {"ring", [](std::int64_t hops) { return ring(hops, 1, {}); }},
          {"rings_on_one", [](std::int64_t hops) { return ring(hops, 2, 1); }},
          {"rings_on_two", [](std::int64_t hops) { return ring(hops, 2, 2); }},
          {"put", [](std::int64_t count) { return put(count, {}); }},
          {"put_terminate", [](std::int64_t count) {
             return put(count, "fn @terminate(r: term, s: term) { ret 0 }");
           }}};
}

}  // namespace hostel::bench
