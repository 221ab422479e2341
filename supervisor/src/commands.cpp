// What a host asks of a supervisor.

#include <fmt/core.h>

#include "supervision.hpp"

namespace hostel {

void Supervision::start_child(PlanPtr plan) {
  const std::string& id = plan->options.id;
  Result<> fits = check_fit(plan_->supervisor, plan->options);
  if (const ChildPtr twin = children_.find(id)) {
    fits = failure(twin->life ? errors::already_started : errors::already_present,
                   fmt::format("there is already a child `{}`", printable(id)));
  }
  if (!fits) {
    answer(Failure(std::move(fits.error())));
    return;
  }
  const ChildPtr child = children_.add(std::move(plan), false);
  start(child, [this, child](Result<Term>&& result) {
    if (!result) {
      child->plan->vacate();
      children_.remove(*child);
    }
    answer(std::move(result).map([&](const Term&) { return Term::actor_of(*child->plan->seat); }));
  });
}

void Supervision::obey(Supervisor::Command command, std::string_view id) {
  using enum Supervisor::Command;
  const ChildPtr child = children_.find(id);
  if (command == settle) {
    answer(Term());
  } else if (!child) {
    answer(failure(errors::not_found, fmt::format("there is no child `{}`", printable(id))));
  } else if (command == terminate || command == remove) {
    if (child->awaited_restart != 0) abandon_group(child);
    stop(child, false, [this, child, command] {
      retire(*child);
      if (command == remove) children_.remove(*child);
      answer(Term());
    });
  } else if (child->life || child->awaited_restart != 0) {
    answer(failure(
        errors::running,
        fmt::format("child `{}` is running or restarting; terminate it first", printable(id))));
  } else if (command == forget) {
    child->plan->vacate();
    children_.remove(*child);
    answer(Term());
  } else {
    start(child, [this, child](Result<Term>&& result) {
      if (!result) child->plan->vacate();
      answer(
          std::move(result).map([&](const Term&) { return Term::actor_of(*child->plan->seat); }));
    });
  }
}

bool Supervision::answer(Result<Term>&& result) {
  return std::exchange(asker_, nullptr)->finish(std::move(result));
}

}  // namespace hostel
