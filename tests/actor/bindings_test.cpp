// The conformance of the host device, on both engines.

#include <thread>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Bindings : public EngineActorTest {
 protected:
  template <class Function>
  Actor start_with(Function function, const Policy& policy = {}) {
    return must(runtime.start(Spec{policy}.bind("host", std::move(function)), caller));
  }
  Actor start_parking() {
    return start_with([this](const Term&, Answer later) { parked.push(std::move(later)); });
  }

  Program caller = guest("caller");
  Channel<Answer> parked;
};
INSTANTIATE_TEST_SUITE_P(On, Bindings, both_engines(), engine_name);

TEST_P(Bindings, ArgumentsAndResultsAreConverted) {
  EXPECT_EQ(start_with([](std::string_view text) { return text.size(); }).call("four"), 4);
  EXPECT_EQ(start_with([](const std::vector<int>& all) {
              return std::map<std::string, int>{{"first", all[0]}};
            }).call(list(7)),
            map({{"first", 7}}));
  EXPECT_EQ(start_with([](double) {}).call(1), Term());
  EXPECT_EQ(start_with([](int) -> Result<int> { return failure("not_found"); }).call(1),
            list("error", "not_found"));
  EXPECT_EQ(code(start_with([](std::uint8_t) {}).call(256)), "runtime/bad_type");
  EXPECT_EQ(code(start_with([](int) { return std::nan(""); }).call(1)), "input/not_json");
}

TEST_P(Bindings, BelongToTheSpecAndMustAllBeThere) {
  const Actor one = start_with([](int) { return 1; });
  EXPECT_EQ(start_with([](int) { return 2; }).call(0), 2);
  EXPECT_EQ(one.call(0), 1);
  EXPECT_EQ(code(runtime.start({}, caller)), "import/missing_binding");
  EXPECT_EQ(code(runtime.start(Spec().bind("host", [](int, int) {}), caller)),
            "import/missing_binding");
}

TEST_P(Bindings, WhatOneThrowsGoesOnlyToTheLog) {
  const Result<Term> result =
      start_with([](int) { throw std::runtime_error("the password"); }).call(0);
  EXPECT_EQ(code(result), "import/binding_failed");
  EXPECT_THAT(to_string(result.error()), Not(HasSubstr("password")));
  EXPECT_THAT(log.text(), HasSubstr("the password"));
}

TEST_P(Bindings, TheFirstCompletionWinsAndADroppedOneFaults) {
  const Actor actor = start_parking();
  ask(actor, 0);
  std::jthread([later = parked.pop()] {
    later("first");
    later("second");
  }).join();
  EXPECT_EQ(answers.pop(), "first");
  ask(actor, 0);
  parked.pop()(failure("refused"));
  EXPECT_EQ(answers.pop(), list("error", "refused"));
  ask(actor, 0);
  parked.pop();
  EXPECT_EQ(code(answers.pop()), "import/binding_failed");
}

TEST_P(Bindings, OneThatNeverCompletesMeetsTheWall) {
  ask(start_parking(), 0);
  const Answer later = parked.pop();
  wait_until([&] { return runtime.timer_count() == 1; });
  advance(500ms);
  const Result<Term> result = answers.pop();
  EXPECT_EQ(code(result), "wall/wall_ms");
  EXPECT_EQ(result.error().trace.at(0).function, "handle_call");
  later("too late");
  EXPECT_EQ(code(start_with([&](int) { clock->advance(500ms); }).call(0)), "wall/wall_ms");
}

TEST_P(Bindings, InvokeAsyncDeliversToHandleInfo) {
  const Actor actor = start_parking();
  const Term ref = must(actor.call(list("async", 0)));
  parked.pop()(42);
  EXPECT_EQ(events.pop(), list("done", ref, 42));
  const Term other = must(start_with([](int n) { return n + 1; }).call(list("async", 1)));
  EXPECT_EQ(events.pop(), list("done", other, 2));
  actor.begin_wait(unlimited, answer());
  must(actor.call(list("async", 0)));
  parked.pop();
  EXPECT_EQ(answers.pop(), list("fault", "import", "binding_failed"));
}

TEST_P(Bindings, TheContextHasTheActorScopeDeadlineAndStopToken) {
  Channel<BindingContext> seen;
  const Scope acme = runtime.scope("acme");
  const Actor actor = start_with([&](const BindingContext& context, int) { seen.push(context); },
                                 {.wall = 70ms, .scope = acme});
  must(actor.call(0));
  const BindingContext context = seen.pop();
  EXPECT_EQ(context.actor, actor.term());
  EXPECT_EQ(context.scope, acme);
  EXPECT_EQ(context.deadline, clock->now() + 70ms);
  EXPECT_FALSE(context.stop.stop_requested());
  must(actor.stop());
  EXPECT_TRUE(context.stop.stop_requested());
}

TEST_P(Bindings, CannotBlockAndCastsNeverRunThemOnTheCaller) {
  const Actor other = start_probe();
  EXPECT_EQ(start_with([&](int) { return other.call("get"); }).call(0),
            list("error", "would_block"));
  Channel<std::thread::id> threads;
  const Actor actor = start_with([&](int) { threads.push(std::this_thread::get_id()); });
  must(actor.cast(0));
  ask(actor, 0);
  must(other.call(list("cast", actor.term(), 0)));
  for (int i = 0; i < 3; ++i) EXPECT_NE(threads.pop(), std::this_thread::get_id());
}

TEST_P(Bindings, OneHandlerTakesEverySyscall) {
  const Program program = program_of(
      R"(fn @main() -> (term, term) { const_i64 1 make two syscall "now", 2 syscall "later", 0 ret 2 })");
  EXPECT_EQ(code(runtime.run({}, program)), "import/missing_binding");
  std::jthread helper;
  Spec spec;
  spec.on_syscall([&](Invocation& call) -> std::optional<Term> {
    if (call.name() == "now") return list(call.arguments()[1], call.arguments()[0]);
    helper = std::jthread([later = call.defer()] { later("from a thread"); });
    return std::nullopt;
  });
  EXPECT_THAT(must(runtime.run(spec, program)).results,
              ::testing::ElementsAre(list("two", 1), "from a thread"));
}

}  // namespace
}  // namespace hostel::test
