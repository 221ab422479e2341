#pragma once

#include "hostel/codepool/activation.hpp"
#include "scheduler.hpp"

namespace hostel {

/// One thread's time slice: a worker's, or a blocking caller's.
///
/// The last process that a turn wakes is run next within the same turn, so a request and its reply
/// pass without a lock or another thread. It is handed to the scheduler instead as soon as anything
/// slow might come first.
class Turn {
 public:
  /// A worker's turns.
  explicit Turn(Scheduler& scheduler) noexcept;
  /// The turn of a caller that waits for `awaited`.
  explicit Turn(const Reply& awaited) noexcept;
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  static Turn* current() noexcept;
  /// For a process whose mailbox has just been woken, from any thread.
  static void schedule(Process& process) noexcept;

  /// For a worker: the next job, or null when the scheduler stops.
  Job* next_job() noexcept;
  /// For a worker: the job that it just ran has more to do.
  void requeue(Job& job) noexcept { preempted_ = &job; }
  /// For a caller: runs what it has woken. Returns how long that took, if it was long.
  Duration help() noexcept;

  /// Counts work done, in reductions.
  void add_work(std::int64_t work) noexcept {
    work_ += work;
    unbilled_work_ += work;
  }
  /// A process is about to be let go. A caller's time is its scope's debt.
  void bill(Lane& lane) noexcept {
    if (awaited_ != nullptr) bill_caller(lane);
  }
  /// Most requests are answered within the turn, and never need a timer. This one gets its own as
  /// soon as anything slow might come first.
  void expire_later(const Ref<Pending>& request, Kernel& kernel, Duration timeout) noexcept;
  /// Before a process takes a further message: whether it should give way instead.
  bool is_over_for(const Process& process) noexcept {
    if (awaited_ != nullptr && awaited_->finished() && process.calls_host()) return true;
    return work_ >= work_between_checks && is_over();
  }
  /// At a quantum's end: whether the callback should give way.
  bool is_over() noexcept;
  /// The running job cannot give way for a long time.
  void overrun() noexcept;
  /// Bracket the host's own code, which may block: nothing may wait for it.
  void enter_host_code() noexcept;
  void leave_host_code() noexcept { is_in_host_code_ = false; }

 private:
  // How much work goes by between looks at the clock: some microseconds.
  static constexpr std::int64_t work_between_checks = 4'000;

  struct Expiry {
    Ref<Pending> request;
    Kernel* kernel;  // Outlives a worker's turn, and a caller's handle holds it.
    Duration timeout;
  };

  void bill_caller(Lane& lane) noexcept;
  void start_expiry() noexcept;
  bool adopt(Process& process) noexcept;
  void publish() noexcept;
  bool has_expired() noexcept;

  NoBlocking no_blocking_;
  Scheduler* scheduler_ = nullptr;
  const Reply* awaited_ = nullptr;
  Ref<Lane> lane_;  // Of a worker's turn.
  Process* next_ = nullptr;
  Job* preempted_ = nullptr;
  TimePoint started_{};
  std::int64_t work_ = 0;  // Since the clock was last read.
  std::int64_t unbilled_work_ = 0;
  Duration billed_{};
  Expiry expiry_;
  bool is_in_host_code_ = false;
  bool has_overrun_ = false;
  bool is_spent_ = false;
};

/// Answers a running guest's question, at each quantum, whether to give way. A new one is made each
/// time that the guest is resumed.
class Patience {
 public:
  bool should_yield() noexcept;

 private:
  std::uint8_t overdue_quanta_ = 0;
};

}  // namespace hostel
