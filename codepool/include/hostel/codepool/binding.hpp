#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "hostel/codepool/scope.hpp"
#include "hostel/core/convert.hpp"
#include "hostel/core/reply.hpp"

namespace hostel {

/// A binding gets this if it is its first parameter.
struct BindingContext {
  Term actor;  ///< The calling actor, or null in a one-shot run.
  Scope scope;
  TimePoint deadline;    ///< When the callback's wall time runs out.
  std::stop_token stop;  ///< Stops when the actor is killed or exits, or the run ends.
};

/// What a guest gets for a binding's result: its value, or `[error, reason]` for a failure.
template <class T>
Term to_answer(const T& value) {
  return to_term(value);
}
inline Term to_answer(const Failure& failed) { return list("error", failed.value().reason); }
template <class T>
Term to_answer(const Result<T>& result) {
  if (!result) return list("error", result.error().reason);
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return to_term(*result);
  }
}

/// A binding whose last parameter is an `Answer` parks the guest, holding no thread, until that is
/// called. It may be copied and called from any thread, also after the guest or the runtime has
/// gone, and the first call wins. If every copy is destroyed uncalled, the guest faults with
/// `import/binding_failed`.
class Answer {
 public:
  explicit Answer(Ref<Reply> reply);

  /// Takes anything that a binding could return.
  template <class T>
  void operator()(const T& value) const {
    give(to_answer(value));
  }

 private:
  struct Owed;
  void give(Term term) const;

  std::shared_ptr<Owed> owed_;
};

/// One use of a binding or of the syscall handler. It lasts until that returns.
class Invocation {
 public:
  /// The binding's name, or the syscall's operation.
  virtual std::string_view name() const = 0;
  virtual std::span<const Term> arguments() const = 0;
  virtual BindingContext context() = 0;
  /// For a handler that then returns `std::nullopt`, to answer later.
  virtual Answer defer() = 0;

 protected:
  ~Invocation() = default;
};

/// The untyped form of a binding: returns the answer, or nothing after `Invocation::defer`.
using Handler = std::function<std::optional<Term>(Invocation&)>;

struct Binding {
  Handler handler;
  std::size_t arguments = 0;
};

namespace detail {

[[noreturn]] void raise_bad_arguments(const Invocation& invocation, const Error& error);

template <class Parameter>
inline constexpr bool is_from_guest =
    !std::same_as<Parameter, BindingContext> && !std::same_as<Parameter, Answer>;

template <class Parameter>
Parameter binding_argument(Invocation& invocation, std::size_t& next) {
  if constexpr (std::same_as<Parameter, BindingContext>) {
    return invocation.context();
  } else if constexpr (std::same_as<Parameter, Answer>) {
    return invocation.defer();
  } else {
    Result<Parameter> value = from_term<Parameter>(invocation.arguments()[next++]);
    if (!value) raise_bad_arguments(invocation, value.error());
    return std::move(*value);
  }
}

template <class Returned, class... Parameters>
Binding make_binding(std::function<Returned(Parameters...)> function) {
  constexpr bool defers = (std::same_as<std::decay_t<Parameters>, Answer> || ...);
  static_assert(!defers || std::is_void_v<Returned>, "a binding that takes an Answer returns void");
  Handler handler = [call = std::move(function)](Invocation& invocation) -> std::optional<Term> {
    [[maybe_unused]] std::size_t next = 0;
    std::tuple<std::decay_t<Parameters>...> arguments{
        binding_argument<std::decay_t<Parameters>>(invocation, next)...};
    if constexpr (std::is_void_v<Returned>) {
      std::apply(call, std::move(arguments));
      return defers ? std::nullopt : std::optional(Term());
    } else {
      return to_answer(std::apply(call, std::move(arguments)));
    }
  };
  return {std::move(handler), (0U + ... + (is_from_guest<std::decay_t<Parameters>> ? 1U : 0U))};
}

}  // namespace detail
}  // namespace hostel
