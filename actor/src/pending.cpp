#include "hostel/actor/pending.hpp"

#include "hostel/actor/process/timer.hpp"
#include "turn.hpp"

namespace hostel {
namespace {

Failure timeout_failure() {
  return failure(errors::timeout, "no answer came in time; the actor may still have acted");
}

// A blocking caller's operation. It needs no timer, since the caller can time its own sleep, and
// its result goes straight to the caller's stack, since the caller never leaves before it.
class Waiter final : public Pending {
 public:
  explicit Waiter(Result<Term>& result) : result_(result) {}

  void expire_after(Kernel&, TimeLimit timeout) override { timeout_ = timeout.time(); }

  void wait(Duration spent) {
    if (sleeper_.load(std::memory_order_acquire) == &completed) return;
    const TimePoint start = real_clock().now();
    while (real_clock().now() < start + spin_time) {
      if (sleeper_.load(std::memory_order_acquire) == &completed) return;
      relax();
    }
    Sleeper sleeper;
    Sleeper* none = nullptr;
    if (!sleeper_.compare_exchange_strong(none, &sleeper, std::memory_order_acq_rel)) return;
    std::unique_lock lock(sleeper.mutex);
    const auto is_woken = [&] { return sleeper.is_woken; };
    if (timeout_ != Duration::max() &&
        !sleeper.woken.wait_until(lock, start + (timeout_ - spent), is_woken)) {
      lock.unlock();
      if (finish(timeout_failure())) return;
      lock.lock();
    }
    sleeper.woken.wait(lock, is_woken);
  }

 private:
  struct Sleeper {
    std::mutex mutex;  // Guards `is_woken`.
    std::condition_variable woken;
    bool is_woken = false;
  };

  static constexpr Duration spin_time = std::chrono::microseconds(5);
  static Sleeper completed;  // Only its address is used.

  void complete(Result<Term>&& result) noexcept override {
    result_ = std::move(result);
    if (std::this_thread::get_id() == caller_) {
      sleeper_.store(&completed, std::memory_order_relaxed);
      return;
    }
    Sleeper* sleeper = sleeper_.exchange(&completed, std::memory_order_acq_rel);
    if (sleeper == nullptr) return;
    const std::lock_guard lock(sleeper->mutex);
    sleeper->is_woken = true;
    sleeper->woken.notify_one();
  }

  Result<Term>& result_;
  std::thread::id caller_ = std::this_thread::get_id();
  Duration timeout_ = Duration::max();
  std::atomic<Sleeper*> sleeper_{nullptr};  // Publishes `result_` one way, the sleeper the other.
};

Waiter::Sleeper Waiter::completed;

}  // namespace

void Pending::expire_after(Kernel& kernel, TimeLimit timeout) {
  if (timeout.is_unlimited()) return;
  const Ref<Timer> timer =
      make_timer(kernel, [self = Ref<Pending>(this)] { self->finish(timeout_failure()); });
  timer_ = Ref<Timer>(timer).detach();
  timer->start_after(timeout.time());
  if (finished()) timer->cancel();
}

Pending::~Pending() {
  if (Tie* timer = timer_.load(std::memory_order_relaxed)) intrusive_ptr_release(timer);
}

void Pending::deliver(Result<Term>&& result) noexcept {
  if (Tie* timer = timer_) timer->cancel();
  if (tie_) std::exchange(tie_, nullptr)->cancel();
  complete(std::move(result));
}

Result<Term> wait_for_started(const Starter& starter) {
  if (NoBlocking::is_active()) return NoBlocking::refusal();
  Result<Term> result = Term();  // The default constructor would clear room for an error.
  Ref<Pending> waiter;
  Duration spent{};
  try {
    waiter = make_ref<Waiter>(result);
    Turn turn(*waiter);
    starter.begin(waiter);
    spent = turn.help();
  } catch (const std::bad_alloc&) {
    if (!waiter) return Failure(out_of_memory_error());
    waiter->finish(Failure(out_of_memory_error()));
  }
  static_cast<Waiter&>(*waiter).wait(spent);
  return result;
}

}  // namespace hostel
