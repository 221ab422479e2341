#include "fields.hpp"
#include "hostel/core/json.hpp"
#include "routes/call.hpp"

namespace hostel::service {

Term describe(const ActorInfo& actor) {
  return map({{"name", printable(actor.name, 255)},
              {"scope", printable(actor.scope, 255)},
              {"program", printable(actor.program, 255)},
              {"hash", actor.hash},
              {"status", name_of(actor.status)},
              {"mailbox", actor.mailbox},
              {"heap_words", actor.heap_words},
              {"reductions", actor.reductions},
              {"restarts", actor.restarts}});
}

namespace routes {
namespace {

constexpr std::int64_t longest_call_ms = 600'000;

struct Found {
  Actor actor;
  Supervisor parent;
};

// An actor that is not there is an empty handle, on which everything fails with `noproc`.
Result<Actor> named_actor(const Call& call) {
  return call.scope().map(
      [&](const Scope& scope) { return call.deployment.runtime.whereis(call.names[0], scope); });
}

// Also finds a supervised child that is stopped, and so has given up its name.
Result<Found> find_with_parent(const Call& call) {
  return named_actor(call).and_then([&](const Actor& named) -> Result<Found> {
    for (const auto& [name, supervisor] : call.deployment.supervisors()) {
      const Actor child = supervisor.child(call.names[0]);
      const bool is_it =
          named ? child == named
                : child && child.info().scope == call.parameter("scope").value_or("default");
      if (is_it) return Found{child, supervisor};
    }
    return named ? Result<Found>(Found{named, {}}) : not_found("actor", call.names[0]);
  });
}

Result<ChildConfig> read_child(const Call& call, const Term& body) {
  ChildConfig child;
  child.options.id = call.names[0];
  child.policy.scope = call.parameter("scope").value_or("");
  bool needs_supervisor = false;
  const Result<> done =
      for_each_key("body", body, [&](std::string_view key, const Term& value) -> Result<> {
        if (key == "id") return bad_value(key, "left out: it is the name in the path");
        if (key == "policy")
          return for_each_key(key, value, std::bind_front(&PolicyConfig::set, &child.policy));
        needs_supervisor |= key != "program" && key != "arg";
        return child.set(key, value);
      });
  if (!done) return Failure(done.error());
  if (child.program.empty()) return bad_value("program", "given");
  if (needs_supervisor && child.supervisor.empty())
    return bad_value("supervisor", "given with the keys of a supervised child");
  return child;
}

Result<> post(Call& call, Result<> (Actor::*deliver)(const Term&) const) {
  return named_actor(call)
      .and_then(
          [&](const Actor& actor) { return call.json().and_then(std::bind_front(deliver, actor)); })
      .and_then([&] { return call.answer(map(), 202); });
}

// The reply may be as deep as a term can be, so the object around it is not a term.
Response describe_reply(const Term& reply) {
  const Result<std::string> text = to_json(reply);
  return text ? Response{200, "{\"reply\":" + *text + "}\n"} : Response::failed(text.error());
}

}  // namespace

Result<> put_actor(Call& call) {
  const auto child = call.json().and_then([&](const Term& body) { return read_child(call, body); });
  const auto spec =
      child.and_then([&](const ChildConfig& config) { return call.deployment.spec_of(config); });
  if (!spec) return Failure(spec.error());
  const auto describe_started = [](const Term& actor) {
    return Response::json(describe(Actor::from(actor).info()));
  };
  if (!child->supervisor.empty()) {
    return call.deployment.supervisor(child->supervisor).map([&](const Supervisor& supervisor) {
      supervisor.begin_start_child(*spec, call.answer_later(describe_started));
    });
  }
  return call.deployment.program(child->program).map([&](const Program& program) {
    begin_start(*call.deployment.runtime.kernel(), spec->spec, program, spec->argument,
                {.name = call.names[0]}, call.answer_later(describe_started));
  });
}

Result<> call_actor(Call& call) {
  const auto timeout_ms =
      call.count("timeout_ms", default_timeout / std::chrono::milliseconds(1), longest_call_ms);
  const auto request = timeout_ms.and_then([&](std::int64_t) { return call.json(); });
  if (!request) return Failure(request.error());
  const std::chrono::milliseconds timeout(*timeout_ms);
  const std::optional<std::string_view> start = call.parameter("start");
  if (!start) {
    return named_actor(call).map([&](const Actor& actor) {
      actor.begin_call(*request, timeout, call.answer_later(describe_reply));
    });
  }
  const PolicyConfig policy{{}, std::string(call.parameter("scope").value_or(""))};
  return call.deployment.program(*start).and_then([&](const Program& program) {
    return call.deployment.spec_of(policy).map([&](const Spec& spec) {
      begin_call_or_start(*call.deployment.runtime.kernel(), call.names[0], spec, program,
                          call.names[0], *request, timeout, call.answer_later(describe_reply));
    });
  });
}

Result<> cast_actor(Call& call) { return post(call, &Actor::cast); }
Result<> send_actor(Call& call) { return post(call, &Actor::send); }

Result<> upgrade_actor(Call& call) {
  std::string name;
  Term extra;
  const auto set = [&](std::string_view key, const Term& value) -> Result<> {
    if (key == "program") return read(name, key, value);
    extra = value;
    return key == "extra" ? Result<>() : unknown_key(key, "program and extra");
  };
  return call.json()
      .and_then([&](const Term& body) { return for_each_key("body", body, set); })
      .and_then([&] {
        return name.empty() ? bad_value("program", "given") : call.deployment.program(name);
      })
      .and_then([&](const Program& program) {
        return named_actor(call).map([&](const Actor& actor) {
          const auto describe_upgraded = [actor](const Term&) {
            return Response::json(describe(actor.info()));
          };
          actor.begin_upgrade(program, extra, default_timeout,
                              call.answer_later(describe_upgraded));
        });
      });
}

Result<> delete_actor(Call& call) {
  return find_with_parent(call).map([&](const Found& found) {
    if (found.parent.actor())
      return found.parent.begin(Supervisor::Command::remove, call.names[0], call.answer_later());
    // One that had to be killed has stopped all the same.
    found.actor.begin_stop(
        "normal", default_timeout, pending_for([respond = call.respond](Result<Term>&& result) {
          respond(result || result.error().is(errors::timeout) ? Response::json(map())
                                                               : Response::failed(result.error()));
        }));
  });
}

Result<> get_actor(Call& call) {
  return find_with_parent(call).and_then(
      [&](const Found& found) { return call.answer(describe(found.actor.info())); });
}

Result<> get_actors(Call& call) {
  return call.count("limit", 100, 10'000).and_then([&](std::int64_t limit) {
    return call.scope().and_then([&](const Scope& scope) {
      auto actors = call.deployment.runtime.named_actors(
          scope, call.parameter("after").value_or(""), limit + 1);
      const bool has_more = std::ssize(actors) > limit;
      if (has_more) actors.pop_back();
      return call.answer(
          map({{"actors", list_with(actors, [](const ActorInfo& each) { return describe(each); })},
               {"next", has_more ? Term(actors.back().name) : Term()}}));
    });
  });
}

}  // namespace routes
}  // namespace hostel::service
