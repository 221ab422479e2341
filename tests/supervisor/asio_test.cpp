#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/bind_executor.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/use_future.hpp>

#include <thread>

#include "hostel/hostel.hpp"
#include "support/fixture.hpp"

namespace hostel::test {
namespace {

namespace asio = boost::asio;
using Asio = ActorTest;

asio::awaitable<void> use_everything(const Runtime& runtime, Program counter) {
  constexpr auto await = asio::use_awaitable;
  const std::thread::id home = std::this_thread::get_id();
  const Spec spec{{.scope = runtime.scope("acme")}};
  const StartOptions named{.name = "named"};
  const Actor actor = must(co_await runtime.async_start(spec, counter, 1, named, await));
  const Result<Term> sum = co_await actor.async_call(2, await);
  EXPECT_EQ(sum, 3);
  must(co_await actor.async_upgrade(counter, nullptr, await));
  const Result<Term> same =
      co_await runtime.async_call_or_start("named", spec, counter, 0, 1, 1s, await);
  EXPECT_EQ(same, 4);
  const Result<Term> state = co_await actor.async_state(await);
  EXPECT_EQ(state, 4);
  const std::vector<Value> arguments{7};
  const RunResult run = must(co_await runtime.async_run(spec, counter, "init", arguments, await));
  EXPECT_EQ(run.results.at(0), list("ok", 7));
  must(co_await actor.async_stop(await));
  const Result<Term> reason = co_await actor.async_wait(await);
  EXPECT_EQ(reason, "noproc");

  const ChildSpec child = child_spec(spec, counter, 0);
  const SupervisorOptions options;
  const std::vector<ChildSpec> none;
  const Supervisor tree = must(co_await Supervisor::async_start(runtime, options, none, await));
  must(co_await tree.async_start_child(child, await));
  must(co_await tree.async_terminate_child("child", await));
  must(co_await tree.async_restart_child("child", await));
  const Result<> refused = co_await tree.async_delete_child("child", await);
  EXPECT_EQ(code(refused), "api/running");
  must(co_await tree.async_remove_child("child", await));
  const std::vector<ChildInfo> children = must(co_await tree.async_which_children(await));
  EXPECT_TRUE(children.empty());
  must(co_await tree.async_stop(await));
  must(co_await runtime.async_close(spec.policy.scope, await));
  EXPECT_EQ(std::this_thread::get_id(), home);
}

TEST_F(Asio, EveryWaitingOperationCanBeAwaitedOnTheCallersExecutor) {
  asio::io_context context;
  auto done = asio::co_spawn(context, use_everything(runtime, guest("counter")), asio::use_future);
  context.run();
  done.get();
}

/// Runs each job on the pool, and stays in `post` until it has ended or a moment is up.
struct LingeringExecutor {
  asio::thread_pool* pool;
  std::atomic<bool>* is_posting;

  asio::execution_context& context() const noexcept { return *pool; }
  void on_work_started() const noexcept {}
  void on_work_finished() const noexcept {}
  void post(auto job, const auto& /*allocator*/) const {
    *is_posting = true;
    asio::post(*pool, asio::use_future(std::move(job))).wait_for(std::chrono::milliseconds(20));
    *is_posting = false;
  }
  void defer(auto job, const auto& allocator) const { post(std::move(job), allocator); }
  void dispatch(auto job, const auto& /*allocator*/) const { job(); }
  bool operator==(const LingeringExecutor&) const = default;
};

TEST_F(Asio, AHandlerRunsOnlyOnceItsExecutorIsNoLongerInUse) {
  asio::thread_pool pool(1);
  std::atomic<bool> is_posting = false;
  start_probe().async_call(
      "get", asio::bind_executor(LingeringExecutor{&pool, &is_posting},
                                 [&](const Result<Term>&) { answers.push(is_posting.load()); }));
  EXPECT_EQ(answers.pop(), false);
}

TEST_F(Asio, NoCopyOfAHandlerIsLeftForAnotherThreadToDestroy) {
  asio::io_context context;
  const auto held = std::make_shared<int>();  // Being const, it is copied with each move.
  start_probe().async_call("get", asio::bind_executor(context, [held](const Result<Term>&) {
                             EXPECT_EQ(held.use_count(), 2);
                           }));
  EXPECT_EQ(context.run(), 1);
}

TEST_F(Asio, FuturesAndPlainCallbacksWorkToo) {
  const Actor actor = start_probe();
  EXPECT_EQ(actor.async_call("get", asio::use_future).get(), "state");
  actor.async_call("get", [&](const Result<Term>&) {
    answers.push(actor.call(list("echo", "off the workers")));
  });
  EXPECT_EQ(answers.pop(), "off the workers");
}

TEST_F(Asio, ACancelledOperationEndsAtOnceAndLeavesNothing) {
  asio::io_context context;
  asio::cancellation_signal signal;
  std::vector<std::string> codes;
  const auto handler = asio::bind_cancellation_slot(
      signal.slot(), asio::bind_executor(context, [&](const auto& result) -> void {
        codes.push_back(code(result));
      }));
  const auto cancel = [&] {
    signal.emit(asio::cancellation_type::terminal);
    context.restart();
    context.run();
  };
  start_probe().async_call("hold", handler);
  events.pop();
  signal.emit(asio::cancellation_type::none);
  signal.emit(asio::cancellation_type::total);
  EXPECT_EQ(context.poll(), 0);
  cancel();
  EXPECT_EQ(runtime.timer_count(), 0);

  const Spec spec{{.wall = unlimited, .max_reductions = unlimited, .scope = runtime.scope("acme")}};
  runtime.async_run(spec, probe, "spin", {}, handler);
  cancel();
  runtime.async_start(spec, probe, 0, {}, handler);
  cancel();
  EXPECT_THAT(codes, ::testing::ElementsAre("call/cancelled", "call/cancelled",
                                            ::testing::AnyOf("call/cancelled", "ok")));
  wait_until([&] { return spec.policy.scope.stats().actors == (codes.back() == "ok" ? 1 : 0); });
}

}  // namespace
}  // namespace hostel::test
