#include "guest/guest.hpp"
#include "hostel/actor/process/seat.hpp"

namespace hostel {
namespace {

// After `halt` the results can be anything.
Word only_term(const sst::Fiber& fiber) {
  if (fiber.result_count() != 1 || fiber.result(0).type != Type::term) {
    raise_fault(errors::bad_return, "a callback that halts must leave one term on its stack");
  }
  return fiber.result(0).word;
}

}  // namespace

void Guest::conclude() {
  if (extras_ && extras_->init_deadline) std::exchange(extras_->init_deadline, nullptr)->cancel();
  if (progress_.state == Progress::State::faulted)
    return conclude_with_fault(callback_->take_error());
  if (callback_->hook == Hook::terminate) {
    callback_.reset();
    return end(std::move(*std::exchange(extras_->ending, nullptr)), false);
  }
  // All that can fault comes before anything changes.
  sst::Fiber& fiber = callback_->fiber();
  Return returned;
  Term reply;
  Term reason;
  try {
    returned = read_return(callback_->hook, only_term(fiber));
    if (returned.reply != heap::absent) reply = fiber.copy_out(returned.reply).into_term();
    if (returned.reason != heap::absent) reason = fiber.copy_out(returned.reason).into_term();
  } catch (Fault& fault) {
    return conclude_with_fault(std::move(fault.error));
  }
  apply(returned, std::move(reply), std::move(reason));
}

void Guest::apply(const Return& returned, Term reply, Term reason) {
  using enum Return::Form;
  const Hook hook = callback_->hook;
  const bool replies = returned.reply != heap::absent;
  if (returned.form == proceed && hook == Hook::handle_call && !replies) callback_->defer_call();
  if (returned.idle_timeout) extras().idle_until = after(now(), *returned.idle_timeout);
  if (returned.continuation != heap::absent) extras().continuation = returned.continuation;
  heap::retain(returned.continuation);
  const Word state = heap::retain(returned.state);
  callback_.reset();

  if (hook == Hook::code_change && returned.form == proceed) return commit_upgrade(state);
  set_state(state);
  switch (returned.form) {
    case proceed:
      if (replies) answer(std::move(reply));
      if (hook == Hook::init) answer(Term::actor_of(*this));
      return;
    case refuse:
      extras_->upgrade.reset();
      answer(failure(errors::fail, "code_change refused the upgrade", std::move(reason)));
      return;
    case ignore: return end({{"normal"}, Term()}, false);
    case stop: {
      Result<Term> owed = replies ? Result<Term>(std::move(reply)) : Failure(stopped_error(reason));
      return end({{std::move(reason)}, std::move(owed)}, hook != Hook::init);
    }
  }
}

void Guest::conclude_with_fault(Error error) {
  const Hook hook = callback_->hook;
  callback_.reset();
  if (hook == Hook::code_change) {
    extras_->upgrade.reset();
    answer(Failure(std::move(error)));
  } else {
    const bool runs_terminate =
        hook != Hook::init && hook != Hook::terminate && !error.is(errors::ceiling);
    crash(std::move(error), runs_terminate);
  }
}

void Guest::set_state(Word state) {
  if (state == heap::absent) return;
  const Word old = std::exchange(state_, state);
  if (!heap::is_node(old)) return;
  ledger_.release(old);
  ledger_.trim(tenant().account());
}

// Only if the host is still waiting: one that has been told of a time-out has the old program.
void Guest::commit_upgrade(Word state) {
  const std::unique_ptr<Upgrade> upgrade = std::move(extras_->upgrade);
  const auto change = [&] {
    const Launch& next = *upgrade->launch;
    if (next.grant.program.module().machine() != launch_->grant.program.module().machine()) {
      machine_ = std::move(upgrade->machine);
    }
    set_state(state);
    pin_ = std::move(upgrade->pin);
    calls_host_ = next.calls_host;
    if (seat() != nullptr) seat()->set_launch(upgrade->launch);
    const std::lock_guard lock(tenant().mutex);
    launch_.swap(upgrade->launch);
  };
  if (!std::exchange(asker_, nullptr)->commit(change, Term())) ledger_.release(state);
}

}  // namespace hostel
