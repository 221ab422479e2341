#include "scheduler.hpp"

#include <algorithm>

namespace hostel {
namespace {

using namespace std::chrono_literals;

// How far a lane that was idle starts ahead of the busy ones.
constexpr Duration head_start = 1ms;
constexpr int urgent_weight = 8;
// How far behind a lane can fall, for time that it had while no other wanted it.
constexpr Duration longest_lead = 50ms;
// About what it costs to sleep and be woken.
constexpr Duration spin_time = 30us;
constexpr unsigned most_skipped_spins = 63;

}  // namespace

void Scheduler::enqueue(Job& job, bool is_preempted) noexcept {
  std::unique_lock lock(mutex_);
  push(job, is_preempted);
  call_worker(lock);
}

Job* Scheduler::take(const Report& report, bool& has_slept) noexcept {
  std::unique_lock lock(mutex_);
  if (report.lane != nullptr) {
    --(report.has_overrun ? overrunning_ : running_);
    if (report.has_overrun) --report.lane->overruns_;
    refile(*report.lane, report.time);
  }
  if (report.woken != nullptr) push(*report.woken, false);
  if (report.preempted != nullptr) push(*report.preempted, true);

  has_slept = !can_start();
  if (has_slept && report.lane != nullptr && !is_spinning_ && running_ < workers_) spin(lock);
  while (!can_start()) {
    if (is_stopping_) return nullptr;
    ++sleeping_;
    has_work_.wait(lock, [&] { return called_ > 0 || is_stopping_; });
    --sleeping_;
    if (called_ > 0) --called_;
  }
  ++running_;
  Job& job = pop();
  call_worker(lock);
  return &job;
}

bool Scheduler::begin_overrun(Lane& lane) noexcept {
  std::unique_lock lock(mutex_);
  if (workers_ + overrunning_ >= threads()) return false;
  --running_;
  ++overrunning_;
  ++lane.overruns_;
  refile(lane, {});
  call_worker(lock);
  return true;
}

void Scheduler::stop() noexcept {
  const std::lock_guard lock(mutex_);
  is_stopping_ = true;
  has_work_.notify_all();
}

void Scheduler::push(Job& job, bool is_preempted) {
  Lane& lane = *job.lane;
  (is_preempted ? lane.preempted_ : lane.woken_).push(job);
  if (!is_preempted)
    woken_.store(woken_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  if (!lane.is_linked()) refile(lane, {});
}

void Scheduler::refile(Lane& lane, Duration spent) {
  if (lane.is_linked()) lanes_.erase(lanes_.iterator_to(lane));
  if (lane.debt_.load(std::memory_order_relaxed) != 0) {
    spent += Duration(lane.debt_.exchange(0, std::memory_order_relaxed));
  }
  const int weight = lane.is_urgent() ? urgent_weight : 1;
  lane.time_ =
      std::clamp(lane.time_ + spent / weight, floor_ - weight * head_start, floor_ + longest_lead);
  // A lane's own overruns may not take all the spares.
  const bool has_jobs = !lane.woken_.empty() || !lane.preempted_.empty();
  if (has_jobs && lane.overruns_ <= workers_) lanes_.insert(lane);
}

Job& Scheduler::pop() {
  Lane& lane = *lanes_.begin();
  floor_ = std::max(floor_, lane.time_);
  const bool takes_woken =
      lane.preempted_.empty() || (!lane.woken_.empty() && !lane.is_preempted_next_);
  lane.is_preempted_next_ = takes_woken;
  Job& job = (takes_woken ? lane.woken_ : lane.preempted_).pop();
  if (takes_woken)
    woken_.store(woken_.load(std::memory_order_relaxed) - 1, std::memory_order_relaxed);
  if (lane.woken_.empty() && lane.preempted_.empty()) lanes_.erase(lanes_.begin());
  return job;
}

// One thread on its way is enough: when it has taken a job it calls the next.
void Scheduler::call_worker(std::unique_lock<std::mutex>& lock) {
  if (!can_start() || is_spinning_ || called_ > 0 || sleeping_ == 0) return;
  ++called_;
  lock.unlock();
  has_work_.notify_one();
}

// On a busy machine a spin may hold up the very thread that it waits for, so one that finds nothing
// makes the next few sleep at once.
void Scheduler::spin(std::unique_lock<std::mutex>& lock) {
  if (spins_to_skip_ > 0) {
    --spins_to_skip_;
    return;
  }
  is_spinning_ = true;
  lock.unlock();
  const TimePoint end = real_clock().now() + spin_time;
  while (!has_woken_jobs() && real_clock().now() < end) relax();
  lock.lock();
  is_spinning_ = false;
  spin_penalty_ =
      has_woken_jobs() ? spin_penalty_ / 2 : std::min(2 * spin_penalty_ + 1, most_skipped_spins);
  spins_to_skip_ = has_woken_jobs() ? 0 : spin_penalty_;
}

}  // namespace hostel
