#pragma once

// The contracts that a component is written against. A whole component:
//
//   struct Add {
//     static constexpr std::string_view mnemonic = "add";
//   };
//   struct Calculator {
//     using Instructions = hostel::Dialect<"arithmetic", Add>;
//     hostel::PushToStack<int64_t> execute(const Add&, hostel::PopFromStack<int64_t, int64_t> in);
//   };
//
// After the instruction, `execute` takes any of: one `PopFromStack`, `Context&`, a `Parker`, and
// messages that its route supplies. It returns nothing, an effect or a `StepResult`, each alone or
// in a `tl::expected`. An `Error` faults the guest as it is; any other fault type is converted to
// a term and becomes the detail of `runtime/component`.
//
// One actor's instructions never overlap, but they may run on any thread, a blocking caller's too.

#include <algorithm>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "hostel/core/vm/context.hpp"

namespace hostel {

/// A string as a template argument.
template <std::size_t Size>
struct Name {
  constexpr Name(const char (&given)[Size]) { std::copy_n(given, Size, text); }
  constexpr std::string_view view() const { return {text, Size - 1}; }

  char text[Size]{};
};

/// A named set of instruction structs. Each has a `mnemonic`, and may have a `summary` and
/// `using Operands = hostel::Operands<...>`.
template <Name Called, class... Instructions>
struct Dialect {};

/// An instruction's operands, positional ones first. A member is a 32- or 64-bit number, a bool or
/// a `std::string`.
template <class... Each>
struct Operands {};
/// Written in its turn: `play 0, 40`.
template <Name Called, auto Member>
struct Positional {};
/// Written with its name, in any order: `play channel: 0, length: 40`.
template <Name Called, auto Member>
struct Named {};

/// The standard message: the top of the stack, deepest first. A 32- or 64-bit number or a bool is
/// that scalar. Any other type, such as `Term` or `std::string`, is a term, converted by `Convert`.
template <class... Ts>
struct PopFromStack : std::tuple<Ts...> {
  using std::tuple<Ts...>::tuple;
};

/// The standard effect: pushes its values in order.
template <class... Ts>
struct PushToStack : std::tuple<Ts...> {
  using std::tuple<Ts...>::tuple;
};

/// No effect at all.
using NoEffect = PushToStack<>;

/// None, one or many effects, which are routed in order.
template <class Effect>
class Effects {
 public:
  Effects() = default;
  Effects(Effect effect) : first_(std::move(effect)) {}

  void add(Effect effect) {
    if (first_) {
      rest_.push_back(std::move(effect));
    } else {
      first_.emplace(std::move(effect));
    }
  }
  std::size_t size() const { return (first_ ? 1 : 0) + rest_.size(); }

  template <class Function>
  void drain(Function function) {
    if (first_) function(std::move(*first_));
    for (Effect& effect : rest_) function(std::move(effect));
  }

 private:
  std::optional<Effect> first_;
  std::vector<Effect> rest_;
};

enum class Execution : std::uint8_t { complete, parked };

/// An instruction that pushes has just one effect: here, or if it parks, from its completion.
template <class Effect = NoEffect>
struct StepResult {
  StepResult(Execution how = Execution::complete) : execution(how) {}
  StepResult(Effect effect) : effects(std::move(effect)) {}
  StepResult(Effects<Effect> many, Execution how = Execution::complete)
      : effects(std::move(many)), execution(how) {}

  Effects<Effect> effects;
  Execution execution = Execution::complete;
};

/// Tells the overloads of `supply` apart.
template <class Message>
struct Want {};

/// Produces a message for an instruction.
template <class Component, class Message>
concept Supply = requires(Component& component) {
  { component.supply(Want<Message>()) } -> std::convertible_to<Message>;
};

/// Borrows an effect. A route has any number of observers, and calls them in order.
template <class Component, class Effect>
concept Observe = requires(Component& component, const Effect& effect) {
  component.observe(effect);
};

/// Consumes an effect. It may return a `tl::expected` to fault the guest.
template <class Component, class Effect>
concept Absorb = requires(Component& component, Effect effect) {
  component.absorb(std::move(effect));
};

/// A member function of a composite that owns an effect, for one that concerns several components.
template <class Method, class Composite, class Effect>
concept Handle = std::is_invocable_v<Method, Composite&, Effect&&>;

}  // namespace hostel

template <class... Ts>
struct std::tuple_size<hostel::PopFromStack<Ts...>> : std::tuple_size<std::tuple<Ts...>> {};
template <std::size_t Index, class... Ts>
struct std::tuple_element<Index, hostel::PopFromStack<Ts...>>
    : std::tuple_element<Index, std::tuple<Ts...>> {};
