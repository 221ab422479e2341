#include "supervision.hpp"

#include <fmt/core.h>

#include "hostel/actor/process/spawn.hpp"
#include "hostel/actor/process/watch.hpp"

namespace hostel {
namespace {

Seat::Returns returns_of(Restart restart) {
  if (restart == Restart::permanent) return Seat::Returns::always;
  return restart == Restart::transient ? Seat::Returns::after_crash : Seat::Returns::never;
}

heap::Parcel shutdown_reason() { return heap::Parcel::unchecked(Term("shutdown").word()); }

}  // namespace

struct Supervision::Awaited final : Reply {
  explicit Awaited(Process& process) : waiter(&process) {}

  void deliver(Result<Term>&& given) noexcept override {
    result = std::move(given);
    const Ref<Process> woken = std::move(waiter);
    is_ready.store(true, std::memory_order_release);  // Publishes `result`.
    woken->wake();
  }

  Ref<Process> waiter;
  Result<Term> result;
  std::atomic<bool> is_ready{false};
};

Supervision::Supervision(Kernel& kernel, PlanPtr plan, Ref<Reply> started)
    : Process(kernel), plan_(std::move(plan)), asker_(std::move(started)) {}

Process::Next Supervision::work(Turn& turn) {
  if (!std::exchange(has_begun_, true)) begin();
  while (!has_exited()) {
    if (awaited_) {
      if (!awaited_->is_ready.load(std::memory_order_acquire)) break;
      const Ref<Awaited> awaited = std::move(awaited_);
      std::exchange(then_, nullptr)(std::move(awaited->result));
    } else if (!agenda_.empty()) {
      const Step step = std::move(agenda_.front());
      agenda_.pop_front();
      step();
    } else if (const EnvelopePtr envelope = receive()) {
      if (envelope->kind == Envelope::Kind::action) {
        envelope->run(*this);
      } else if (envelope->kind == Envelope::Kind::stop) {
        shut_down(std::move(envelope->message).into_term());
      } else if (envelope->reply) {
        envelope->reply->finish(failure(errors::missing_function, "a supervisor takes no calls"));
      }
    } else {
      break;
    }
    if (!has_exited() && !awaited_ && is_over(turn)) return Next::again;
  }
  return Next::wait;
}

Ref<Reply> Supervision::await(OnStarted then) {
  then_ = std::move(then);
  return awaited_ = make_ref<Awaited>(*this);
}

void Supervision::begin() {
  for (const PlanPtr& plan : plan_->children) {
    agenda_.emplace_back([this, child = children_.add(plan, true)] {
      // A closed scope's children must not keep the rest of a restarted tree from starting.
      if (child->plan->seat->is_scope_closed() && is_supervised()) return retire(*child);
      start(child, [this, child](Result<Term>&& result) {
        if (result) return;
        result.error().message =
            fmt::format("child `{}` did not start: {}", printable(child->plan->options.id),
                        result.error().message);
        shut_down("shutdown", std::move(result));
      });
    });
  }
  agenda_.emplace_back([this] {
    // Nobody would ever learn of a tree whose start was cancelled.
    if (!answer(Term::actor_of(*this))) shut_down("shutdown");
  });
}

// `on_started` gets the child's actor term, null after `ignore`, or the error.
void Supervision::start(const ChildPtr& child, OnStarted on_started) {
  const Plan& plan = *child->plan;
  cancel_restart(*child);
  const Ref<Reply> started =
      await([this, child, then = std::move(on_started)](Result<Term>&& result) {
        if (!result || result->is_null()) set_life(*child, nullptr);
        if (result && result->is_null()) retire(*child);
        if (child->plan->options.backoff) child->started_at = now();
        then(std::move(result));
      });
  const Ref<Process> life = plan.is_supervisor
                                ? make_ref<Supervision>(kernel(), child->plan, started)
                                : make_guest(plan.seat->launch());
  set_life(*child, life);
  const auto tell = [self = Ref<Supervision>(this), child, id = life->id()](const Exit& exit) {
    self->deliver(make_action([child, id, exit](Process& process, Envelope&) {
      static_cast<Supervision&>(process).on_exit(child, id, exit);
    }));
  };
  const Ref<Watch> watch = make_watch(life, tell);
  Registration registration{.seat = plan.seat.get(), .watch = watch.get()};
  Result<> spawned = plan.seat->open(returns_of(plan.options.restart)).and_then([&] {
    return plan.is_supervisor ? life->spawn(std::move(registration))
                              : spawn_guest(*life, plan.argument, plan.options.init_deadline,
                                            started, std::move(registration));
  });
  if (!spawned) started->finish(Failure(std::move(spawned.error())));
}

void Supervision::set_life(Child& child, Ref<Process> life) {
  if (child.plan->options.significant) significant_lives_ += (life ? 1 : 0) - (child.life ? 1 : 0);
  children_.set_life(child, std::move(life));
}

// Its exit then finds that it is no longer the child's life, and is ignored.
void Supervision::stop(const ChildPtr& child, bool will_return, std::function<void()> on_stopped) {
  cancel_restart(*child);
  // A step that was cut short may have left a life that never began, or forgotten one that did.
  const Ref<Process> life = is_dying() ? child->plan->seat->current() : child->life;
  set_life(*child, nullptr);
  const Ref<Reply> stopped = await([then = std::move(on_stopped)](Result<Term>&&) {
    if (then) then();
  });
  if (!life) {
    stopped->finish(Term());
    return;
  }
  child->plan->seat->set_returns(will_return ? Seat::Returns::always : Seat::Returns::never);
  make_watch(life, [stopped](const Exit&) { stopped->finish(Term()); })->start();
  life->stop(shutdown_reason(), is_dying() ? Duration() : child->plan->shutdown());
}

void Supervision::cancel_restart(Child& child) {
  child.awaited_restart = 0;
  if (child.delay) std::exchange(child.delay, nullptr)->cancel();
}

void Supervision::retire(Child& child) {
  cancel_restart(child);
  child.plan->vacate();
  if (child.plan->options.restart == Restart::temporary) children_.remove(child);
}

void Supervision::shut_down(Term reason, Result<Term> owed) {
  agenda_.clear();
  for (auto each = children_.all().rbegin(); each != children_.all().rend(); ++each) {
    agenda_.emplace_back([this, child = *each] {
      // If this supervisor may be restarted, its own supervisor decides about the seats of its
      // spec.
      stop(child, false, [this, child] {
        if (!is_supervised() || !child->is_from_spec) child->plan->vacate();
      });
    });
  }
  agenda_.emplace_back([this, exit_reason = std::move(reason), result = std::move(owed)]() mutable {
    children_.clear();
    plan_.reset();
    exit({exit_reason}, std::exchange(asker_, nullptr), std::move(result));
  });
}

// Its children are killed, and it exits after them.
void Supervision::die(Term reason) {
  for (const ChildPtr& child : children_.all()) {
    if (const Ref<Process> life = child->plan->seat->current()) life->kill();
  }
  awaited_ = nullptr;
  then_ = nullptr;
  has_begun_ = true;
  shut_down(reason, failure(errors::stopped, "the supervisor was killed meanwhile", reason));
}

}  // namespace hostel
