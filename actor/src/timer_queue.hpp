#pragma once

#include <boost/intrusive/set.hpp>
#include <mutex>
#include <thread>

#include "hostel/actor/process/timer.hpp"

namespace hostel {

/// All of a runtime's timers, behind one Asio timer. Nearly all are cancelled long before they are
/// due, so setting and cancelling one touches only this queue, and the thread is disturbed only by
/// a timer that is earlier than the one it sleeps for.
class TimerQueue {
 public:
  explicit TimerQueue(const Clock& clock);
  ~TimerQueue();

  /// Throws `std::system_error` if there can be no thread.
  void start();
  /// Drops every timer, and all later ones.
  void stop();

  TimePoint now() const { return clock_.now(); }
  void add(Timer& timer, TimePoint due);
  bool remove(Timer& timer) noexcept;
  void fire_due();
  std::size_t size() const;

 private:
  struct Alarm;
  struct Earlier {
    bool operator()(const Timer& left, const Timer& right) const {
      return left.due() < right.due();
    }
  };

  Ref<Timer> take_first(TimePoint due_by);
  void on_alarm();

  const Clock& clock_;
  std::unique_ptr<Alarm> alarm_;
  std::thread thread_;

  mutable std::mutex mutex_;  // Guards all below. A queued timer has a reference of the queue's.
  boost::intrusive::multiset<Timer, boost::intrusive::compare<Earlier>> timers_;
  TimePoint alarm_due_ = TimePoint::max();
  bool is_stopped_ = false;
};

}  // namespace hostel
