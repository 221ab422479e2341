#include <spdlog/logger.h>

#include <random>

#include "supervision.hpp"

namespace hostel {

void Supervision::on_exit(const ChildPtr& child, std::uint64_t life, const Exit& exit) {
  if (!child->life || child->life->id() != life) return;
  set_life(*child, nullptr);
  const ChildOptions& options = child->plan->options;
  // A closed scope would fail every restart, and so take other tenants' children down with it.
  if (child->plan->seat->is_scope_closed()) return retire(*child);
  if (options.restart == Restart::permanent ||
      (options.restart == Restart::transient && !exit.is_orderly())) {
    return restart(child);
  }
  retire(*child);
  const AutoShutdown rule = plan_->supervisor.auto_shutdown;
  if (options.significant && (rule == AutoShutdown::any_significant || significant_lives_ == 0)) {
    shut_down("shutdown");
  }
}

std::vector<ChildPtr> Supervision::group_of(const ChildPtr& child) const {
  const Strategy strategy = plan_->supervisor.strategy;
  if (strategy == Strategy::one_for_one) return {child};
  return children_.from(strategy == Strategy::one_for_all ? *children_.all().front() : *child);
}

void Supervision::restart(const ChildPtr& child) {
  const bool backs_off = child->plan->options.backoff.has_value();
  if (!backs_off && is_past_limit()) {
    logger().error("supervisor `{}` gives up: child `{}` is past its {} restarts",
                   printable(plan_->options.id), printable(child->plan->options.id),
                   plan_->supervisor.max_restarts);
    return shut_down("shutdown");
  }
  const std::vector<ChildPtr> group = group_of(child);
  for (auto each = group.rbegin(); each != group.rend(); ++each) {
    if (*each == child) continue;
    agenda_.emplace_back([this, sibling = *each] {
      const bool returns = sibling->plan->options.restart != Restart::temporary;
      stop(sibling, returns, [this, sibling, returns] {
        if (!returns) retire(*sibling);
      });
    });
  }
  if (!backs_off) return restart_all(group);
  agenda_.emplace_back([this, child, group] {
    // Each has an event of its own, so one that a host stops meanwhile leaves the others due.
    const TimePoint due = after(now(), next_delay(*child));
    for (const ChildPtr& each : group) {
      if (each->is_listed) later(each, due, [this, each] { restart_all({each}); });
    }
  });
}

void Supervision::restart_all(const std::vector<ChildPtr>& group) {
  for (const ChildPtr& child : group) {
    agenda_.emplace_back([this, child] {
      if (!child->is_listed || child->life) return;
      if (child->plan->seat->is_scope_closed()) return retire(*child);
      child->plan->seat->count_restart();
      start(child, [this, child](Result<Term>&& result) {
        if (result) return;
        if (result.error().is(errors::scope_closed)) return retire(*child);
        logger().warn("supervisor `{}` could not restart child `{}`: {}",
                      printable(plan_->options.id), printable(child->plan->options.id),
                      code_of(result.error()));
        // The rest of the group waits for the next try, which comes after the events so far.
        agenda_.clear();
        for (const ChildPtr& each : group_of(child)) {
          if (!each->life) cancel_restart(*each);
        }
        later(child, {}, [this, child] { restart(child); });
      });
    });
  }
}

// The siblings that only this child's next try would have started stay stopped, as in OTP.
void Supervision::abandon_group(const ChildPtr& child) {
  for (const ChildPtr& each : group_of(child)) {
    if (!each->life && each->awaited_restart == 0) each->plan->vacate();
  }
}

void Supervision::later(const ChildPtr& child, TimePoint due, Step step) {
  child->awaited_restart = unique_id();
  auto send = [self = Ref<Supervision>(this), child, number = child->awaited_restart,
               then = std::move(step)] {
    self->deliver(make_action([child, number, then](Process&, Envelope&) {
      if (child->awaited_restart == number) then();
    }));
  };
  if (due == TimePoint()) return send();
  child->delay = make_timer(kernel(), std::move(send));
  child->delay->start(due);
}

bool Supervision::is_past_limit() {
  const TimePoint time = now();
  while (!restarts_.empty() && time - restarts_.front() > plan_->supervisor.period.time())
    restarts_.pop_front();
  restarts_.push_back(time);
  return std::cmp_greater(restarts_.size(), plan_->supervisor.max_restarts);
}

Duration Supervision::next_delay(Child& child) {
  const auto [least, most] = child.plan->options.backoff.value_or(Backoff());
  if (now() - child.started_at > most) child.last_delay = {};
  child.last_delay = child.last_delay > most / 2 ? most : std::max(least, 2 * child.last_delay);
  std::mt19937_64 random(unique_id());
  const Duration jitter(
      std::uniform_int_distribution<Duration::rep>(0, child.last_delay.count() / 4)(random));
  return std::max(least, child.last_delay - jitter);
}

}  // namespace hostel
