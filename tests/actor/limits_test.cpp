// Each way in which a guest might escape its limits, under a cap on the process's memory.

#include <sys/resource.h>

#include <fstream>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

// The sanitizers map terabytes, so under them there can be no cap.
class MemoryCap {
 public:
  explicit MemoryCap([[maybe_unused]] rlim_t more) {
    getrlimit(RLIMIT_DATA, &old_);
#if !defined(HOSTEL_SANITIZED)
    std::array<rlim_t, 6> pages{};
    std::ifstream statm("/proc/self/statm");
    for (rlim_t& each : pages) statm >> each;
    const rlimit capped{pages[5] * sysconf(_SC_PAGESIZE) + more, old_.rlim_max};
    EXPECT_EQ(setrlimit(RLIMIT_DATA, &capped), 0);
#endif
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_DATA, &old_); }

 private:
  rlimit old_{};
};

class Limits : public EngineActorTest {
 protected:
  /// Its fault, after which its memory is all back and a neighbour still answers.
  std::string fault_of(const Term& deed, const Term& shape,
                       Policy policy = {.max_reductions = 2'000'000}) {
    policy.scope = scope;
    const Actor actor = must(runtime.start({policy}, greedy));
    const Result<Term> result = actor.call(list(deed, shape), unlimited);
    EXPECT_EQ(actor.info().heap_words, 0) << deed << shape;
    EXPECT_EQ(scope.stats().heap_words, 0) << deed << shape;
    EXPECT_EQ(runtime.timer_count(), 0);
    EXPECT_EQ(neighbour.call("get"), "state");
    return code(result);
  }

  Program greedy = guest("greedy");
  Scope scope = runtime.scope("greedy");
  Actor neighbour = start_probe();
  MemoryCap cap{rlim_t{256} << 20};
};
INSTANTIATE_TEST_SUITE_P(On, Limits, both_engines(), engine_name);

// At flat cost each of these would take hours to spend its reductions.
TEST_P(Limits, ABuiltInPaysForItsWork) {
  for (const char* deed : {"equal", "pin", "find", "split", "slice", "to_json", "cast"}) {
    EXPECT_EQ(fault_of(deed, "text"), "reductions/max_reductions") << deed;
  }
  for (const char* deed : {"equal", "sort", "slice", "to_json"})
    EXPECT_EQ(fault_of(deed, "items"), "reductions/max_reductions") << deed;
  EXPECT_EQ(fault_of("spin", 0), "reductions/max_reductions");
}

TEST_P(Limits, AValueThatIsHugeAsATreeIsStoppedPartWay) {
  for (const char* deed : {"equal", "pin", "sort"})
    EXPECT_EQ(fault_of(deed, "wide"), "reductions/max_reductions") << deed;
  for (const char* deed : {"to_json", "print"})
    EXPECT_EQ(fault_of(deed, "wide", {.heap_words = 50'000}), "heap/heap_words") << deed;
  for (const char* deed : {"reply", "cast", "fail"})
    EXPECT_EQ(fault_of(deed, "wide"), "output/too_large") << deed;
}

TEST_P(Limits, AValueTooDeepForTheHostsStackIsRefusedAndFreed) {
  for (const char* deed : {"equal", "pin", "sort", "to_json", "print"})
    EXPECT_EQ(fault_of(deed, "deep"), "runtime/too_deep") << deed;
  for (const char* deed : {"reply", "cast", "fail"})
    EXPECT_EQ(fault_of(deed, "deep"), "output/too_deep") << deed;
  EXPECT_EQ(code(neighbour.call(nested(100'000))), "input/too_deep");
  EXPECT_EQ(code(neighbour.call(nested(128))), "ok");
}

TEST_P(Limits, AllMemoryIsInTheBudget) {
  EXPECT_EQ(fault_of("grow", "text", {}), "heap/heap_words");
  EXPECT_EQ(fault_of("grow", "items", {}), "heap/heap_words");
  EXPECT_EQ(fault_of("recurse", 0, {}), "heap/stack_depth");
  EXPECT_EQ(fault_of("timers", 0, {}), "heap/heap_words");
  EXPECT_EQ(fault_of("monitors", 0, {}), "heap/heap_words");
  EXPECT_EQ(fault_of("downs", "text", {}), "heap/heap_words");
  EXPECT_EQ(fault_of("downs", "nobody", {}), "heap/heap_words");
  EXPECT_EQ(fault_of("print", "", {}), "heap/heap_words");
  EXPECT_EQ(fault_of("print", "text", {}), "runtime/stdout_limit");
  for (const std::int64_t size :
       {std::int64_t{0}, std::int64_t{1} << 61, INT64_MAX, std::int64_t{-1}, std::int64_t{-8}}) {
    EXPECT_EQ(fault_of("objects", size, {}), "heap/heap_words") << size;
  }
}

// These keys agree in their low 32 bits. The map fills its heap long before its reductions are
// spent.
TEST_P(Limits, NoChoiceOfKeysMakesAMapSlow) {
  EXPECT_EQ(fault_of("keys", 0, {.max_reductions = 2'000'000, .heap_words = 100'000}),
            "heap/heap_words");
}

TEST_P(Limits, AStopAtAnyPointOfAnInstructionLeaksNothing) {
  const Term shape =
      json(R"([{"key": "a string of some length", "n": [1.5, 2]}, [3, [4]], "tail of the list"])");
  for (const char* deed : {"to_json", "sort", "grow", "slice", "cast", "keys", "timers"}) {
    for (std::int64_t limit = 1; limit < 400; limit += 3) {
      ASSERT_EQ(fault_of(deed, shape, {.max_reductions = limit + 10}), "reductions/max_reductions")
          << deed << limit;
      ASSERT_THAT(fault_of(deed, shape, {.max_reductions = 2'000, .heap_words = limit + 5}),
                  ::testing::MatchesRegex("heap/.*|reductions/.*"));
    }
  }
}

TEST_P(Limits, TheWallStopsALoopAndABuiltIn) {
  for (const Term& request : {list("spin", 0), list("equal", "wide")}) {
    const Actor actor = must(runtime.start({{.wall = 10ms, .max_reductions = unlimited}}, greedy));
    ask(actor, request);
    wait_until([&] { return actor.info().reductions > 100'000; });
    EXPECT_EQ(neighbour.call("get"), "state");
    // Time that passes while it waits for a worker does not count.
    wait_until([&] { return advance(2ms), answers.size() > 0; });
    EXPECT_EQ(code(answers.pop()), "wall/wall_ms");
  }
}

TEST_P(Limits, AFullMailboxRefusesMessagesButNotTimersDownsOrAStop) {
  const Actor gate = start_probe(0, "gate");
  const Actor target = must(runtime.start({}, guest("counter")));
  const Actor actor = start_probe("state", "full", {.mailbox_messages = 3, .mailbox_words = 20});
  must(actor.call(list("monitor", target.term())));
  must(actor.call(list("after", 1, "tick")));
  must(actor.cast(list("wait", "gate")));
  const Term from = events.pop()[1];
  EXPECT_EQ(code(actor.cast(repeat("x", 200))), "busy/mailbox_full");
  for (int i = 0; i < 3; ++i) must(actor.cast(i));
  EXPECT_EQ(code(actor.cast(3)), "busy/mailbox_full");
  EXPECT_EQ(code(actor.call(3)), "busy/mailbox_full");
  EXPECT_EQ(neighbour.call(list("send", "full", 3)), false);
  EXPECT_EQ(neighbour.call(list("request", "full", 3, 10)), list("error", "mailbox_full"));
  advance(1ms);
  must(target.stop());
  actor.begin_stop("normal", unlimited, answer());
  must(gate.cast(list("reply_to", from, 0)));
  EXPECT_EQ(code(answers.pop()), "ok");
  std::vector<Term> seen{events.pop()};
  while (seen.back()[0] != "terminate") seen.push_back(events.pop());
  EXPECT_EQ(seen[seen.size() - 3], list("info", "tick"));
  EXPECT_EQ(seen[seen.size() - 2][1][0], "down");
}

TEST_P(Limits, AMessageToAnIdleActorCountsUntilItIsRead) {
  const Policy held{.rate = Rate{1, 1h}, .mailbox_messages = 1};
  const Actor actor = must(runtime.start({held}, guest("counter")));  // `init` overspends the rate.
  must(actor.cast(list("add", 1)));
  EXPECT_EQ(code(actor.cast(list("add", 1))), "busy/mailbox_full");
  EXPECT_EQ(actor.info().mailbox, 1);
  advance(100h);
  wait_until([&] { return actor.info().mailbox == 0; });
}

TEST_P(Limits, AnEndlessContinuationOrSelfCastStillStopsAndSparesItsNeighbour) {
  for (const char* deed : {"loop", "again"}) {
    const std::array actors{start_probe(), start_probe(), start_probe()};
    for (const Actor& actor : actors) must(actor.cast(deed));
    ask(neighbour, "get");
    EXPECT_EQ(answers.pop(), "state");
    for (const Actor& actor : actors) {
      must(actor.stop("enough", unlimited));
      EXPECT_EQ(events.pop(), list("terminate", "enough", "state"));
      EXPECT_EQ(actor.info().heap_words, 0);
    }
  }
}

TEST_P(Limits, ARestartStormEndsOnlyItsOwnTree) {
  const Term crash_at_once = list("return", list("ok", 0, list("continue", "crash")));
  const Supervisor tree = must(Supervisor::start(
      runtime, {.max_restarts = 200}, {child_spec({{.scope = scope}}, probe, crash_at_once)}));
  EXPECT_THAT(must(tree.actor().wait()), ::testing::AnyOf("shutdown", "noproc"));
  EXPECT_EQ(neighbour.call("get"), "state");
  EXPECT_EQ(scope.stats().heap_words, 0);
  EXPECT_EQ(scope.stats().code_pins, 0);
}

TEST_P(Limits, TheCeilingEndsALifeWithoutTerminate) {
  const Actor actor = start_probe(0, "", {.ceiling = 10'000});
  Result<Term> result;
  while (result) result = actor.call(list("burn", 100));
  EXPECT_EQ(code(result), "reductions/ceiling");
  EXPECT_EQ(actor.info().reductions, 10'000);
  expect_quiet(neighbour);
}

TEST_P(Limits, ARateHoldsAGuestEvenInMidCallbackAndIsNotWallTime) {
  for (const bool is_of_scope : {false, true}) {
    const Rate rate{10'000, 1s};
    const Policy policy =
        is_of_scope ? Policy{.scope = runtime.scope("slow", {.rate = rate})} : Policy{.rate = rate};
    const Actor actor = start_probe("state", "", policy);
    ask(actor, list("burn", 9'000));
    for (std::int64_t periods = 1; periods <= 5; ++periods) {
      wait_until([&] { return runtime.timer_count() == 1; });
      EXPECT_NEAR(static_cast<double>(actor.info().reductions),
                  10'000.0 * static_cast<double>(periods), 400);
      advance(1s);
    }
    EXPECT_EQ(answers.pop(), "state");
  }
}

}  // namespace
}  // namespace hostel::test
