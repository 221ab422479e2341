#include "fields.hpp"
#include "routes/call.hpp"

namespace hostel::service {

Term describe(const ScopeStats& scope) {
  const auto of = [](Limit limit) {
    return limit.is_unlimited() ? Term("unlimited") : Term(limit.count());
  };
  const ScopeOptions& options = scope.options;
  const Term rate = options.rate
                        ? map({{"quota", options.rate->quota},
                               {"period_ms", options.rate->period / std::chrono::milliseconds(1)}})
                        : Term("unlimited");
  const Term limits =
      map({{"max_code_pins", of(options.max_code_pins)},
           {"max_actors", of(options.max_actors)},
           {"heap_words", of(options.heap_words)},
           {"rate", rate},
           {"priority", options.priority == Priority::latency ? "latency" : "normal"}});
  return map({{"name", printable(scope.name, 255)},
              {"actors", scope.actors},
              {"code_pins", scope.code_pins},
              {"heap_words", scope.heap_words},
              {"reductions", scope.reductions},
              {"limits", limits}});
}

namespace routes {

Result<> put_scope(Call& call) {
  const CodePool& pool = call.deployment.runtime.pool();
  ScopeOptions options;
  if (!pool.find_scope(call.names[0]) &&
      std::cmp_greater(pool.scope_count(), call.deployment.limits.scopes)) {
    return failure(too_many,
                   "the server has as many scopes as it may; close some, or raise [limits]");
  }
  return call.json(map())
      .and_then([&](const Term& body) {
        return for_each_key("body", body, std::bind_front(&ScopeOptions::set, &options));
      })
      .and_then([&] { return call.answer(describe(pool.scope(call.names[0], options).stats())); });
}

Result<> delete_scope(Call& call) {
  return call.deployment.scope(call.names[0]).map([&](const Scope& scope) {
    begin_close(*call.deployment.runtime.kernel(), scope, default_timeout, call.answer_later());
  });
}

Result<> get_scopes(Call& call) {
  const auto describe_one = [](const Scope& scope) { return describe(scope.stats()); };
  return call.answer(
      map({{"scopes", list_with(call.deployment.runtime.pool().scopes(), describe_one)}}));
}

}  // namespace routes
}  // namespace hostel::service
