#pragma once

#include <boost/intrusive/set_hook.hpp>
#include <memory>

#include "hostel/actor/pending.hpp"

namespace hostel {

class TimerQueue;

/// Calls a function once, on the timer thread, unless it is cancelled. The function must be quick.
class Timer : public Tie, public boost::intrusive::set_base_hook<> {
 public:
  /// By the runtime's clock.
  void start(TimePoint due);
  void start_after(Duration wait);
  bool cancel() noexcept final;
  TimePoint due() const { return due_; }

 protected:
  explicit Timer(Kernel& kernel);

 private:
  friend class TimerQueue;
  /// Calls the function if `is_due`, and in any case destroys it, since it may hold its own timer.
  virtual void settle(bool is_due) noexcept = 0;

  std::shared_ptr<TimerQueue> queue_;
  TimePoint due_;
  bool is_settled_ = false;  // Guarded by the queue's lock.
};

template <class Function>
Ref<Timer> make_timer(Kernel& kernel, Function function) {
  class Calling final : public Timer {
   public:
    Calling(Kernel& owner, Function&& given) : Timer(owner), function_(std::move(given)) {}

   private:
    void settle(bool is_due) noexcept override {
      if (is_due) insist(*function_);
      function_.reset();
    }
    std::optional<Function> function_;
  };
  return make_ref<Calling>(kernel, std::move(function));
}

}  // namespace hostel
