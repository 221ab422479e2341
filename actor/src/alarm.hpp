#pragma once

#include "hostel/actor/process/process.hpp"
#include "hostel/actor/process/timer.hpp"

namespace hostel {

/// Wakes a process at a time, after which it looks at the clock to see why. For that process's use.
class Alarm {
 public:
  Alarm() = default;
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() { clear(); }

  /// `TimePoint::max()` clears it.
  void set(Process& process, TimePoint due) {
    if (timer_ && timer_->due() == due) return;
    clear();
    if (due == TimePoint::max()) return;
    timer_ =
        make_timer(process.kernel(), [woken = Ref<Process>(&process)] { woken->Process::wake(); });
    timer_->start(due);
  }

  void clear() noexcept {
    if (timer_) std::exchange(timer_, nullptr)->cancel();
  }

 private:
  Ref<Timer> timer_;
};

}  // namespace hostel
