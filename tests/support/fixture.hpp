#pragma once

#include "hostel/supervisor/supervisor.hpp"
#include "support/support.hpp"

namespace hostel::test {

/// A runtime on a clock that only the test moves, with an inbox named `observer`.
class ActorTest : public ::testing::Test {
 protected:
  explicit ActorTest(Engine engine = Engine::native, PoolOptions pool = {})
      : runtime({.workers = 2,
                 .pool = {pool.slots, pool.max_bytes, engine},
                 .logger = log.logger(),
                 .clock = clock,
                 .shutdown = 200ms}),
        observer(must(
            runtime.inbox([this](Term event) { events.push(std::move(event)); }, "observer"))) {}

  Actor start_probe(const Term& argument = "state", const std::string& name = {},
                    const Policy& policy = {}) {
    return must(runtime.start({policy}, probe, argument, {.name = name}));
  }
  void advance(Duration time) {
    clock->advance(time);
    runtime.notice_time();
  }
  /// Begins a call, whose result will come to `answers`.
  void ask(const Actor& actor, const Term& request, TimeLimit timeout = unlimited) {
    actor.begin_call(request, timeout, answer());
  }
  Ref<Pending> answer() {
    return pending_for([this](Result<Term>&& result) { answers.push(std::move(result)); });
  }
  /// Shows that no event is on its way from these actors' earlier messages.
  void expect_quiet(const Actor& actor) {
    must(actor.call(list("send", "observer", "quiet")));
    EXPECT_EQ(events.pop(), "quiet");
  }

  Log log;
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  Channel<Term> events;
  Channel<Result<Term>> answers;
  Program probe = guest("probe");
  Runtime runtime;
  Actor observer;
};

class EngineActorTest : public ::testing::WithParamInterface<Engine>, public ActorTest {
 protected:
  EngineActorTest() : ActorTest(GetParam()) {}
};

/// For a guest that is to run until it is stopped.
inline const Policy endless{.wall = unlimited, .max_reductions = unlimited};

}  // namespace hostel::test
