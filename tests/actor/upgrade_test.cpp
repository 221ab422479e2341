#include <thread>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

class Upgrade : public EngineActorTest {
 protected:
  /// A program of tests/guests with a `code_change`.
  static Program with_change(const std::string& name, std::string_view body) {
    return must(
        Program::from_text(read_file("tests/guests/" + name + ".sst") +
                           "fn @code_change(hash: term, state: term, extra: term) -> term {" +
                           std::string(body) + "}"));
  }
};
INSTANTIATE_TEST_SUITE_P(On, Upgrade, both_engines(), engine_name);

TEST_P(Upgrade, KeepsIdentityAndTimersAndMovesThePin) {
  const Actor actor = start_probe("old", "named");
  must(actor.call(list("after", 10, "tick")));
  const Program next = with_change("probe", "make [ok, [$hash, $state, $extra]] ret 1");
  must(actor.upgrade(next, "extra"));
  EXPECT_EQ(runtime.whereis("named").call("get"), list(probe.hash(), "old", "extra"));
  EXPECT_EQ(actor.info().hash, next.hash());
  for (const PoolStats::Slot& slot : runtime.pool().stats().used)
    EXPECT_EQ(slot.pins, slot.hash == next.hash() ? 1 : 0);
  advance(10ms);
  EXPECT_EQ(events.pop(), list("info", "tick"));
  must(actor.upgrade(probe));
  EXPECT_EQ(must(actor.state())[1], "old") << "without code_change the state carries over";
}

TEST_P(Upgrade, ARefusedOneChangesNothing) {
  const Actor actor = start_probe(list(1), "", {.max_reductions = 10'000});
  for (const auto& [body, expected] : std::vector<std::pair<std::string, std::string>>{
           {"make [error, no] ret 1", "runtime/fail"},
           {"load $state make 2 push fail", "runtime/fail"},
           {"make [noreply, 1] ret 1", "runtime/bad_return"},
           {"label @a br @a", "reductions/max_reductions"},
           {"invoke \"absent\", 0 ret 1", "import/missing_binding"}}) {
    EXPECT_EQ(code(actor.upgrade(with_change("probe", body))), expected) << body;
    EXPECT_EQ(actor.call("get"), list(1));
    EXPECT_EQ(actor.info().hash, probe.hash());
  }
  for (const PoolStats::Slot& slot : runtime.pool().stats().used)
    EXPECT_EQ(slot.pins, slot.hash == probe.hash() ? 1 : 0);
}

TEST_P(Upgrade, OnePastItsDeadlineIsCutShort) {
  const Actor actor = start_probe("old", "", endless);
  start_probe(0, "gate");
  for (const char* deed : {"spin", "[wait, gate]"}) {
    actor.begin_upgrade(
        with_change("probe", std::string("make ") + deed + " make 0 call 2, @obey ret 1"), {}, 1s,
        answer());
    events.pop();
    advance(1s);
    EXPECT_EQ(code(answers.pop()), "call/timeout");
    EXPECT_EQ(actor.call("get", unlimited), "old");
  }
}

TEST_P(Upgrade, UnderLoadLosesNoMessage) {
  const std::array programs{guest("counter"), with_change("counter", "make [ok, $state] ret 1")};
  const Actor actor = must(runtime.start({}, programs[0], 0));
  std::vector<std::jthread> senders;
  senders.emplace_back([&] {
    for (int i = 0; i < 20'000; ++i) must(actor.cast(1));
  });
  senders.emplace_back([&] {
    for (int i = 0; i < 5'000; ++i) must(actor.call(1, unlimited));
  });
  for (int i = 0; i < 300; ++i) must(actor.upgrade(programs[i % 2], {}, unlimited));
  senders.clear();
  EXPECT_EQ(actor.call(0, unlimited), 25'000);
}

}  // namespace
}  // namespace hostel::test
