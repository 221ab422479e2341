#include "hostel/supervisor/supervisor.hpp"

#include "supervision.hpp"

namespace hostel {
namespace {

Ref<Supervision> supervision_of(const Actor& actor) {
  const Ref<Process> process = actor ? actor.endpoint()->current() : nullptr;
  return dynamic_cast<Supervision*>(process.get());
}

template <class Action>
void tell(const Actor& actor, const Ref<Pending>& pending, Action action) {
  const Ref<Supervision> supervision = supervision_of(actor);
  if (!supervision) {
    pending->finish(to_failure(Refusal::noproc));
    return;
  }
  const auto run = [act = std::move(action)](Process& process, Envelope& envelope) {
    if (envelope.reply->finished()) return;
    auto& receiver = static_cast<Supervision&>(process);
    receiver.expect_answer(envelope.reply);
    act(receiver);
  };
  supervision->deliver(make_action(run, pending));
}

}  // namespace

void Supervisor::begin_start(Kernel& kernel, const SupervisorOptions& options,
                             const std::vector<ChildSpec>& children, const Ref<Pending>& pending) {
  Result<> spawned =
      Plan::of(kernel, supervisor_spec(options, children, {.id = "root"}))
          .and_then([&](PlanPtr plan) {
            return make_ref<Supervision>(kernel, std::move(plan), pending)->spawn({});
          });
  if (!spawned) pending->finish(Failure(std::move(spawned.error())));
}

void Supervisor::begin_start_child(const ChildSpec& child, const Ref<Pending>& pending) const {
  Result<PlanPtr> plan = actor_.is_alive() ? Plan::of(actor_.endpoint()->kernel(), child)
                                           : to_failure(Refusal::noproc);
  if (!plan) {
    pending->finish(Failure(std::move(plan.error())));
    return;
  }
  tell(actor_, pending, [checked = std::move(*plan)](Supervision& supervision) {
    supervision.start_child(checked);
  });
}

void Supervisor::begin(Command command, std::string_view id, const Ref<Pending>& pending) const {
  tell(actor_, pending, [command, which = std::string(id)](Supervision& supervision) {
    supervision.obey(command, which);
  });
}

Result<Supervisor> Supervisor::start(const Runtime& runtime, const SupervisorOptions& options,
                                     const std::vector<ChildSpec>& children) {
  return as_supervisor(wait_for([&](const Ref<Pending>& pending) {
    begin_start(*runtime.kernel(), options, children, pending);
  }));
}

Actor Supervisor::child(std::string_view id) const {
  const Ref<Supervision> supervision = supervision_of(actor_);
  const Ref<Seat> seat = supervision ? supervision->children().seat_of(id) : nullptr;
  return seat ? Actor(*seat) : Actor();
}

Result<Actor> Supervisor::start_child(const ChildSpec& child) const {
  return as_actor(
      wait_for([&](const Ref<Pending>& pending) { begin_start_child(child, pending); }));
}

Result<Term> Supervisor::run(Command command, std::string_view id) const {
  return wait_for([&](const Ref<Pending>& pending) { begin(command, id, pending); });
}

Result<> Supervisor::terminate_child(std::string_view id) const {
  return without_value(run(Command::terminate, id));
}
Result<Actor> Supervisor::restart_child(std::string_view id) const {
  return as_actor(run(Command::restart, id));
}
Result<> Supervisor::delete_child(std::string_view id) const {
  return without_value(run(Command::forget, id));
}
Result<> Supervisor::remove_child(std::string_view id) const {
  return without_value(run(Command::remove, id));
}

Result<std::vector<ChildInfo>> Supervisor::which_children() const {
  return run(Command::settle, {}).map([&](const Term&) { return peek().first; });
}

Result<ChildCounts> Supervisor::count_children() const {
  return run(Command::settle, {}).map([&](const Term&) {
    const Ref<Supervision> supervision = supervision_of(actor_);
    return supervision ? supervision->children().counts() : ChildCounts();
  });
}

std::pair<std::vector<ChildInfo>, std::size_t> Supervisor::peek(std::size_t limit) const {
  const Ref<Supervision> supervision = supervision_of(actor_);
  if (!supervision) return {};
  return supervision->children().peek(limit);
}

}  // namespace hostel
