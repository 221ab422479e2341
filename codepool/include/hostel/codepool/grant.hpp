#pragma once

#include "hostel/codepool/code_pool.hpp"
#include "hostel/codepool/scope_account.hpp"

namespace hostel {

/// For the runtime: a spec that has been checked against a program and a pool.
struct Grant {
  /// Fails with `api/bad_spec`, `import/missing_binding` or `busy/scope_closed`.
  static Result<Grant> of(const CodePool& pool, const Spec& spec, const Program& program);

  ScopeAccount& account() const { return *scope.account(); }
  bool has_rate() const { return spec.policy.rate || account().quota() > 0; }

  CodePool pool;
  Spec spec;
  Program program;
  Scope scope;  ///< The policy's, or else the default one.
  Budget budget;
};

/// Checks a policy, and gives its scope or else the default one.
Result<Scope> scope_of(const CodePool& pool, const Policy& policy);
Failure scope_closed_failure(const Scope& scope);

/// Makes a guest's own components. Fails with `runtime/component` if a constructor throws.
Result<> make_machine(const Grant& grant, std::unique_ptr<MachineState>& machine);

/// What a guest has used over its life. Its owner writes it; the atomics are for reports.
struct Ledger {
  /// Frees a term of its heap between callbacks.
  void release(Word word) noexcept;
  /// Gives the scope back the room that the guest holds well beyond its use, or with `all`, all.
  void trim(ScopeAccount& scope, bool all = false) noexcept;

  std::atomic<std::int64_t> reductions{0};
  std::atomic<std::int64_t> heap_used{0};
  std::int64_t heap_reserved = 0;
  RateWindow window;
};

}  // namespace hostel
