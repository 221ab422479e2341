#include "fields.hpp"
#include "hostel/service/results.hpp"
#include "routes/call.hpp"

namespace hostel::service {

Term describe(const PoolStats& pool, std::size_t most_slots) {
  const auto shown = std::span(pool.used).last(std::min(most_slots, pool.used.size()));
  const Term programs = list_with(shown, [](const PoolStats::Slot& slot) {
    return map({{"slot", slot.index},
                {"program", printable(slot.program, 255)},
                {"hash", slot.hash},
                {"bytes", slot.bytes},
                {"pins", slot.pins},
                {"engine", slot.engine == Engine::native ? "native" : "interpreter"}});
  });
  return map({{"slots", pool.options.slots},
              {"used", pool.used.size()},
              {"max_bytes", pool.options.max_bytes},
              {"bytes", pool.bytes},
              {"compiles", pool.compiles},
              {"evictions", pool.evictions},
              {"programs", programs}});
}

namespace routes {
namespace {

struct RunRequest {
  Result<> set(std::string_view key, const Term& value) {
    if (key == "function") return read(function, key, value);
    if (key == "policy")
      return for_each_key(key, value, std::bind_front(&PolicyConfig::set, &policy));
    if (key != "args") return unknown_key(key, "function, args and policy");
    if (value.kind() != Kind::list) return bad_value(key, "a list");
    for (const Term& item : value.items()) arguments.emplace_back(item);
    return {};
  }

  std::string function;
  std::vector<Value> arguments;
  PolicyConfig policy;
};

}  // namespace

Result<> put_program(Call& call) {
  const auto window = call.count("window", 0, Budget::no_limit);
  if (!window) return Failure(window.error());
  ProgramOptions options{call.names[0],
                         std::string(call.parameter("section").value_or("")),
                         call.deployment.machine,
                         {}};
  if (*window > 0) options.window = *window;
  return Program::from_text(call.body, options).and_then([&](const Program& program) {
    return call.deployment.store_program(program, call.body.size()).and_then([&] {
      return call.answer(map({{"name", program.name()},
                              {"hash", program.hash()},
                              {"exports", to_term(program.exports())}}));
    });
  });
}

Result<> delete_program(Call& call) {
  return call.deployment.remove_program(call.names[0]).and_then([&] { return call.answer(map()); });
}

Result<> run_program(Call& call) {
  const auto program = call.deployment.program(call.names[0]);
  if (!program) return Failure(program.error());
  const auto permit = call.deployment.admit_run(call.body.size());
  if (!permit) return Failure(permit.error());
  RunRequest request;
  return call.json(map())
      .and_then([&](const Term& body) {
        return for_each_key("body", body, std::bind_front(&RunRequest::set, &request));
      })
      .and_then([&] { return call.deployment.spec_of(request.policy); })
      .map([&](const Spec& spec) {
        const auto run = std::make_shared<RunResult>();
        const auto pending =
            pending_for([respond = call.respond, run, held = *permit](Result<Term>&& done) mutable {
              held.reset();
              const auto text = done.and_then([&](const Term&) { return run_to_json(*run); });
              respond(text ? Response{200, *text + '\n'} : Response::failed(text.error()));
            });
        begin_run(*call.deployment.runtime.kernel(), spec, *program, request.function,
                  std::move(request.arguments), run, pending);
      });
}

Result<> get_pool(Call& call) {
  const PoolStats pool = call.deployment.runtime.pool().stats();
  return call.answer(describe(pool, pool.used.size()));
}

}  // namespace routes
}  // namespace hostel::service
