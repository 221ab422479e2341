// The live page, and the one route from which it draws. That visits every actor for its totals,
// but each of its lists is cut short, so the answer is small however many there are.

#include "routes/call.hpp"

namespace hostel::service::routes {
namespace {

constexpr std::string_view page =
#include "page.inc"
    ;

constexpr std::size_t most_rows = 20;
constexpr std::size_t most_children = 50;

Term describe_tree(const Supervisor& supervisor, std::size_t& nodes_left, int depth) {
  const auto [children, total] =
      supervisor.peek(depth < 16 ? std::min(most_children, nodes_left) : 0);
  nodes_left -= children.size();
  const Term shown = list_with(children, [&](const ChildInfo& child) {
    return map({{"id", child.id},
                {"status", name_of(child.status)},
                {"restarts", child.restarts},
                {"program", printable(child.actor.info().program, 255)},
                {"tree", child.is_supervisor
                             ? describe_tree(Supervisor(child.actor), nodes_left, depth + 1)
                             : Term()}});
  });
  return map({{"children", shown}, {"total", total}});
}

Term describe_crash(const CrashReport& crash) {
  return map({{"time_ms", crash.time.time_since_epoch() / std::chrono::milliseconds(1)},
              {"name", printable(crash.name, 255)},
              {"scope", printable(crash.scope, 255)},
              {"program", printable(crash.program, 255)},
              {"error", to_term(crash.error)}});
}

Term describe_totals(const std::vector<ProgramStats>& programs) {
  ProgramStats sum;
  for (const ProgramStats& each : programs) {
    sum.actors += each.actors;
    sum.mailbox += each.mailbox;
    sum.calls += each.calls;
    sum.reductions += each.reductions;
    for (const std::int64_t faults : each.faults) sum.faults[0] += faults;
  }
  return map({{"actors", sum.actors},
              {"mailbox", sum.mailbox},
              {"calls", sum.calls},
              {"reductions", sum.reductions},
              {"faults", sum.faults[0]}});
}

}  // namespace

Result<> get_page(Call& call) {
  call.respond({200, std::string(page), "text/html; charset=utf-8"});
  return {};
}

Result<> get_overview(Call& call) {
  const Runtime& runtime = call.deployment.runtime;
  std::vector<ScopeStats> scopes;
  for (const Scope& scope : runtime.pool().scopes()) scopes.push_back(scope.stats());
  std::stable_sort(scopes.begin(), scopes.end(),
                   [](const ScopeStats& left, const ScopeStats& right) {
                     return left.reductions > right.reductions;
                   });
  scopes.resize(std::min(scopes.size(), most_rows));
  const auto describe_one = [](const auto& each) { return describe(each); };
  std::size_t nodes_left = 500;
  return call.answer(map({{"totals", describe_totals(runtime.program_stats())},
                          {"tree", describe_tree(call.deployment.top(), nodes_left, 0)},
                          {"busiest", list_with(runtime.busiest_actors(most_rows), describe_one)},
                          {"scopes", list_with(scopes, describe_one)},
                          {"pool", describe(runtime.pool().stats(), most_rows)},
                          {"crashes", list_with(runtime.recent_crashes(), describe_crash)}}));
}

}  // namespace hostel::service::routes
