#include "routes/call.hpp"

namespace hostel::service::routes {
namespace {

Term describe(const std::string& name, const Supervisor& supervisor) {
  const Term children = list_with(supervisor.peek().first, [](const ChildInfo& child) {
    return map({{"id", child.id},
                {"status", name_of(child.status)},
                {"restarts", child.restarts},
                {"type", child.is_supervisor ? "supervisor" : "worker"}});
  });
  const ActorInfo own = supervisor.actor().info();
  return map({{"name", name},
              {"status", name_of(own.status)},
              {"restarts", own.restarts},
              {"children", children}});
}

Result<> command(Call& call, Supervisor::Command which) {
  return call.deployment.supervisor(call.names[0]).map([&](const Supervisor& supervisor) {
    supervisor.begin(which, call.names[1], call.answer_later());
  });
}

}  // namespace

Result<> get_supervisors(Call& call) {
  const auto describe_one = [](const auto& each) { return describe(each.first, each.second); };
  return call.answer(
      map({{"supervisors", list_with(call.deployment.supervisors(), describe_one)}}));
}

Result<> get_supervisor(Call& call) {
  return call.deployment.supervisor(call.names[0]).and_then([&](const Supervisor& supervisor) {
    return call.answer(describe(call.names[0], supervisor));
  });
}

Result<> terminate_child(Call& call) { return command(call, Supervisor::Command::terminate); }
Result<> restart_child(Call& call) { return command(call, Supervisor::Command::restart); }
Result<> delete_child(Call& call) { return command(call, Supervisor::Command::forget); }

// Anyone may ask, so it names nothing.
Result<> get_health(Call& call) {
  const std::vector<ChildInfo> roots = call.deployment.top().peek().first;
  const bool is_well = std::all_of(roots.begin(), roots.end(), [](const ChildInfo& root) {
    return root.status == ActorStatus::running;
  });
  return call.answer(map({{"status", is_well ? "ok" : "restarting"}}), is_well ? 200 : 503);
}

}  // namespace hostel::service::routes
