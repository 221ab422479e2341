#include <set>
#include <thread>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

class Supervisors : public ActorTest {
 protected:
  ChildSpec child(const std::string& id, ChildOptions options = {}, const Term& argument = {}) {
    options.id = options.name = id;
    return child_spec({endless}, probe, argument.is_null() ? Term(id) : argument, options);
  }
  Supervisor start(const SupervisorOptions& options, const std::vector<ChildSpec>& children) {
    return must(Supervisor::start(runtime, options, children));
  }
  static std::string statuses(const Supervisor& tree) {
    std::string text;
    for (const ChildInfo& each : must(tree.which_children()))
      text += each.id + "=" + std::string(name_of(each.status)) + " ";
    return text;
  }
  static Term stop_with(const Term& reason) {
    return list("return", list("stop", reason, "ok", 0));
  }
};

TEST_F(Supervisors, AllSpecsAreCheckedBeforeAnyChildStarts) {
  const std::vector<ChildSpec> bad{child("a"),
                                   child_spec({{.heap_words = 0}}, probe),
                                   child("b", {.shutdown = -1ms}),
                                   child("b", {.significant = true}),
                                   child("b", {.backoff = Backoff{2s, 1s}}),
                                   supervisor_spec({.max_restarts = -1}, {})};
  for (const ChildSpec& spec : bad)
    EXPECT_EQ(code(Supervisor::start(runtime, {}, {child("a"), spec})), "api/bad_spec");
  EXPECT_EQ(runtime.pool().stats().compiles, 0);
}

TEST_F(Supervisors, AFailedStartStopsTheEarlierChildrenInReverse) {
  EXPECT_EQ(code(Supervisor::start(runtime, {},
                                   {child("a"), child("b"), child("c", {}, "crash"), child("d")})),
            "runtime/fail");
  EXPECT_EQ(events.pop(), list("terminate", "shutdown", "b"));
  EXPECT_EQ(events.pop(), list("terminate", "shutdown", "a"));
  EXPECT_FALSE(runtime.whereis("a") || runtime.whereis("c"));
  EXPECT_EQ(runtime.pool().stats().used.at(0).pins, 0);
}

TEST_F(Supervisors, TheRestartLimitCountsWithinItsPeriod) {
  const Supervisor tree = start({.max_restarts = 2, .period = 10s}, {child("a")});
  const Actor a = tree.child("a");
  tree.actor().begin_wait(unlimited, answer());
  for (int i = 0; i < 6; ++i) {
    EXPECT_EQ(code(a.call("crash")), "runtime/fail");
    EXPECT_EQ(a.call("get"), "a");
    if (i % 2 == 1 && i < 5) advance(11s);
  }
  EXPECT_EQ(a.info().restarts, 6);
  EXPECT_EQ(code(a.call("crash")), "runtime/fail");
  EXPECT_EQ(answers.pop(), "shutdown");
  EXPECT_EQ(code(a.call("get")), "call/noproc");
}

TEST_F(Supervisors, TheDynamicOperationsAreOtps) {
  const Supervisor tree = start({}, {child("a"), child("idle", {}, list("return", "ignore"))});
  EXPECT_EQ(code(tree.start_child(child("a"))), "api/already_started");
  EXPECT_EQ(code(tree.start_child(child("idle"))), "api/already_present");
  EXPECT_EQ(code(tree.start_child(child("b", {}, "crash"))), "runtime/fail");
  const Actor b = must(tree.start_child(child("b", {.restart = Restart::transient})));
  must(tree.start_child(supervisor_spec({}, {}, {.id = "inner"})));
  EXPECT_EQ(code(tree.delete_child("b")), "api/running");
  EXPECT_EQ(code(tree.restart_child("b")), "api/running");
  EXPECT_EQ(code(tree.terminate_child("c")), "api/not_found");
  must(b.call(stop_with(list("shutdown", 1))));
  EXPECT_EQ(statuses(tree), "a=running idle=stopped b=stopped inner=running ");
  const ChildCounts counts = must(tree.count_children());
  EXPECT_EQ(std::tuple(counts.specs, counts.active, counts.supervisors, counts.workers),
            std::tuple(4, 2, 1, 3));
  EXPECT_EQ(tree.restart_child("b"), b);
  must(tree.delete_child("idle"));
  must(tree.remove_child("a"));
  EXPECT_EQ(statuses(tree), "b=running inner=running ");
}

TEST_F(Supervisors, AChildPastItsShutdownIsKilled) {
  const Supervisor tree = start({}, {child("brutal", {.shutdown = 0ms}),
                                     child("slow", {.shutdown = 1s}, list("at_end", "spin"))});
  tree.actor().begin_stop("shutdown", unlimited, answer());
  EXPECT_EQ(events.pop()[0], "terminate");
  EXPECT_EQ(events.pop(), "spinning");
  advance(1s);
  EXPECT_EQ(code(answers.pop()), "ok");
  expect_quiet(start_probe());
}

TEST_F(Supervisors, KillingOneKillsItsTree) {
  const Supervisor tree =
      start({}, {supervisor_spec({}, {child("deep", {}, list("at_end", "spin"))})});
  const Actor deep = runtime.whereis("deep");
  tree.actor().begin_wait(unlimited, answer());
  tree.actor().kill();
  EXPECT_EQ(answers.pop(), "killed");
  EXPECT_EQ(deep.info().status, ActorStatus::stopped);
  EXPECT_FALSE(runtime.whereis("deep"));
}

TEST_F(Supervisors, SignificantChildrenShutItDown) {
  const ChildOptions significant{.restart = Restart::transient, .significant = true};
  for (const AutoShutdown rule : {AutoShutdown::any_significant, AutoShutdown::all_significant}) {
    const Supervisor tree =
        start({.auto_shutdown = rule},
              {child("a", significant), child("b", significant), child("c", significant)});
    tree.actor().begin_wait(unlimited, answer());
    must(tree.terminate_child("c"));
    EXPECT_EQ(code(tree.child("a").call("crash")), "runtime/fail");
    must(tree.child("a").call(stop_with("normal")));
    if (rule == AutoShutdown::all_significant) {
      EXPECT_EQ(statuses(tree), "a=stopped b=running c=stopped ");
      must(tree.child("b").call(stop_with("normal")));
    }
    EXPECT_EQ(answers.pop(), "shutdown");
  }
}

TEST_F(Supervisors, BackOffDoublesAndOnlyAHostsCallWaitsForIt) {
  const Supervisor tree =
      start({.max_restarts = 0}, {child("a", {.backoff = Backoff{100ms, 400ms}})});
  const Actor a = tree.child("a");
  const Actor asker = start_probe();
  for (const Duration longest : {100ms, 200ms, 400ms, 400ms}) {
    EXPECT_EQ(code(a.call("crash")), "runtime/fail");
    EXPECT_EQ(statuses(tree), "a=restarting ");
    EXPECT_EQ(code(a.cast(1)), "call/noproc");
    EXPECT_EQ(asker.call(list("request", "a", "get", 10)), list("error", "noproc"));
    EXPECT_EQ(code(runtime.start({}, probe, 0, {.name = "a"})), "api/already_started");
    ask(runtime.whereis("a"), "get");
    advance(longest * 3 / 4 - 1ms);
    EXPECT_EQ(statuses(tree), "a=restarting ");
    advance(longest / 4 + 1ms);
    EXPECT_EQ(answers.pop(), "a");
  }
  EXPECT_EQ(code(a.call("crash")), "runtime/fail");
  ask(a, "get");
  must(tree.terminate_child("a"));
  EXPECT_EQ(code(answers.pop()), "call/noproc");
  EXPECT_EQ(runtime.timer_count(), 0);
}

TEST_F(Supervisors, AHandleOutlivesTheRestartOfItsSupervisorAndKeepsItsUpgrade) {
  const Supervisor tree =
      start({}, {supervisor_spec({.max_restarts = 0}, {child("a", {}, 5)}, {.id = "inner"})});
  const Actor a = tree.supervisor("inner").child("a");
  must(a.upgrade(guest("counter")));
  EXPECT_EQ(a.call(1), 6);
  EXPECT_EQ(code(a.call("crash")), "runtime/bad_type");
  EXPECT_EQ(a.call(2), 7);
}

TEST_F(Supervisors, ACrashCostsOneRequestAndNoneRunsTwice) {
  std::mutex mutex;
  std::multiset<int> seen;
  const Spec spec = Spec().bind("host", [&](int request) {
    const std::lock_guard lock(mutex);
    seen.insert(request);
    if (request % 8 == 0) throw std::runtime_error("a crash");
    return request;
  });
  const Actor counter =
      start({.max_restarts = 1'000}, {child_spec(spec, guest("caller"))}).child("child");
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 8; ++thread) {
    threads.emplace_back([&, thread] {
      for (int request = thread * 1'000; request < (thread + 1) * 1'000; ++request) {
        const Result<Term> result = counter.call(request, unlimited);
        ASSERT_EQ(code(result), request % 8 == 0 ? "import/binding_failed" : "ok");
        ASSERT_EQ(result.value_or(request), request);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(counter.call(8'001, unlimited), 8'001);
  EXPECT_EQ(counter.info().restarts, 1'000);
  EXPECT_EQ(seen.size(), 8'001);
  EXPECT_EQ(std::set<int>(seen.begin(), seen.end()).size(), 8'001);
}

}  // namespace
}  // namespace hostel::test
