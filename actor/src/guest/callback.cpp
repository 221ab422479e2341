#include "guest/callback.hpp"

#include <spdlog/logger.h>

#include "guest/guest.hpp"
#include "kernel.hpp"
#include "turn.hpp"

namespace hostel {
namespace {

// Timing every callback would cost as much as a short one does.
bool is_sampled() {
  static constinit thread_local unsigned callbacks = 0;
  return callbacks++ % 64 == 0;
}

}  // namespace

Callback::Callback(Guest& guest, Hook which, const Launch& launch, const sst::Code& code,
                   MachineState* machine)
    : Activation(launch.grant, code, guest.ledger_, machine, this),
      hook(which),
      guest_(guest),
      launch_(launch) {
  if (is_sampled()) sampled_at_ = now();
}

Callback::~Callback() {
  if (is_listed_) guest_.kernel().open_calls.take(from);
  if (request_ && !request_->finished()) request_->finish(Term());
  const std::int64_t reductions = fiber().account.meter.reductions();
  launch_.tally->add(ProgramTally::reductions, reductions);
  if (hook == Hook::handle_call) launch_.tally->add(ProgramTally::calls);
  if (sampled_at_ != TimePoint()) launch_.tally->add_latency(now() - sampled_at_);
  Turn::current()->add_work(reductions);
  Turn::current()->leave_host_code();
  if (!fiber().made || grant().spec.policy.printed != Stdout::log) return;
  std::ignore = catch_fault([&] {
    for (const std::string& chunk : fiber().made->output) {
      grant().pool.logger().info("{} printed: {}", guest_.title(), printable(chunk, 4'000));
    }
  });
}

void Callback::list_call() {
  if (hook != Hook::handle_call || is_listed_) return;
  guest_.kernel().open_calls.add(from, guest_.asker_);
  is_listed_ = true;
}

void Callback::defer_call() {
  if (!guest_.asker_->finished()) {
    list_call();
    guest_.extras().deferred.add(from, guest_.asker_, guest_.kernel().open_calls);
    is_listed_ = false;
  }
  guest_.asker_ = nullptr;
}

bool Callback::should_yield(TimePoint) {
  if (guest_.must_abort()) raise_fault(errors::stopped, "the callback was cut short");
  return patience_.should_yield();
}

Ref<Waker> Callback::waker() { return &guest_; }

void Callback::before_host_code() {
  list_call();
  Turn::current()->enter_host_code();
}

Term Callback::actor() { return Term::actor_of(guest_); }

std::stop_token Callback::stop_token() { return guest_.stop_token(); }

}  // namespace hostel
