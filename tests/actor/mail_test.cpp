// The conformance of the actor device, on both engines.

#include <thread>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

using Mail = EngineActorTest;
INSTANTIATE_TEST_SUITE_P(On, Mail, both_engines(), engine_name);

TEST_P(Mail, AGuestFindsItselfAndNamesOfItsOwnScopeOnly) {
  const Actor one = start_probe(0, "one");
  const Actor other = start_probe(0, "one", {.scope = runtime.scope("acme")});
  EXPECT_EQ(one.call("self"), one.term());
  EXPECT_EQ(one.call(list("whereis", "one")), one.term());
  EXPECT_EQ(other.call(list("whereis", "one")), other.term());
  EXPECT_EQ(other.call(list("whereis", "observer")), Term());
  EXPECT_EQ(other.call(list("cast", "observer", 1)), false);
  EXPECT_EQ(other.call(list("send", observer.term(), "by term")), true);
  EXPECT_EQ(events.pop(), "by term");
  EXPECT_EQ(code(one.call(list("cast", 5, 1))), "runtime/bad_type");
}

TEST_P(Mail, CastsAndSendsReachTheirCallbacksInOrder) {
  const Actor sender = start_probe();
  start_probe(0, "receiver");
  for (int i = 0; i < 200; ++i) ask(sender, list(i % 2 == 0 ? "cast" : "send", "receiver", i));
  for (int i = 0; i < 200; ++i) ASSERT_EQ(events.pop(), list(i % 2 == 0 ? "cast" : "info", i));
}

TEST_P(Mail, ARequestAlwaysEnds) {
  const Actor asker = start_probe(0, "asker");
  start_probe(0, "callee");
  const auto request = [&](const Term& to, const Term& message) {
    return asker.call(list("request", to, message, 100));
  };
  EXPECT_EQ(request("callee", list("echo", "a long enough string")),
            list("ok", "a long enough string"));
  EXPECT_EQ(request("nobody", 1), list("error", "noproc"));
  EXPECT_EQ(request("asker", 1), list("error", "calling_self"));
  ask(asker, list("request", "callee", "hold", 1'000'000));
  EXPECT_EQ(events.pop()[0], "holding");
  advance(1min);
  EXPECT_EQ(answers.pop(), list("error", "timeout")) << "and the wait is not wall time";
  EXPECT_EQ(request("callee", "crash"), list("error", "fail"));
}

TEST_P(Mail, ACycleOfRequestsTimesOut) {
  const Actor first = start_probe(0, "first");
  start_probe(0, "second");
  ask(first, list("request", "second", list("request", "first", "get", 50), 100));
  wait_until([&] { return runtime.timer_count() == 2; });
  advance(50ms);
  EXPECT_EQ(answers.pop(), list("ok", list("error", "timeout")));
}

TEST_P(Mail, AReplyTooLargeForTheAskerIsAnErrorAndNotItsFault) {
  std::vector<Term> many(500);
  start_probe(Term::list_of(many), "callee");
  EXPECT_EQ(start_probe(0, "", {.message_words = 100}).call(list("request", "callee", "get", 100)),
            list("error", "too_large"));
}

TEST_P(Mail, AnyHolderOfFromMayReplyAndTheFirstCounts) {
  const Actor callee = start_probe();
  const Actor other = start_probe(0, "other");
  EXPECT_EQ(callee.call(list("forward", "other")), "forwarded");
  ask(callee, "hold");
  must(callee.cast(list("reply_to", events.pop()[1], "later")));
  EXPECT_EQ(answers.pop(), "later");
}

TEST_P(Mail, AHostsCallEndsWhenTheCalleeDiesOrNeverAnswers) {
  const Actor callee = start_probe();
  ask(callee, "hold", 1s);
  const Term from = events.pop()[1];
  advance(1s);
  EXPECT_EQ(code(answers.pop()), "call/timeout");
  must(callee.cast(list("reply_to", from, "too late")));
  EXPECT_EQ(code(callee.call("hold", 5ms)), "call/timeout");
  ask(callee, "hold");
  must(callee.stop());
  EXPECT_EQ(code(answers.pop()), "call/stopped");
  EXPECT_EQ(answers.size(), 0);
}

TEST_P(Mail, ACallThatExpiresInTheMailboxIsNotRunAndOneThatIsNeverSeenSaysSo) {
  const Actor gate = start_probe(0, "gate");
  const Actor busy = start_probe("old");
  must(busy.cast(list("wait", "gate")));
  const Term from = events.pop()[1];
  ask(busy, list("set", "new"), 1s);
  advance(1s);
  EXPECT_EQ(code(answers.pop()), "call/timeout");
  ask(busy, "get");
  must(busy.cast("crash"));
  ask(busy, "get");
  must(gate.cast(list("reply_to", from, 0)));
  EXPECT_EQ(answers.pop(), "old");
  EXPECT_EQ(code(answers.pop()), "call/noproc");
}

TEST_P(Mail, TimersComeInOrderUnlessCancelled) {
  const Actor actor = start_probe();
  must(actor.call(list("after", 30, "late")));
  const Term cancelled = must(actor.call(list("after", 20, "never")));
  const Term early = must(actor.call(list("after", 10, list("early"))));
  must(actor.call(list("after", INT64_MAX, "far")));
  EXPECT_EQ(actor.call(list("cancel", cancelled)), true);
  EXPECT_EQ(actor.call(list("cancel", cancelled)), false);
  const std::int64_t before = must(actor.call("now")).as_int().value_or(0);
  advance(30ms);
  EXPECT_EQ(events.pop(), list("info", list("early")));
  EXPECT_EQ(events.pop(), list("info", "late"));
  EXPECT_EQ(actor.call("now"), before + 30);
  EXPECT_EQ(actor.call(list("cancel", early)), false);
  must(actor.stop());
  EXPECT_EQ(runtime.timer_count(), 0);
}

TEST_P(Mail, AMonitorDeliversOneDown) {
  const Actor watcher = start_probe();
  const Actor target = must(runtime.start({}, guest("counter"), 0, {.name = "target"}));
  const Term life = target.term();
  const Term ref = must(watcher.call(list("monitor", "target")));
  must(watcher.call(list("demonitor", must(watcher.call(list("monitor", life))))));
  const Monitor hosts = target.monitor(observer);
  EXPECT_TRUE(target.monitor(observer).cancel());
  must(target.stop("bye"));
  const Term one = events.pop();
  EXPECT_THAT((std::array{one, events.pop()}),
              ::testing::UnorderedElementsAre(list("info", list("down", ref, life, "bye")),
                                              list("down", hosts.ref(), life, "bye")));
  expect_quiet(watcher);
  for (const Term& gone : {life, Term("nobody at all")}) {
    const Term late = must(watcher.call(list("monitor", gone)));
    EXPECT_EQ(events.pop(), list("info", list("down", late, gone, "noproc")));
  }
  EXPECT_EQ(watcher.info().heap_words, 0);
}

TEST_P(Mail, CallOrStartNeverLosesTheRaceWithAnExit) {
  const Term stop = list("return", list("stop", "normal", "bye", 0));
  std::vector<std::jthread> threads;
  std::atomic<int> answered = 0;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      for (int n = 0; n < 200; ++n)
        answered += runtime.call_or_start("brief", {}, probe, 0, stop, unlimited) == "bye" ? 1 : 0;
    });
  }
  threads.clear();
  EXPECT_EQ(answered, 800);
  EXPECT_EQ(code(runtime.call_or_start("broken", {}, probe, "crash", "get")), "runtime/fail");
}

}  // namespace
}  // namespace hostel::test
