#include "support/fixture.hpp"

namespace hostel::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

using Callbacks = EngineActorTest;
INSTANTIATE_TEST_SUITE_P(On, Callbacks, both_engines(), engine_name);

Term returning(std::string_view value) { return list("return", json(value)); }
constexpr std::string_view only_init = "fn @init(a: term) -> term { make [ok, $a] ret 1 }";

TEST_P(Callbacks, TheSharedCounterRunsUnchanged) {
  REQUIRE_SHARED_FILES();
  const Actor counter = must(
      runtime.start({}, must(Program::from_file(shared_folder() + "/guests/counter.sst")), 40));
  EXPECT_EQ(counter.call(list("add", 1)), 41);
  must(counter.cast(list("add", 1)));
  EXPECT_EQ(counter.call("get"), 42);
  EXPECT_EQ(counter.call("what").error().detail, list("unknown_request", "what"));
  EXPECT_EQ(code(counter.call("get")), "call/noproc");
}

TEST_P(Callbacks, AFailedInitRunsNoTerminateAndKeepsNeitherNameNorPin) {
  for (const auto& [argument, expected] : std::vector<std::pair<Term, std::string>>{
           {"crash", "runtime/fail"},
           {returning(R"(["stop", "no"])"), "call/stopped"},
           {returning(R"("ignore")"), "call/stopped"},
           {returning(R"(["noreply", 1])"), "runtime/bad_return"},
           {returning(R"(["stop", "no", 1])"), "runtime/bad_return"}}) {
    EXPECT_EQ(code(runtime.start({}, probe, argument, {.name = "one"})), expected) << argument;
    EXPECT_FALSE(runtime.whereis("one"));
    EXPECT_EQ(runtime.pool().stats().used.at(0).pins, 0);
  }
  expect_quiet(start_probe("state", "one"));
  EXPECT_EQ(code(runtime.start({}, probe, {}, {.name = "one"})), "api/already_started");
}

TEST_P(Callbacks, AContinuationRunsBeforeQueuedMessages) {
  const Actor actor = start_probe(returning(R"(["ok", 0, ["continue", "first"]])"));
  must(actor.cast(returning(R"(["noreply", 0, ["continue", "second"]])")));
  must(actor.cast("third"));
  EXPECT_EQ(events.pop(), list("continue", "first"));
  EXPECT_EQ(events.pop(), list("continue", "second"));
  EXPECT_EQ(events.pop(), list("cast", "third"));
  EXPECT_EQ(actor.call(returning(R"(["reply", 1, 0, ["continue", "fourth"]])")), 1);
  EXPECT_EQ(events.pop(), list("continue", "fourth"));
}

TEST_P(Callbacks, AnIdleTimeOutComesUnlessAMessageDoes) {
  const Actor actor = start_probe(returning(R"(["ok", 0, 100])"));
  advance(100ms);
  EXPECT_EQ(events.pop(), list("info", "timeout"));
  must(actor.call(returning(R"(["reply", 1, 0, 100])")));
  advance(99ms);
  expect_quiet(actor);
  advance(1s);
  expect_quiet(actor);
  must(actor.cast(returning(R"(["noreply", 0, 0])")));
  EXPECT_EQ(events.pop(), list("info", "timeout"));
}

TEST_P(Callbacks, AStopReturnRunsTerminateWithTheNewStateAndThenReplies) {
  const Actor actor = start_probe();
  EXPECT_EQ(actor.call(returning(R"(["stop", "why", "last", "new"])")), "last");
  EXPECT_FALSE(actor.is_alive());
  EXPECT_EQ(events.pop(), list("terminate", "why", "new"));

  const Result<Term> unanswered = start_probe().call(returning(R"(["stop", "why", "new"])"));
  EXPECT_EQ(code(unanswered), "call/stopped");
  EXPECT_EQ(unanswered.error().detail, "why");
}

TEST_P(Callbacks, AFaultRunsTerminateWithTheStateFromBefore) {
  const Program program = program_of(R"(
    fn @init(a: term) -> term { make [ok, [1]] ret 1 }
    fn @handle_call(r: term, f: term, s: term) -> term { load $s make 2 push fail }
    fn @terminate(reason: term, s: term) { make observer make [$reason, $s] send ret 0 })");
  EXPECT_EQ(must(runtime.start({}, program)).call({}).error().detail, list(1, 2));
  EXPECT_EQ(events.pop(), list(list("fault", "runtime", "fail"), list(1)));
}

TEST_P(Callbacks, AnyOtherReturnIsAFault) {
  for (const char* value : {"1", "[]", R"(["reply", 1])", R"(["ok", 1])", R"(["noreply", 1, -1])",
                            R"(["noreply", 1, "soon"])", R"(["noreply", 1, ["continue"]])",
                            R"(["reply", 1, 2, 3, 4])", R"(["stop", 1])", R"("ignore")"}) {
    EXPECT_EQ(code(start_probe().call(returning(value))), "runtime/bad_return") << value;
  }
  const Actor actor = start_probe();
  actor.begin_wait(unlimited, answer());
  must(actor.cast(returning(R"(["reply", 1, 2])")));
  EXPECT_EQ(answers.pop(), list("fault", "runtime", "bad_return"));
  EXPECT_EQ(code(runtime.start({}, program_of("fn @init(a: term) -> term { const_i64 1 halt }"))),
            "runtime/bad_return");
  EXPECT_EQ(code(runtime.start({}, program_of("fn @init(a: term) -> term { make [ok, 1] halt }"))),
            "ok");
}

TEST_P(Callbacks, MissingOnesStopTheActorOrAreSkipped) {
  const Program bare = program_of(only_init);
  EXPECT_EQ(code(runtime.start({}, program_of(""))), "export/missing_function");
  EXPECT_EQ(
      code(runtime.start({}, program_of(std::string(only_init) +
                                        "fn @handle_cast(m: term) -> term { make 1 ret 1 }"))),
      "export/bad_signature");
  Actor actor = must(runtime.start({}, bare, 7));
  must(actor.send("dropped"));
  EXPECT_EQ(actor.state(), 7);
  EXPECT_EQ(code(actor.call(1)), "export/missing_function");
  actor = must(runtime.start({}, bare));
  actor.begin_wait(unlimited, answer());
  must(actor.cast(1));
  EXPECT_EQ(answers.pop(), list("fault", "export", "missing_function"));
  const Program continues =
      program_of("fn @init(a: term) -> term { make [ok, 1, [continue, [x]]] ret 1 }");
  EXPECT_EQ(code(must(runtime.start({}, continues)).state()), "call/noproc");
}

TEST_P(Callbacks, AStopComesAfterEarlierMessagesAndAKillRunsNoTerminate) {
  const Actor stopped = start_probe();
  must(stopped.cast("before"));
  must(stopped.stop("done"));
  EXPECT_EQ(events.pop(), list("cast", "before"));
  EXPECT_EQ(events.pop(), list("terminate", "done", "state"));
  EXPECT_EQ(code(stopped.stop()), "call/noproc");

  const Actor killed = start_probe("state", "", endless);
  ask(killed, "spin");
  EXPECT_EQ(events.pop(), "spinning");
  must(killed.cast("never"));
  killed.kill();
  EXPECT_EQ(answers.pop().error().detail, "killed");
  expect_quiet(start_probe());
  EXPECT_THAT(log.text(), HasSubstr("1 messages unread"));
  EXPECT_EQ(runtime.program_stats().at(0).dropped_casts, 1);
}

TEST_P(Callbacks, NothingCanRefuseToStartOrStopInTime) {
  begin_start(*runtime.kernel(), {endless}, probe, "spin", {.name = "slow"}, answer());
  EXPECT_EQ(events.pop(), "spinning");
  wait_until([&] { return runtime.timer_count() == 1; });
  advance(5s);
  EXPECT_EQ(code(answers.pop()), "call/timeout");
  EXPECT_FALSE(runtime.whereis("slow"));

  const Actor stubborn = start_probe(list("at_end", "spin"), "", endless);
  stubborn.begin_stop("normal", 1s, answer());
  EXPECT_EQ(events.pop()[0], "terminate");
  advance(1s);
  EXPECT_EQ(code(answers.pop()), "call/timeout");
  EXPECT_FALSE(stubborn.is_alive());
}

TEST_P(Callbacks, ACrashReportHasTheTraceAndNoStateOrMessage) {
  const Result<Term> result = start_probe("hunter2", "line\nbreak").call("crash");
  EXPECT_EQ(result.error().trace.at(0).function, "obey");
  EXPECT_EQ(result.error().trace.at(1).function, "handle_call");
  EXPECT_THAT(log.text(),
              HasSubstr("actor `line\\x0abreak` (probe.sst, scope default) crashed: runtime/fail"));
  EXPECT_THAT(log.text(), HasSubstr("at @obey (probe.sst:"));
  EXPECT_THAT(log.text(), Not(HasSubstr("hunter2")));
  EXPECT_FALSE(runtime.recent_crashes().at(0).error.detail);
}

TEST_P(Callbacks, StdoutIsDroppedUnlessThePolicyLogsIt) {
  must(start_probe().call(list("print", "quietly")));
  must(start_probe(0, "", {.printed = Stdout::log}).call(list("print", "two\nlines")));
  EXPECT_THAT(log.text(), Not(HasSubstr("quietly")));
  EXPECT_THAT(log.text(), HasSubstr("printed: two\\x0alines"));
}

}  // namespace
}  // namespace hostel::test
