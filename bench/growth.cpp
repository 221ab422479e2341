// Each gives the cost of one thing among `count`, which should not depend on `count`.

#include <algorithm>

#include "workloads.hpp"

namespace hostel::bench {
namespace {

Measured actors(std::int64_t count) {
  const Stage stage;
  std::vector<Actor> all(count);
  return timed(count, [&] {
    for (Actor& actor : all) actor = stage.start(0);
    return std::count_if(all.begin(), all.end(), [](const Actor& actor) {
      return actor.call(list("add", 1)) == 1 && actor.stop();
    });
  });
}

Measured children(std::int64_t count) {
  const Stage stage;
  const Supervisor tree = Supervisor::start(stage.runtime).value();
  return timed(count, [&] {
    for (std::int64_t i = 0; i < count; ++i)
      tree.start_child(child_spec({}, stage.program, 0, {.id = std::to_string(i)})).value();
    return tree.stop().has_value();
  });
}

Measured load_all(const CodePool& pool, std::span<const Program> programs) {
  return timed(std::ssize(programs), [&] {
    for (const Program& program : programs) pool.load(program).value();
    return pool.stats().evictions;
  });
}

Measured programs(std::int64_t count) {
  return load_all(CodePool({.slots = static_cast<std::size_t>(count)}), distinct_programs(count));
}

enum class Lack : std::uint8_t { slots, bytes };

// Loads into a pool that is full with `count` programs.
Measured evict(Lack lack, std::int64_t count) {
  constexpr std::int64_t more = 1'000;
  const std::vector<Program> all = distinct_programs(count + more);
  PoolOptions options{.slots = static_cast<std::size_t>(count)};
  if (lack == Lack::bytes) {
    const CodePool scales;
    scales.load(all.front()).value();
    options = {.slots = all.size(), .max_bytes = scales.stats().bytes * count};
  }
  const CodePool pool(options);
  load_all(pool, std::span(all).first(count));
  return load_all(pool, std::span(all).last(more));
}

Measured timers(std::int64_t count) {
  const Runtime runtime = quiet_runtime();
  const Program program = Program::from_file("bench/guests/timers.sst").value();
  const Actor actor = runtime.start({roomy}, program).value();
  return timed(count, [&] { return actor.call(count, unlimited).value(); });
}

Measured map_size(std::int64_t count) {
  const Stage stage;
  const Actor store = stage.start(zeros(count), roomy);
  return timed_steps(200'000, [&](std::int64_t i) {
    return store.call(list("put", i * 7'919 % count, i)).value();
  });
}

// A list of `count` records goes to an actor and comes back.
Measured message_size(std::int64_t count) {
  const Stage stage;
  const Actor store = stage.start(0, roomy);
  const Term message = list("set", records(count));
  const std::int64_t trips = std::max<std::int64_t>(500'000 / count, 1);
  Measured measured = timed_steps(trips, [&](std::int64_t) {
    store.call(message).value();
    return store.state().value().size();
  });
  measured.figure /= static_cast<double>(count);
  return measured;
}

}  // namespace

Workloads growth_workloads() {
  return {{"actors", actors},
          {"children", children},
          {"programs", programs},
          {"evict_for_slots", std::bind_front(evict, Lack::slots)},
          {"evict_for_bytes", std::bind_front(evict, Lack::bytes)},
          {"timers", timers},
          {"map_size", map_size},
          {"message_size", message_size}};
}

}  // namespace hostel::bench
