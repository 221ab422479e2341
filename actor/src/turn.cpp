#include "turn.hpp"

#include "kernel.hpp"

namespace hostel {
namespace {

constexpr Duration slice = std::chrono::milliseconds(1);
constexpr std::int64_t work_of_job = 40;

constinit thread_local Turn* current_turn = nullptr;

}  // namespace

Turn::Turn(Scheduler& scheduler) noexcept : scheduler_(&scheduler) { current_turn = this; }

Turn::Turn(const Reply& awaited) noexcept : awaited_(&awaited) { current_turn = this; }

Turn::~Turn() {
  publish();
  current_turn = nullptr;
}

Turn* Turn::current() noexcept { return current_turn; }

void Turn::schedule(Process& process) noexcept {
  if (current_turn != nullptr && current_turn->adopt(process)) return;
  process.kernel().scheduler.enqueue(process);
}

bool Turn::adopt(Process& process) noexcept {
  if (is_in_host_code_ || next_ != nullptr) return false;
  Scheduler* scheduler = &process.kernel().scheduler;
  if (scheduler_ == nullptr) {
    scheduler_ = scheduler;  // A caller runs the first that it wakes, whatever that may do.
  } else if (scheduler_ != scheduler || (awaited_ != nullptr && process.calls_host())) {
    return false;
  }
  // A worker's turn is charged to one lane.
  if (lane_ && process.lane != lane_ && !process.lane->is_system() && !lane_->is_system())
    return false;
  next_ = &process;
  return true;
}

void Turn::publish() noexcept {
  start_expiry();
  if (next_ == nullptr) return;
  // Once it is queued it may exit and its runtime go, while `enqueue` still wakes a worker.
  const Ref<Process> process = std::exchange(next_, nullptr);
  scheduler_->enqueue(*process);
}

Job* Turn::next_job() noexcept {
  is_in_host_code_ = false;
  work_ += work_of_job;
  if (next_ != nullptr && preempted_ == nullptr && !has_overrun_ &&
      (work_ < work_between_checks || !has_expired())) {
    return std::exchange(next_, nullptr);
  }
  start_expiry();
  const TimePoint now = real_clock().now();
  bool has_slept = false;
  Job* job = scheduler_->take({lane_.get(), now - started_, std::exchange(has_overrun_, false),
                               std::exchange(preempted_, nullptr), std::exchange(next_, nullptr)},
                              has_slept);
  if (job != nullptr && job->lane != lane_) lane_ = job->lane;
  started_ = has_slept ? real_clock().now() : now;
  work_ = 0;
  is_spent_ = false;
  return job;
}

Duration Turn::help() noexcept {
  while (next_ != nullptr) {
    Process& process = *std::exchange(next_, nullptr);
    if (process.run(*this)) scheduler_->enqueue(*Ref<Process>(&process), true);
    is_in_host_code_ = false;
    work_ += work_of_job;
    if (next_ != nullptr && (is_spent_ || (work_ >= work_between_checks && has_expired())))
      publish();
  }
  return billed_;
}

// Reading the clock would double the cost of a short call, so those pay by their work, in samples.
void Turn::bill_caller(Lane& lane) noexcept {
  static constinit thread_local std::int64_t unbilled = 0;
  if (started_ != TimePoint()) {
    const Duration spent = real_clock().now() - started_;
    lane.add_debt(spent - std::exchange(billed_, spent));
  } else if ((unbilled += work_of_job + std::exchange(unbilled_work_, 0)) >
             4 * work_between_checks) {
    lane.add_debt(Duration(std::exchange(unbilled, 0)));
  }
}

void Turn::expire_later(const Ref<Pending>& request, Kernel& kernel, Duration timeout) noexcept {
  start_expiry();
  expiry_ = {request, &kernel, timeout};
}

void Turn::start_expiry() noexcept {
  if (!expiry_.request) return;
  const Ref<Pending> request = std::move(expiry_.request);
  if (!request->finished())
    insist([&] { request->expire_after(*expiry_.kernel, expiry_.timeout); });
}

bool Turn::has_expired() noexcept {
  start_expiry();
  work_ = 0;
  if (is_spent_) return true;
  if (awaited_ != nullptr ? awaited_->finished() : scheduler_->has_woken_jobs())
    return is_spent_ = true;
  const TimePoint now = real_clock().now();
  if (started_ == TimePoint()) started_ = now;
  return is_spent_ = now - started_ >= slice;
}

bool Turn::is_over() noexcept {
  publish();
  return has_expired();
}

void Turn::overrun() noexcept {
  publish();
  if (lane_ && !has_overrun_) has_overrun_ = scheduler_->begin_overrun(*lane_);
  is_spent_ = is_spent_ || has_overrun_;
  if (has_overrun_) work_ = work_between_checks;
}

bool Patience::should_yield() noexcept {
  current_turn->leave_host_code();
  if (!current_turn->is_over()) return false;
  // It is asked again without having given way only from inside one long instruction.
  if (overdue_quanta_ < 2) {
    ++overdue_quanta_;
  } else {
    current_turn->overrun();
  }
  return true;
}

void Turn::enter_host_code() noexcept {
  publish();
  is_in_host_code_ = true;
  work_ += work_between_checks;
  if (started_ == TimePoint()) started_ = real_clock().now();
}

}  // namespace hostel
