#include "hostel/actor/process/seat.hpp"

#include "guest/launch.hpp"
#include "kernel.hpp"

namespace hostel {

Seat::Seat(Kernel& kernel, std::shared_ptr<const Launch> launch, std::string child_id,
           std::string name)
    : tenant_(launch ? launch->tenant : kernel.system_tenant()),
      child_id_(std::move(child_id)),
      name_(std::move(name)),
      limits_(launch ? launch->limits : MailboxLimits(Policy())),
      launch_(std::move(launch)) {}

Seat::~Seat() = default;

Kernel& Seat::kernel() const { return *tenant_->kernel; }

Refusal Seat::post(EnvelopePtr& envelope) noexcept {
  envelope->follows_seat = envelope->kind == Envelope::Kind::call;
  const std::lock_guard lock(mutex_);
  if (current_) return current_->post(envelope);
  return is_open_ && envelope->follows_seat ? hold(envelope) : Refusal::noproc;
}

Refusal Seat::hold(EnvelopePtr& envelope) noexcept {
  const auto count = [&](const Envelope& each, int sign) {
    waiting_messages_ += sign;
    waiting_words_ += sign * each.message.words();
  };
  while (waiting_.front() != nullptr && waiting_.front()->reply->finished())
    count(*waiting_.pop(), -1);
  if (waiting_messages_ >= limits_.messages ||
      waiting_words_ + envelope->message.words() > limits_.words) {
    return Refusal::mailbox_full;
  }
  count(*envelope, 1);
  waiting_.push(std::move(envelope));
  return Refusal::none;
}

Ref<Process> Seat::current() {
  const std::lock_guard lock(mutex_);
  return current_;
}

ActorInfo Seat::describe() const {
  return {
      .name = name_, .scope = tenant_->scope.name(), .restarts = restarts_, .child_id = child_id_};
}

ActorInfo Seat::info() {
  const Ref<Process> process = current();
  ActorInfo info = process ? process->info() : describe();
  if (const auto last = process ? nullptr : launch()) last->describe(info);
  info.status = status();
  return info;
}

ActorStatus Seat::status() {
  const std::lock_guard lock(mutex_);
  if (current_) return ActorStatus::running;
  return is_open_ ? ActorStatus::restarting : ActorStatus::stopped;
}

bool Seat::is_scope_closed() const { return tenant_->account().is_closed; }

Result<> Seat::open(Returns returns) {
  const std::lock_guard lock(mutex_);
  if (!is_open_ && !name_.empty()) {
    const std::lock_guard names(tenant_->mutex);
    if (auto taken = tenant_->take_name(name_, *this); !taken)
      return Failure(std::move(taken.error()));
  }
  is_open_ = true;
  returns_ = returns;
  return {};
}

void Seat::vacate() {
  std::unique_lock lock(mutex_);
  if (std::exchange(is_open_, false) && !name_.empty()) {
    const std::lock_guard names(tenant_->mutex);
    tenant_->names.erase(name_);
  }
  pin_ = {};
  EnvelopeQueue unseen = std::move(waiting_);
  waiting_messages_ = waiting_words_ = 0;
  lock.unlock();
  while (EnvelopePtr envelope = unseen.pop()) envelope->bounce(std::move(envelope));
}

void Seat::set_returns(Returns returns) {
  const std::lock_guard lock(mutex_);
  returns_ = returns;
}

void Seat::count_restart() {
  ++restarts_;
  if (const auto last = launch()) last->tally->add(ProgramTally::restarts);
}

void Seat::occupy(Process& process) {
  EnvelopeQueue refused;
  {
    const std::lock_guard lock(mutex_);
    current_ = &process;
    waiting_messages_ = waiting_words_ = 0;
    while (EnvelopePtr envelope = waiting_.pop()) {
      if (process.post(envelope) != Refusal::none) refused.push(std::move(envelope));
    }
  }
  while (EnvelopePtr envelope = refused.pop()) envelope->bounce(std::move(envelope));
}

EnvelopeQueue Seat::leave(Process& process) noexcept {
  const std::lock_guard lock(mutex_);
  current_ = nullptr;
  EnvelopeQueue unread = process.mailbox_.close();
  EnvelopeQueue rest;
  while (EnvelopePtr envelope = unread.pop()) {
    if (!is_open_ || !envelope->follows_seat || hold(envelope) != Refusal::none) {
      rest.push(std::move(envelope));
    }
  }
  return rest;
}

std::shared_ptr<const Launch> Seat::launch() {
  const std::lock_guard lock(mutex_);
  return launch_;
}

void Seat::set_launch(std::shared_ptr<const Launch> launch) {
  const std::lock_guard lock(mutex_);
  launch_.swap(launch);
}

void Seat::keep(Pin& pin, const Exit& exit) {
  const bool has_crashed = !exit.is_orderly();
  const std::lock_guard lock(mutex_);
  const bool returns =
      returns_ == Returns::always || (returns_ == Returns::after_crash && has_crashed);
  if (returns && is_open_ && !is_scope_closed()) pin_ = std::move(pin);
}

Pin Seat::take_pin() {
  const std::lock_guard lock(mutex_);
  return std::move(pin_);
}

}  // namespace hostel
