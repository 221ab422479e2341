#include <malloc.h>
#include <sched.h>

#include <thread>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

// The sanitizers have allocators of their own, which this does not see, and are slow.
#if defined(HOSTEL_SANITIZED)
constexpr int scale = 20;
#else
constexpr int scale = 1;
#endif

std::int64_t allocated_bytes() {
  const auto info = mallinfo2();
  return static_cast<std::int64_t>(info.uordblks + info.hblkhd);
}

TEST(Runtime, DestroyingItEndsEveryCallAndLeavesHandlesSafe) {
  Channel<Result<Term>> answers;
  Channel<Answer> parked;
  std::vector<Actor> actors;
  Supervisor tree;
  {
    const Runtime runtime({.logger = Log().logger(), .shutdown = 20ms});
    const Spec parks = Spec{endless}.bind(
        "host", [&](const Term&, Answer later) { parked.push(std::move(later)); });
    tree = must(Supervisor::start(runtime, {}, {child_spec({endless}, guest("probe"))}));
    actors = {must(runtime.start(parks, guest("caller"))),
              must(runtime.start({endless}, guest("probe"))), tree.child("child")};
    for (const Actor& actor : actors) {
      for (const char* request : {"hold", "spin", "get"}) {
        actor.begin_call(request, unlimited, pending_for([&](Result<Term>&& result) {
                           answers.push(std::move(result));
                         }));
      }
    }
  }
  ASSERT_EQ(answers.size(), 9);
  for (int i = 0; i < 9; ++i)
    EXPECT_THAT(code(answers.pop()), ::testing::AnyOf("call/stopped", "call/noproc"));
  parked.pop()("after the end");
  for (const Actor& actor : actors) {
    EXPECT_EQ(code(actor.call(1)), "call/noproc");
    EXPECT_EQ(code(actor.cast(1)), "call/noproc");
    EXPECT_EQ(code(actor.upgrade(guest("probe"))), "call/noproc");
    EXPECT_EQ(actor.info().status, ActorStatus::stopped);
  }
  EXPECT_EQ(code(tree.start_child(supervisor_spec({}, {}))), "call/noproc");
}

TEST(Runtime, SeveralMayShareAProcessAndTalk) {
  const Runtime one;
  const Runtime other({.workers = 1});
  const Actor callee = must(other.start({}, guest("probe"), "far"));
  EXPECT_EQ(must(one.start({}, guest("probe")))
                .call(list("request", callee.term(), "get", 60'000), unlimited),
            list("ok", "far"));
}

TEST(Runtime, HasAWorkerForEachCpuThatItMayUse) {
  std::jthread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(Runtime().worker_count(), 1);
  }).join();
  EXPECT_EQ(code(Runtime::create({.workers = 0})), "api/bad_spec");
  EXPECT_EQ(code(Runtime::create({.pool = {.slots = 0}})), "api/bad_spec");
}

using Load = ActorTest;

TEST_F(Load, AHundredThousandCallbacksParkInTwoKibibytesEach) {
  constexpr int count = 100'000 / scale;
  std::vector<std::optional<Answer>> parked(count);
  std::atomic<int> waiting = 0;
  std::atomic<int> answered = 0;
  const Spec spec = Spec().bind("host", [&](int index, Answer later) {
    parked[index] = std::move(later);
    ++waiting;
  });
  const Program caller = guest("caller");
  std::vector<Actor> actors(count);
  for (Actor& actor : actors) actor = must(runtime.start(spec, caller));
  const std::int64_t before = allocated_bytes();
  for (int i = 0; i < count; ++i) {
    actors[i].begin_call(
        i, 1min, pending_for([&, i](Result<Term>&& result) { answered += result == -i ? 1 : 0; }));
  }
  wait_until([&] { return waiting == count && runtime.timer_count() == std::size_t{2} * count; });
  const std::int64_t each = (allocated_bytes() - before) / count;
  std::cout << each << " bytes for each parked callback, with its call\n";
  EXPECT_LE(each, 2'048);
  for (int i = 0; i < count; ++i) std::exchange(parked[i], std::nullopt).value()(-i);
  wait_until([&] { return answered == count; });
}

TEST_F(Load, AMillionAnsweredCallsLeaveNoTimerOrMemory) {
  const Actor counter = must(runtime.start({}, guest("counter"), 0));
  const auto call_many = [&](int thousands) {
    for (int batch = 0; batch < thousands; ++batch) {
      for (int i = 0; i < 1'000; ++i) ask(counter, 1, 1h);
      for (int i = 0; i < 1'000; ++i) must(answers.pop());
    }
  };
  call_many(20);
  const std::int64_t before = allocated_bytes();
  call_many(1'000 / scale);
  EXPECT_EQ(runtime.timer_count(), 0);
  EXPECT_LT(allocated_bytes() - before, 1 << 20);
  EXPECT_EQ(counter.call(0), 20'000 + 1'000'000 / scale);
}

}  // namespace
}  // namespace hostel::test
