#include "timer_queue.hpp"

#include <pthread.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "hostel/codepool/activation.hpp"
#include "kernel.hpp"

namespace hostel {

namespace asio = boost::asio;

struct TimerQueue::Alarm {
  asio::io_context context{1};
  asio::steady_timer timer{context};  // Used on the timer thread only.
};

Timer::Timer(Kernel& kernel) : queue_(kernel.timers) {}
void Timer::start(TimePoint due) { queue_->add(*this, due); }
void Timer::start_after(Duration wait) { start(after(queue_->now(), wait)); }
bool Timer::cancel() noexcept { return queue_->remove(*this); }

TimerQueue::TimerQueue(const Clock& clock) : clock_(clock) {}
TimerQueue::~TimerQueue() = default;

void TimerQueue::start() {
  alarm_ = std::make_unique<Alarm>();
  thread_ = std::thread([this] {
    pthread_setname_np(pthread_self(), "hostel.timers");
    const NoBlocking no_blocking;
    const auto keep_running = asio::make_work_guard(alarm_->context);
    alarm_->context.run();
  });
}

void TimerQueue::stop() {
  {
    const std::lock_guard lock(mutex_);
    is_stopped_ = true;
  }
  if (thread_.joinable()) {
    alarm_->context.stop();
    thread_.join();
  }
  alarm_.reset();
  while (const Ref<Timer> timer = take_first(TimePoint::max())) timer->settle(false);
}

void TimerQueue::add(Timer& timer, TimePoint due) {
  std::unique_lock lock(mutex_);
  if (timer.is_settled_) return;
  if (is_stopped_) {
    lock.unlock();
    remove(timer);
    return;
  }
  if (due < alarm_due_) {
    insist([&] { asio::post(alarm_->context, [this] { on_alarm(); }); });
    alarm_due_ = due;
  }
  timer.due_ = due;
  intrusive_ptr_add_ref(&timer);
  timers_.insert(timers_.end(), timer);  // Equal time-outs come in order, so the hint is right.
}

bool TimerQueue::remove(Timer& timer) noexcept {
  Ref<Timer> held;
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(timer.is_settled_, true)) return false;
    if (timer.is_linked()) {
      timers_.erase(timers_.iterator_to(timer));
      held.reset(&timer, false);
    }
  }
  timer.settle(false);
  return true;
}

Ref<Timer> TimerQueue::take_first(TimePoint due_by) {
  const std::lock_guard lock(mutex_);
  if (timers_.empty() || timers_.begin()->due_ > due_by) return nullptr;
  Ref<Timer> timer(&*timers_.begin(), false);
  timers_.erase(timers_.begin());
  timer->is_settled_ = true;
  return timer;
}

void TimerQueue::fire_due() {
  const TimePoint due_by = now();
  while (const Ref<Timer> timer = take_first(due_by)) timer->settle(true);
  const std::lock_guard lock(mutex_);
  if (alarm_due_ <= due_by) alarm_due_ = TimePoint::max();
}

// If the timer that set the alarm has already gone, the alarm is kept for its time all the same:
// the next like it will be later, and need not wake this thread.
void TimerQueue::on_alarm() {
  fire_due();
  const std::lock_guard lock(mutex_);
  const TimePoint time = now();
  if (!timers_.empty()) alarm_due_ = std::min(alarm_due_, timers_.begin()->due_);
  if (alarm_due_ == TimePoint::max()) return;
  alarm_->timer.expires_after(alarm_due_ - time);
  insist([&] {
    alarm_->timer.async_wait([this](const boost::system::error_code& error) {
      if (!error) on_alarm();
    });
  });
}

std::size_t TimerQueue::size() const {
  const std::lock_guard lock(mutex_);
  return timers_.size();
}

}  // namespace hostel
