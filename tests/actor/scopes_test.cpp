#include <thread>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

class Scopes : public ActorTest {
 protected:
  Scopes() : ActorTest(Engine::native, {.slots = 8}) {}

  /// An actor whose reply shows which program it runs.
  static Program numbered(int number, std::optional<std::size_t> window = {}) {
    return program_of(
        "fn @init(a: term) -> term { make [ok, 0] ret 1 } fn @handle_call(r: term, f: term, s: "
        "term) -> term { make [reply, " +
            std::to_string(number) + ", 0] ret 1 }",
        {.window = window});
  }
};

TEST_F(Scopes, PinsAreCountedByDistinctProgram) {
  const Spec spec{{.scope = runtime.scope("acme", {.max_code_pins = 2})}};
  const Actor first = must(runtime.start(spec, numbered(1)));
  must(runtime.start(spec, numbered(2)));
  must(runtime.start(spec, numbered(2)));
  EXPECT_EQ(code(runtime.start(spec, numbered(3))), "code_pool/pin_limit");
  EXPECT_EQ(code(runtime.start({}, numbered(3))), "ok")
      << "an actor with no scope has its own allowance";
  must(first.stop());
  EXPECT_EQ(code(runtime.start(spec, numbered(3))), "ok");
}

TEST_F(Scopes, AFullWindowRefusesUntilAPinGoes) {
  const Actor first = must(runtime.start({}, numbered(1, 1)));
  EXPECT_EQ(code(runtime.start({}, numbered(2, 1))), "code_pool/no_free_slot");
  runtime.release(numbered(1));
  EXPECT_EQ(first.call({}), 1) << "released code stays while it is pinned";
  must(first.stop());
  EXPECT_TRUE(runtime.pool().stats().used.empty());
  EXPECT_EQ(must(runtime.start({}, numbered(2, 1))).call({}), 2);
}

TEST_F(Scopes, ARestartKeepsItsPinOrLoadsAgain) {
  const Program program = must(Program::from_file("tests/guests/counter.sst", {.window = 1}));
  const Supervisor tree = must(Supervisor::start(runtime, {}, {child_spec({}, program, 0)}));
  runtime.release(program);
  EXPECT_EQ(code(tree.child("child").call("crash")), "runtime/bad_type");
  EXPECT_EQ(tree.child("child").call(1), 1);
  EXPECT_EQ(runtime.pool().stats().compiles, 1);
  must(tree.terminate_child("child"));
  const Actor squatter = must(runtime.start({}, numbered(1, 1)));
  EXPECT_EQ(code(tree.restart_child("child")), "code_pool/no_free_slot");
  must(squatter.stop());
  EXPECT_EQ(must(tree.restart_child("child")).call(2), 2);
  EXPECT_EQ(runtime.pool().stats().compiles, 3);
}

TEST_F(Scopes, InAContendedWindowEachStartRunsItsOwnProgramOrIsRefused) {
  const std::array programs{numbered(0, 2), numbered(1, 2), numbered(2, 2), numbered(3, 2),
                            numbered(4, 2)};
  std::atomic<int> started = 0;
  const std::jthread churn([&](const std::stop_token& stop) {
    for (std::size_t i = 0; !stop.stop_requested(); ++i) {
      runtime.release(programs[i % 5]);
      std::ignore = runtime.load(programs[i * 3 % 5]);
    }
  });
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 6; ++thread) {
    threads.emplace_back([&, thread] {
      for (int i = thread; i < thread + 300; ++i) {
        const Result<Actor> actor = runtime.start({}, programs[i % 5]);
        ASSERT_THAT(code(actor), ::testing::AnyOf("ok", "code_pool/no_free_slot"));
        if (!actor) continue;
        ++started;
        ASSERT_EQ(actor->call({}, unlimited), i % 5);
        must(actor->stop());
      }
    });
  }
  threads.clear();
  EXPECT_GT(started, 0);
}

TEST_F(Scopes, TenThousandLivesLeakNoPinOrSlot) {
  const Spec spec{{.scope = runtime.scope("acme", {.max_code_pins = 1})}};
  const std::array programs{numbered(0), numbered(1)};
  for (int i = 0; i < 10'000; ++i) must(must(runtime.start(spec, programs[i % 2])).stop());
  const ScopeStats stats = spec.policy.scope.stats();
  EXPECT_EQ(std::tuple(stats.actors, stats.code_pins, stats.heap_words), std::tuple(0, 0, 0));
  for (const Program& program : programs) runtime.release(program);
  EXPECT_TRUE(runtime.pool().stats().used.empty());
}

TEST_F(Scopes, LimitActorsAndMemoryOverAllTheirGuests) {
  const Spec spec{{.scope = runtime.scope("acme", {.max_actors = 2, .heap_words = 3'000})}};
  const Term big = repeat("12345678", 2'000);
  const Actor first = must(runtime.start(spec, probe, big));
  EXPECT_EQ(code(runtime.start(spec, probe, big)), "heap/scope_heap_words");
  const Actor second = must(runtime.start(spec, probe));
  EXPECT_EQ(code(runtime.start(spec, probe)), "busy/max_actors");
  EXPECT_EQ(code(second.cast(big)), "heap/scope_heap_words");
  EXPECT_EQ(code(runtime.run(spec, probe, "init", {big})), "heap/scope_heap_words");
  must(first.call(list("set", 0)));
  EXPECT_EQ(code(second.call(list("set", big))), "ok");
}

TEST_F(Scopes, ClosingOneStopsItsActorsAndSparesTheirSupervisor) {
  const Scope acme = runtime.scope("acme");
  const Supervisor tree =
      must(Supervisor::start(runtime, {.strategy = Strategy::one_for_all},
                             {child_spec({{.scope = acme}}, probe, 0, {.id = "theirs"}),
                              child_spec({}, probe, 0, {.id = "ours"})}));
  const Term ours = tree.child("ours").term();
  must(start_probe(0, "timed", {.scope = acme}).call(list("after", 1'000, "tick")));
  must(runtime.close(acme));
  must(tree.which_children());
  EXPECT_EQ(tree.child("ours").term(), ours);
  EXPECT_EQ(tree.child("theirs").info().status, ActorStatus::stopped);
  EXPECT_EQ(std::tuple(acme.stats().actors, acme.stats().code_pins, acme.stats().heap_words),
            std::tuple(0, 0, 0));
  EXPECT_EQ(runtime.timer_count(), 0);
  EXPECT_EQ(code(runtime.start({{.scope = acme}}, probe)), "busy/scope_closed");
  EXPECT_EQ(code(runtime.start({{.scope = runtime.scope("acme")}}, probe, 0, {.name = "timed"})),
            "ok");
}

TEST_F(Scopes, BadOnesAreRefusedWhereTheyAreUsed) {
  EXPECT_EQ(code(runtime.start({{.scope = runtime.scope("acme", {.max_actors = 0})}}, probe)),
            "api/bad_spec");
  EXPECT_EQ(code(runtime.start({{.scope = CodePool().scope("acme")}}, probe)), "api/bad_spec");
  EXPECT_EQ(code(runtime.close(runtime.scope("default"))), "api/bad_argument");
}

TEST_F(Scopes, AQuietOneIsServedBesideSpinnersAndLongBuiltIns) {
  Policy noisy = endless;
  noisy.scope = runtime.scope("noisy", {.priority = Priority::latency});
  const Program greedy = guest("greedy");
  std::vector<Actor> actors;
  while (actors.size() < 100) actors.push_back(must(runtime.start({noisy}, greedy)));
  for (std::size_t i = 0; i < actors.size(); ++i) {
    actors[i].begin_call(i < 90 ? list("spin", 0) : list("equal", "wide"), unlimited,
                         pending_for([](Result<Term>&&) {}));
  }
  const Actor quiet = start_probe();
  for (int i = 0; i < 20; ++i) {
    ask(quiet, "get");
    ASSERT_EQ(answers.pop(), "state");
  }
  for (const Actor& actor : actors) actor.kill();
}

}  // namespace
}  // namespace hostel::test
