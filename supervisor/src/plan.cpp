#include "plan.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "hostel/actor/process/spawn.hpp"

namespace hostel {
namespace {

Failure bad(const ChildOptions& child, std::string_view problem) {
  return failure(errors::bad_spec, fmt::format("child `{}`: {}", printable(child.id), problem));
}

Result<> check(const ChildSpec& child, int depth) {
  const ChildOptions& options = child.options;
  if (depth > max_depth) return bad(options, "supervisors nest at most 128 deep");
  if (options.id.empty()) return bad(options, "its id must not be empty");
  if (options.shutdown && options.shutdown->time() < Duration())
    return bad(options, "`shutdown` must not be negative");
  if (options.init_deadline.time() <= Duration())
    return bad(options, "`init_deadline` must be above zero");
  if (options.backoff &&
      (options.backoff->min <= Duration() || options.backoff->max < options.backoff->min)) {
    return bad(options, "`backoff` needs a `min` above zero, and a `max` no less than that");
  }
  if (child.program) return {};
  if (!options.name.empty()) return bad(options, "only a guest can have a name");
  if (child.supervisor.max_restarts < 0 || child.supervisor.period.time() <= Duration()) {
    return bad(options, "`max_restarts` must not be negative, and its period must be above zero");
  }
  std::unordered_set<std::string_view> ids;
  for (const ChildSpec& each : child.children) {
    if (!ids.insert(each.options.id).second)
      return bad(each.options, "two children have this id; give each its own");
    if (auto fits = check_fit(child.supervisor, each.options); !fits) return fits;
  }
  return {};
}

Result<PlanPtr> make_plan(Kernel& kernel, const ChildSpec& child, int depth) {
  auto launch = check(child, depth).and_then([&] {
    return child.program ? prepare_launch(kernel, child.spec, *child.program) : nullptr;
  });
  if (!launch) return Failure(std::move(launch.error()));
  Plan plan{child.options,
            make_ref<Seat>(kernel, std::move(*launch), child.options.id, child.options.name),
            !child.program,
            child.argument,
            child.supervisor,
            {}};
  if (auto fits = heap::Parcel::of(plan.argument, plan.seat->message_words()); !fits) {
    return Failure(std::move(fits.error()));
  }
  for (const ChildSpec& each : child.children) {
    Result<PlanPtr> inner = make_plan(kernel, each, depth + 1);
    if (!inner) return inner;
    plan.children.push_back(std::move(*inner));
  }
  return std::make_shared<const Plan>(std::move(plan));
}

}  // namespace

Result<> check_fit(const SupervisorOptions& supervisor, const ChildOptions& child) {
  if (!child.significant) return {};
  if (child.restart == Restart::permanent)
    return bad(child, "a permanent child cannot be significant");
  if (supervisor.auto_shutdown != AutoShutdown::never) return {};
  return bad(child, "a significant child needs a supervisor with `auto_shutdown`");
}

Result<PlanPtr> Plan::of(Kernel& kernel, const ChildSpec& child) {
  return make_plan(kernel, child, 0);
}

void Plan::vacate() const {
  seat->vacate();
  for (const PlanPtr& child : children) child->vacate();
}

TimeLimit Plan::shutdown() const {
  return options.shutdown.value_or(is_supervisor ? TimeLimit(unlimited) : default_timeout);
}

}  // namespace hostel
