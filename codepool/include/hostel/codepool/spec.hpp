#pragma once

#include <map>
#include <memory>
#include <string>

#include "hostel/codepool/binding.hpp"
#include "hostel/codepool/policy.hpp"

namespace hostel {

/// Named bindings and a syscall handler. Copies share the callables, and a later change to one copy
/// leaves the others alone.
class Bindings {
 public:
  void add(std::string name, Binding binding);
  void set_syscall(Handler handler);

  const Binding* find(std::string_view name) const;
  const Handler* syscall() const;

  bool operator==(const Bindings&) const = default;

 private:
  struct Table {
    std::map<std::string, std::shared_ptr<const Binding>, std::less<>> bindings;
    std::shared_ptr<const Handler> syscall;
  };
  Table& edit();

  std::shared_ptr<Table> table_;
};

/// All the authority that a guest has.
///
/// Bindings and the syscall handler run on a worker or on the thread of a blocking caller, and for
/// several guests at once. They must not block for long, and a blocking call from inside one is
/// refused with `api/would_block`. One that throws faults the guest with `import/binding_failed`,
/// and what it threw goes only to the log.
struct Spec {
  /// Lets the guest `invoke` a callable by name. Its parameters are converted from terms, and a
  /// wrong kind faults the guest with `runtime/bad_type`. It may take a `BindingContext` first, and
  /// either return its answer or take an `Answer` last.
  template <class Function>
  Spec& bind(std::string name, Function function) {
    bindings.add(std::move(name), detail::make_binding(std::function(std::move(function))));
    return *this;
  }

  /// Sets the one handler of every `syscall`.
  Spec& on_syscall(Handler handler) {
    bindings.set_syscall(std::move(handler));
    return *this;
  }

  bool operator==(const Spec&) const = default;

  Policy policy;
  Bindings bindings;
};

}  // namespace hostel
