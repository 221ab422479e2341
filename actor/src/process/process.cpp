#include "hostel/actor/process/process.hpp"

#include <fmt/core.h>

#include "hostel/actor/process/seat.hpp"
#include "hostel/actor/process/timer.hpp"
#include "hostel/actor/process/watch.hpp"
#include "kernel.hpp"
#include "turn.hpp"

namespace hostel {

bool Exit::is_orderly() const noexcept {
  const Term tag = reason.kind() == Kind::list && reason.size() == 2 ? reason[0] : reason;
  return reason == "normal" || tag.bytes() == "shutdown";
}

Process::Process(Tenant& tenant, const MailboxLimits& limits)
    : mailbox_(limits, tenant.account()), tenant_(&tenant) {
  lane = &tenant;
}

Process::Process(Kernel& kernel) : Process(*kernel.system_tenant(), MailboxLimits(Policy())) {}

Process::~Process() = default;

Kernel& Process::kernel() const { return *tenant_->kernel; }
TimePoint Process::now() const { return kernel().pool.clock().now(); }
spdlog::logger& Process::logger() const { return kernel().pool.logger(); }

Result<> Process::spawn(Registration registration) {
  ScopeAccount& account = tenant_->account();
  {
    const std::lock_guard lock(tenant_->mutex);
    if (kernel().is_closing()) return Kernel::closing_failure();
    if (account.is_closed) return scope_closed_failure(tenant_->scope);
    if (account.actors >= account.max_actors) {
      return failure(
          errors::max_actors,
          fmt::format("the scope `{}` already has {} actors; stop some or raise max_actors",
                      printable(account.name()), account.actors.load()));
    }
    if (!registration.name.empty()) {
      auto name = tenant_->take_name(registration.name, *this);
      if (!name) return Failure(std::move(name.error()));
      name_ = *name;
    }
    try {
      shell = &kernel().backend->make_shell(*this);
    } catch (const std::bad_alloc&) {
      if (name_ != nullptr)
        tenant_->names.erase(tenant_->names.find(*std::exchange(name_, nullptr)));
      return Failure(out_of_memory_error());
    }
    if (registration.first) mailbox_.put_first(std::move(registration.first));
    seat_ = registration.seat;
    ++account.actors;
    ++kernel().unfinished;
    tenant_->live.push_back(*this);
  }
  if (registration.watch != nullptr) registration.watch->start();
  if (seat_) seat_->occupy(*this);
  Turn::schedule(*this);
  return success();
}

Refusal Process::post(EnvelopePtr& envelope) noexcept {
  if (mailbox_.hand_over(envelope)) {
    Turn::schedule(*this);
    return Refusal::none;
  }
  const bool is_counted = envelope->is_counted();
  const std::int64_t words = envelope->message.words();
  if (is_counted) {
    const Refusal refusal = mailbox_.admit(words);
    if (refusal != Refusal::none) return mailbox_.is_closed() && !seat_ ? Refusal::noproc : refusal;
  }
  const Mailbox::Pushed pushed = mailbox_.push(envelope);
  if (pushed == Mailbox::Pushed::woke) Turn::schedule(*this);
  if (pushed != Mailbox::Pushed::closed) return Refusal::none;
  if (is_counted) mailbox_.dismiss(words);
  return Refusal::noproc;
}

void Process::deliver(EnvelopePtr envelope) noexcept {
  if (post(envelope) != Refusal::none) envelope->bounce(std::move(envelope));
}

void Process::wake() noexcept {
  if (mailbox_.notify()) Turn::schedule(*this);
}

void Process::kill() noexcept {
  is_killed_.store(true, std::memory_order_relaxed);
  Process::wake();
}

void Process::stop(heap::Parcel reason, TimeLimit deadline) {
  if (deadline.time() <= Duration()) return kill();
  auto envelope = std::make_unique<Envelope>(Envelope::Kind::stop, std::move(reason));
  if (!deadline.is_unlimited()) {
    const Ref<Timer> timer = make_timer(kernel(), [self = Ref<Process>(this)] { self->kill(); });
    make_watch(this, [timer](const Exit&) { timer->cancel(); })->start();
    timer->start_after(deadline.time());
  }
  deliver(std::move(envelope));
}

ActorInfo Process::info() {
  ActorInfo info = seat_ ? seat_->describe() : ActorInfo{.scope = tenant_->scope.name()};
  info.status = has_exited() ? ActorStatus::stopped : ActorStatus::running;
  info.mailbox = mailbox_.length();
  const std::lock_guard lock(tenant_->mutex);
  if (name_ != nullptr) info.name = *name_;
  return info;
}

bool Process::run(Turn& turn) noexcept {
  for (;;) {
    mailbox_.collect();
    Next next = Next::wait;
    try {
      if (is_killed() && !is_dying_) {
        die(has_starved_ ? "enomem" : "killed");  // Both are short enough to need no memory.
        is_dying_ = true;
      }
      if (!has_exited()) next = work(turn);
    } catch (const std::bad_alloc&) {
      if (std::exchange(has_starved_, true)) wait_for_memory();
      is_killed_.store(true, std::memory_order_relaxed);
      is_dying_ = false;
      next = Next::again;
    }
    turn.bill(*lane);
    if (has_exited()) {
      intrusive_ptr_release(this);
      return false;
    }
    if (next == Next::again) return true;
    if (mailbox_.try_idle()) return false;
    if (is_over(turn)) return true;
  }
}

EnvelopePtr Process::receive() { return mailbox_.pop(); }

bool Process::is_over(Turn& turn) const {
  constexpr std::int64_t work_of_message = 40;
  turn.add_work(work_of_message);
  return turn.is_over_for(*this);
}

void Process::exit(const Exit& exit, const Ref<Reply>& asker, Result<Term>&& answer) noexcept {
  intrusive_ptr_add_ref(this);  // In place of its shell's reference, until `run` returns.
  // The seat is left first: once this is seen to have exited, the next life may take it.
  EnvelopeQueue unread = seat_ ? seat_->leave(*this) : EnvelopeQueue();
  Watch* watches = nullptr;
  Shell* closing = nullptr;
  {
    const std::lock_guard lock(tenant_->mutex);
    if (name_ != nullptr) tenant_->names.erase(tenant_->names.find(*std::exchange(name_, nullptr)));
    tenant_->live.erase(tenant_->live.iterator_to(*this));
    --tenant_->account().actors;
    closing = std::exchange(shell, nullptr);
    // Into the order in which they were set.
    while (watches_ != nullptr) {
      watches_->is_settled_ = true;
      watches_ = std::exchange(watches_->next_, std::exchange(watches, watches_));
    }
    has_exited_.store(true, std::memory_order_release);
  }
  if (!seat_) unread = mailbox_.close();
  std::int64_t dropped = 0;
  for (const Envelope* each = unread.front(); each != nullptr; each = each->next) {
    if (each->kind == Envelope::Kind::cast || each->kind == Envelope::Kind::info) ++dropped;
  }
  if (dropped > 0) std::ignore = catch_fault([&] { note_dropped(dropped); });
  while (watches != nullptr) {
    const Ref<Watch> watch(std::exchange(watches, watches->next_), false);
    watch->settle(&exit);
  }
  if (asker) asker->finish(std::move(answer));
  while (EnvelopePtr envelope = unread.pop()) envelope->bounce(std::move(envelope));
  closing->close(exit);
  --kernel().unfinished;
}

void Watch::start() {
  std::unique_lock lock(target_->tenant_->mutex);
  if (is_settled_) return;
  if (target_->has_exited()) {
    is_settled_ = true;
    lock.unlock();
    const Exit gone{"noproc"};
    return settle(&gone);
  }
  intrusive_ptr_add_ref(this);
  link_ = &target_->watches_;
  next_ = std::exchange(*link_, this);
  if (next_ != nullptr) next_->link_ = &next_;
}

bool Watch::cancel() noexcept {
  Ref<Watch> held;
  {
    const std::lock_guard lock(target_->tenant_->mutex);
    if (std::exchange(is_settled_, true)) return false;
    if (link_ != nullptr) {
      *link_ = next_;
      if (next_ != nullptr) next_->link_ = link_;
      held.reset(this, false);
    }
  }
  settle(nullptr);
  return true;
}

}  // namespace hostel
