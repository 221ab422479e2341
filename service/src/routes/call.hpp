#pragma once

#include <map>

#include "deployment.hpp"
#include "http.hpp"

namespace hostel::service {

/// A request that has found its route. A route either fails, or answers once, now or later.
struct Call {
  /// The body as JSON. No body is `otherwise`, if that is given.
  Result<Term> json(const std::optional<Term>& otherwise = {}) const;
  std::optional<std::string_view> parameter(std::string_view name) const;
  /// A parameter that is a whole number from 1 to `most`.
  Result<std::int64_t> count(std::string_view name, std::int64_t otherwise,
                             std::int64_t most) const;
  /// The scope that `?scope=` names, or no scope.
  Result<Scope> scope() const;

  Result<> answer(const Term& body, unsigned status = 200) const;
  /// An operation whose failure, or else `describe(result)`, is the answer.
  template <class Describe>
  Ref<Pending> answer_later(Describe describe) const {
    return pending_for([send = respond, describe](Result<Term>&& result) {
      send(result ? describe(*result) : Response::failed(result.error()));
    });
  }
  /// One whose answer is `{}`.
  Ref<Pending> answer_later() const;

  Deployment& deployment;
  std::vector<std::string> names;  ///< What stood for each `*` of the route.
  std::map<std::string, std::string, std::less<>> parameters;
  std::string body;
  Respond respond;
};

Term describe(const ActorInfo& actor);
Term describe(const ScopeStats& scope);
Term describe(const PoolStats& pool, std::size_t most_slots);

template <class Things, class Describe>
Term list_with(const Things& things, Describe describe_one) {
  std::vector<Term> items;
  items.reserve(things.size());
  for (const auto& thing : things) items.push_back(describe_one(thing));
  return Term::list_of(items);
}

namespace routes {

// programs.cpp
Result<> put_program(Call& call);
Result<> delete_program(Call& call);
Result<> run_program(Call& call);
Result<> get_pool(Call& call);
// scopes.cpp
Result<> put_scope(Call& call);
Result<> delete_scope(Call& call);
Result<> get_scopes(Call& call);
// actors.cpp
Result<> put_actor(Call& call);
Result<> call_actor(Call& call);
Result<> cast_actor(Call& call);
Result<> send_actor(Call& call);
Result<> upgrade_actor(Call& call);
Result<> delete_actor(Call& call);
Result<> get_actor(Call& call);
Result<> get_actors(Call& call);
// supervisors.cpp
Result<> get_supervisors(Call& call);
Result<> get_supervisor(Call& call);
Result<> terminate_child(Call& call);
Result<> restart_child(Call& call);
Result<> delete_child(Call& call);
Result<> get_health(Call& call);
// page.cpp and metrics.cpp
Result<> get_page(Call& call);
Result<> get_overview(Call& call);
Result<> get_metrics(Call& call);

}  // namespace routes
}  // namespace hostel::service
