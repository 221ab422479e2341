#include "guest/launch.hpp"

#include <fmt/core.h>

#include "kernel.hpp"

namespace hostel {
namespace {

struct HookInfo {
  std::string_view name;
  std::string_view parameters;
  std::size_t arity;
};

constexpr std::array<HookInfo, 7> hooks{{
    {"init", "arg: term", 1},
    {"handle_call", "request: term, from: term, state: term", 3},
    {"handle_cast", "message: term, state: term", 2},
    {"handle_info", "message: term, state: term", 2},
    {"handle_continue", "value: term, state: term", 2},
    {"terminate", "reason: term, state: term", 2},
    {"code_change", "old_hash: term, state: term, extra: term", 3},
}};

std::string heading_of(const HookInfo& hook) {
  return fmt::format("`fn @{}({}) -> term`", hook.name, hook.parameters);
}

Result<> find_hooks(Launch& launch) {
  const Program& program = launch.grant.program;
  for (std::size_t i = 0; i < hooks.size(); ++i) {
    const auto function = launch.functions[i] = program.module().find_function(hooks[i].name);
    if (!function) continue;
    const sst::Signature& signature = program.module().signature(*function);
    const bool returns_well =
        signature.results == std::vector{Type::term} || static_cast<Hook>(i) == Hook::terminate;
    if (!returns_well || signature.parameters != std::vector(hooks[i].arity, Type::term)) {
      return failure(errors::bad_signature,
                     fmt::format("in {}, a callback must be {}", printable(program.name()),
                                 heading_of(hooks[i])));
    }
  }
  return launch.function_of(Hook::init) ? Result<>() : Failure(launch.missing(Hook::init));
}

}  // namespace

std::string_view name_of(Hook hook) { return hooks.at(static_cast<std::size_t>(hook)).name; }

Error Launch::missing(Hook hook) const {
  return {errors::missing_function,
          fmt::format("{} lacks the callback {}", printable(grant.program.name()),
                      heading_of(hooks.at(static_cast<std::size_t>(hook))))};
}

void Launch::describe(ActorInfo& info) const {
  info.program = grant.program.name();
  info.hash = grant.program.hash();
}

Result<std::shared_ptr<const Launch>> prepare_launch(Kernel& kernel, const Spec& spec,
                                                     const Program& program) {
  if (auto recent = kernel.recent_launch(program);
      recent && recent->grant.program.is_same(program) && recent->grant.spec == spec) {
    return recent;
  }
  Result<Grant> grant = Grant::of(kernel.pool, spec, program);
  if (!grant) return Failure(std::move(grant.error()));
  const Result<Ref<Tenant>> tenant = kernel.tenant_of(grant->scope);
  if (!tenant) return Failure(tenant.error());
  const sst::Module& module = program.module();
  Launch launch{std::move(*grant),
                *tenant,
                nullptr,
                MailboxLimits(spec.policy),
                !module.imports().empty() || module.machine().has_host_devices(),
                {}};
  if (auto found = find_hooks(launch); !found) return Failure(std::move(found.error()));
  launch.tally = &launch.tenant->tally_of(program.name());
  const auto shared = std::make_shared<const Launch>(std::move(launch));
  kernel.remember_launch(program, shared);
  return shared;
}

}  // namespace hostel
