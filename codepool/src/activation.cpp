#include "hostel/codepool/activation.hpp"

#include <spdlog/logger.h>

#include <algorithm>

namespace hostel {
namespace {

using State = Activation::Progress::State;
constexpr auto relaxed = std::memory_order_relaxed;

constinit thread_local int no_blocking_depth = 0;

TimePoint spend(const Grant& grant, Ledger& ledger, TimePoint now, std::int64_t reductions) {
  const std::optional<Rate>& own = grant.spec.policy.rate;
  return std::max(own ? ledger.window.spend(*own, now, reductions) : now,
                  grant.account().quota() > 0 ? grant.account().spend(now, reductions) : now);
}

Budget budget_of(const Grant& grant, const Ledger& ledger) {
  Budget budget = grant.budget;
  const Policy& policy = grant.spec.policy;
  const std::int64_t left = policy.ceiling.count() - ledger.reductions.load(relaxed);
  if (!policy.ceiling.is_unlimited() && left <= budget.reductions) {
    budget.reductions = left;
    budget.reductions_are_ceiling = true;
  }
  // A rate is looked at once a quantum, so a quantum must be a small part of its quota.
  for (const std::int64_t quota : {policy.rate ? policy.rate->quota : 0, grant.account().quota()}) {
    if (quota > 0) budget.quantum = std::clamp<std::int64_t>(quota / 32, 16, budget.quantum);
  }
  return budget;
}

}  // namespace

NoBlocking::NoBlocking() noexcept { ++no_blocking_depth; }
NoBlocking::~NoBlocking() { --no_blocking_depth; }
bool NoBlocking::is_active() noexcept { return no_blocking_depth > 0; }

Failure NoBlocking::refusal() {
  return failure(errors::would_block,
                 "a binding, a component or a runtime thread must not block; use the async form");
}

class Activation::Call final : public Invocation {
 public:
  Call(Activation& activation, std::string_view name, std::span<const Term> arguments, Later& later)
      : activation_(activation), name_(name), arguments_(arguments), later_(later) {}

  std::string_view name() const override { return name_; }
  std::span<const Term> arguments() const override { return arguments_; }
  BindingContext context() override {
    return {activation_.actor(), activation_.grant_.scope,
            activation_.fiber_.account.meter.deadline(), activation_.stop_token()};
  }
  Answer defer() override {
    if (!answer_) answer_.emplace(later_.reply());
    return *answer_;
  }
  bool is_deferred() const { return answer_.has_value(); }

 private:
  Activation& activation_;
  std::string_view name_;
  std::span<const Term> arguments_;
  Later& later_;
  std::optional<Answer> answer_;
};

Activation::Activation(const Grant& grant, const sst::Code& code, Ledger& ledger,
                       MachineState* machine, Mail* mail)
    : grant_(grant),
      ledger_(ledger),
      budget_(budget_of(grant, ledger)),
      fiber_(code, {&budget_, this, machine, this, mail},
             {ledger.heap_used.load(relaxed), std::min(ledger.heap_reserved, budget_.heap_words),
              budget_.heap_words, this}) {}

Activation::~Activation() {
  ledger_.heap_used.store(fiber_.finish().used, relaxed);
  ledger_.trim(grant_.account());
  book(fiber_.account.meter.reductions(), grant_.has_rate() ? now() : TimePoint());
}

Activation::Progress Activation::start(std::uint32_t function, std::span<const Word> arguments) {
  return after(fiber_.start(function, arguments));
}

Activation::Progress Activation::resume(TimePoint woken_at) {
  Meter& meter = fiber_.account.meter;
  if (is_parked_ && !fiber_.parking->is_ready()) {
    if (!meter.clock_is_running()) return {State::waiting};
    if (auto in_time = catch_fault([&] { meter.check_clock(); }); !in_time) {
      return after(fiber_.fail(std::move(in_time.error())));
    }
    return {State::waiting, meter.deadline()};
  }
  meter.stop_clock(woken_at);
  if (grant_.has_rate()) {  // Even an empty answer from `held_until` slows each request.
    if (const auto until = held_until(grant_, ledger_)) return {State::waiting, *until};
  }
  if (auto in_time = catch_fault([&] { meter.check_clock(); }); !in_time) {
    return after(fiber_.fail(std::move(in_time.error())));
  }
  return after(fiber_.resume());
}

Activation::Progress Activation::after(Status status) {
  Meter& meter = fiber_.account.meter;
  is_parked_ = status == Status::parked;
  if (status == Status::done || status == Status::halted) return {State::finished};
  if (status == Status::faulted) return {State::faulted};
  ledger_.heap_used.store(fiber_.account.heap.used, relaxed);
  if (is_parked_)
    return {State::waiting, meter.clock_is_running() ? meter.deadline() : TimePoint::max()};
  meter.stop_clock({});  // The quantum's end has just counted its time.
  return {State::yielded};
}

std::optional<TimePoint> Activation::held_until(const Grant& grant, Ledger& ledger) {
  if (!grant.has_rate()) return std::nullopt;
  const TimePoint now = grant.pool.clock().now();
  const TimePoint until = spend(grant, ledger, now, 0);
  return until > now ? std::optional(until) : std::nullopt;
}

bool Activation::book(std::int64_t reductions, TimePoint now) {
  const std::int64_t more = reductions - std::exchange(booked_, reductions);
  ledger_.reductions.store(ledger_.reductions.load(relaxed) + more, relaxed);
  grant_.account().reductions.add(0, more);
  return now != TimePoint() && grant_.has_rate() && spend(grant_, ledger_, now, more) > now;
}

bool Activation::should_suspend(TimePoint now, std::int64_t reductions) {
  const bool is_held = book(reductions, now);
  return should_yield(now) || is_held;
}

// A little more than is needed, so that most callbacks do not touch the scope's shared count.
std::int64_t Activation::reserve_heap(std::int64_t words) {
  for (const std::int64_t wanted : {words + words / 8 + 32, words}) {
    const std::int64_t more = wanted - ledger_.heap_reserved;
    if (ledger_.heap_reserved >= words) break;
    if (grant_.account().try_take_heap(more)) ledger_.heap_reserved = wanted;
  }
  return ledger_.heap_reserved;
}

void Activation::report_host_fault(std::string_view what) noexcept {
  std::ignore = catch_fault([&] {
    grant_.pool.logger().error("host code called by {} threw: {}", printable(grant_.program.name()),
                               printable(what, 1'000));
  });
}

std::optional<Term> Activation::call(Context&, Door door, std::string_view name,
                                     std::span<const Term> arguments, Later& later) {
  const Bindings& bindings = grant_.spec.bindings;
  const Handler& handler =
      door == Door::syscall ? *bindings.syscall() : bindings.find(name)->handler;
  Call invocation(*this, name, arguments, later);
  try {
    std::optional<Term> answer = handler(invocation);
    if (answer || invocation.is_deferred()) return answer;
    report_host_fault("nothing, but it neither answered nor deferred");
  } catch (const Fault&) {
    throw;
  } catch (const std::exception& exception) {
    report_host_fault(exception.what());
  } catch (...) {
    report_host_fault("an exception of an unknown type");
  }
  raise_fault(errors::binding_failed,
              fmt::format("`{}` failed in the host; the host's log says why", printable(name, 60)));
}

}  // namespace hostel
