// `CodePool::run`: takes a run forward on the caller's thread, sleeping while it waits.

#include <condition_variable>

#include "hostel/codepool/run.hpp"

namespace hostel {
namespace {

class Sleeper final : public Waker {
 public:
  explicit Sleeper(CodePool pool) : pool_(std::move(pool)) {}

  void wake() noexcept override {
    const std::lock_guard lock(mutex_);
    woken_at_ = pool_.clock().now();
    woken_.notify_one();
  }

  /// Returns when it was woken, if it was.
  TimePoint sleep_until(TimePoint until) {
    const Duration wait = std::min<Duration>(until - pool_.clock().now(), std::chrono::hours(1));
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, wait, [&] { return woken_at_ != TimePoint(); });
    return std::exchange(woken_at_, {});
  }

 private:
  CodePool pool_;
  std::mutex mutex_;  // Guards `woken_at_`.
  std::condition_variable woken_;
  TimePoint woken_at_{};
};

class ThisThread final : public Run::Driver {
 public:
  explicit ThisThread(const CodePool& pool) : sleeper(make_ref<Sleeper>(pool)) {}

  bool should_yield(TimePoint) override { return false; }
  Ref<Waker> waker() override { return sleeper; }

  Ref<Sleeper> sleeper;
};

}  // namespace

Result<RunResult> CodePool::run(const Spec& spec, const Program& program, std::string_view function,
                                const std::vector<Value>& arguments,
                                const RunOptions& options) const {
  if (NoBlocking::is_active()) return NoBlocking::refusal();
  return catch_fault([&]() -> Result<RunResult> {
    Result<Grant> grant = Grant::of(*this, spec, program);
    if (!grant) return Failure(std::move(grant.error()));
    ThisThread driver(*this);
    Run run(std::move(*grant), std::string(function), arguments, options, driver);
    for (TimePoint woken_at{};;) {
      using enum Activation::Progress::State;
      const auto [state, until] = run.advance(woken_at);
      if (state == finished || state == faulted) return run.take_outcome();
      if (state == waiting) woken_at = driver.sleeper->sleep_until(until);
    }
  });
}

}  // namespace hostel
