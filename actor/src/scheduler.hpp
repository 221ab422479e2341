#pragma once

// Which job a worker runs next.
//
// Each scope has a lane, and a worker takes from the lane that has had the least time, so scopes
// get even shares however many actors they have. Within a lane, jobs that were just woken take
// turns with jobs that were preempted, and a running job gives way at its next quantum whenever a
// woken one waits.
//
// Only `workers` threads run jobs at once, but there are spare threads. A job that cannot give way,
// because it is compiling or is deep in one long instruction, hands its place to a spare.

#include <atomic>
#include <boost/intrusive/set.hpp>
#include <condition_variable>
#include <mutex>

#include "hostel/actor/process/process.hpp"

namespace hostel {

class JobQueue {
 public:
  bool empty() const { return first_ == nullptr; }
  void push(Job& job) {
    job.next_job = nullptr;
    (empty() ? first_ : last_->next_job) = &job;
    last_ = &job;
  }
  Job& pop() { return *std::exchange(first_, first_->next_job); }

 private:
  Job* first_ = nullptr;
  Job* last_ = nullptr;
};

/// One scope's place in the scheduler, whose lock guards it.
class Lane : public Shared, public boost::intrusive::set_base_hook<> {
 public:
  virtual bool is_urgent() const = 0;
  /// Whether it is the runtime's own, whose jobs may share a turn with any scope's.
  virtual bool is_system() const = 0;

  /// Time that blocking callers spent in its actors. Thread-safe; only a sum, so without order.
  void add_debt(Duration time) { debt_.fetch_add(time.count(), std::memory_order_relaxed); }

  bool operator<(const Lane& other) const { return time_ < other.time_; }

 private:
  friend class Scheduler;

  JobQueue woken_;
  JobQueue preempted_;
  bool is_preempted_next_ = false;
  std::size_t overruns_ = 0;
  Duration time_{};
  std::atomic<Duration::rep> debt_{0};
};

class Scheduler {
 public:
  /// What a worker did in the turn that it has just ended.
  struct Report {
    Lane* lane = nullptr;
    Duration time{};
    bool has_overrun = false;
    Job* preempted = nullptr;
    Job* woken = nullptr;
  };

  explicit Scheduler(std::size_t workers) : workers_(workers) {}

  std::size_t workers() const { return workers_; }
  std::size_t threads() const { return 2 * workers_ + 4; }

  void enqueue(Job& job, bool is_preempted = false) noexcept;
  /// Sleeps until there is a job. After `stop`, gives null once there are none. `has_slept` says
  /// whether the time of the report is now stale.
  Job* take(const Report& report, bool& has_slept) noexcept;
  /// Gives this worker's place to a spare for the rest of its turn, if there is one.
  bool begin_overrun(Lane& lane) noexcept;
  void stop() noexcept;

  /// A hint, read without the lock.
  bool has_woken_jobs() const noexcept { return woken_.load(std::memory_order_relaxed) > 0; }

 private:
  void push(Job& job, bool is_preempted);
  void refile(Lane& lane, Duration spent);
  Job& pop();
  bool can_start() const { return running_ < workers_ && !lanes_.empty(); }
  void call_worker(std::unique_lock<std::mutex>& lock);
  void spin(std::unique_lock<std::mutex>& lock);

  const std::size_t workers_;
  std::atomic<std::size_t> woken_{0};  // Written under the lock.

  std::mutex mutex_;  // Guards all below, and every lane.
  std::condition_variable has_work_;
  boost::intrusive::multiset<Lane> lanes_;  // Those with a job that may start.
  Duration floor_{};                        // The time of the lane that was last served.
  std::size_t running_ = 0;
  std::size_t overrunning_ = 0;
  std::size_t sleeping_ = 0;
  std::size_t called_ = 0;  // Sleepers that are on their way.
  unsigned spins_to_skip_ = 0;
  unsigned spin_penalty_ = 0;
  bool is_spinning_ = false;
  bool is_stopping_ = false;
};

/// Tells the processor that this is a spin-wait.
inline void relax() noexcept {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

/// The CPUs that the process may use, by its affinity and its control group's quota.
std::size_t usable_cpus();

}  // namespace hostel
