#include "hostel/codepool/grant.hpp"

#include <spdlog/logger.h>

#include <algorithm>

namespace hostel {
namespace {

Result<> check_imports(const Bindings& bindings, const Program& program) {
  for (const sst::Import& import : program.module().imports()) {
    const Binding* binding = bindings.find(import.name);
    if (import.is_syscall ? bindings.syscall() != nullptr
                          : binding != nullptr && binding->arguments == import.arguments) {
      continue;
    }
    const std::string lack =
        import.is_syscall    ? "the spec has no syscall handler; add one with Spec::on_syscall"
        : binding == nullptr ? "the spec has no such binding; add it with Spec::bind"
                             : fmt::format("the spec's binding takes {}", binding->arguments);
    return failure(errors::missing_binding,
                   fmt::format("{} uses `{}` with {} arguments, but {}", printable(program.name()),
                               printable(import.name, 60), import.arguments, lack));
  }
  return {};
}

}  // namespace

Failure scope_closed_failure(const Scope& scope) {
  return failure(errors::scope_closed,
                 fmt::format("the scope `{}` is closed", printable(scope.name())));
}

Result<Scope> scope_of(const CodePool& pool, const Policy& policy) {
  const Scope& scope = policy.scope ? policy.scope : pool.default_scope();
  if (scope.account()->owner() != pool.id()) {
    return failure(errors::bad_spec, "the policy's scope belongs to another runtime");
  }
  if (scope.account()->is_closed) return scope_closed_failure(scope);
  return policy.check().and_then([&] { return scope.account()->options().check(); }).map([&] {
    return scope;
  });
}

Result<Grant> Grant::of(const CodePool& pool, const Spec& spec, const Program& program) {
  const Policy& policy = spec.policy;
  const Budget budget{.reductions = policy.max_reductions.count(),
                      .wall = policy.wall.time(),
                      .heap_words = std::min(policy.heap_words.count(), heap::max_heap_words),
                      .message_words = policy.message_words.count()};
  return scope_of(pool, policy).and_then([&](const Scope& scope) {
    return check_imports(spec.bindings, program).map([&] {
      return Grant{pool, spec, program, scope, budget};
    });
  });
}

Result<> make_machine(const Grant& grant, std::unique_ptr<MachineState>& machine) {
  try {
    machine = grant.program.module().machine().make_state();
    return success();
  } catch (const std::exception& exception) {
    grant.pool.logger().error("a component's constructor threw: {}", printable(exception.what()));
    return failure(errors::component, "a component could not be made; the host's log says why");
  }
}

void Ledger::release(Word word) noexcept {
  heap::Heap heap{.used = heap_used.load(std::memory_order_relaxed)};
  heap.release(word);
  heap_used.store(heap.used, std::memory_order_relaxed);
}

void Ledger::trim(ScopeAccount& scope, bool all) noexcept {
  const std::int64_t used = heap_used.load(std::memory_order_relaxed);
  if (!all && heap_reserved <= used + used / 4 + 128) return;
  const std::int64_t kept = all ? 0 : used + used / 8 + 32;
  scope.add_heap(kept - std::exchange(heap_reserved, kept));
}

}  // namespace hostel
