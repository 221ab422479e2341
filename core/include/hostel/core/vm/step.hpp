#pragma once

// Derives an `InstructionInfo`, with the functions that the engines call, from a component.

#include <string>

#include "hostel/core/vm/route.hpp"

namespace hostel::detail {

template <class Instruction>
struct Bound final : BoundOperands {
  Instruction instruction{};
};

template <class Returned, bool IsNoexcept, class... Parameters>
struct Signature {};

// Picks the overload of `execute` whose first parameter is the instruction.
template <class I, class R, class C, bool N, class... Ps>
Signature<R, N, Ps...> pick(R (C::*)(const I&, Ps...) noexcept(N));
template <class I, class R, class C, bool N, class... Ps>
Signature<R, N, Ps...> pick(R (C::*)(const I&, Ps...) const noexcept(N));
template <class I, class R, bool N, class... Ps>
Signature<R, N, Ps...> pick(R (*)(const I&, Ps...) noexcept(N));

template <class Component, class Instruction>
auto signature_of() {
  if constexpr (requires { pick<Instruction>(&Component::template execute<Instruction>); }) {
    return decltype(pick<Instruction>(&Component::template execute<Instruction>))();
  } else if constexpr (requires { pick<Instruction>(&Component::execute); }) {
    return decltype(pick<Instruction>(&Component::execute))();
  } else {
    static_assert(never<Instruction>, "this component has no execute(const Instruction&, ...)");
  }
}

template <class Returned>
struct EffectOf : std::type_identity<Returned> {};
template <>
struct EffectOf<void> : std::type_identity<NoEffect> {};
template <class Effect>
struct EffectOf<StepResult<Effect>> : std::type_identity<Effect> {};
template <class Value, class Cause>
struct EffectOf<tl::expected<Value, Cause>> : EffectOf<Value> {};

template <class T>
struct StackOf {
  static constexpr std::size_t size = 0;
  static constexpr bool is_scalar = false;
  static void list(auto&) {}
};
template <template <class...> class Stack, class... Ts>
requires(is_a<Stack<Ts...>, PopFromStack> ||
         is_a<Stack<Ts...>, PushToStack>) struct StackOf<Stack<Ts...>> {
  static constexpr std::size_t size = sizeof...(Ts);
  static constexpr bool is_scalar = (Scalar<Ts> && ...);

  static void list([[maybe_unused]] std::vector<Input>& inputs) {
    (inputs.push_back(StackValue<Ts>::input), ...);
  }
  static void list([[maybe_unused]] std::vector<Type>& types) {
    (types.push_back(scalar_type<Ts>), ...);
  }
  static Stack<Ts...> pop(Context& context) {
    static_assert(size <= Context::max_arity, "an instruction pops at most 8 values");
    static_assert((noexcept(StackValue<Ts>::pop(0, context)) && ...) ||
                      !(std::same_as<Ts, heap::Owned> || ...),
                  "a conversion that faults would leak the heap::Owned beside it");
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return Stack<Ts...>{StackValue<Ts>::pop(context.io[Index], context)...};
    }
    (std::index_sequence_for<Ts...>());
  }
  static Stack<Ts...> from([[maybe_unused]] std::array<Word, 2> words) noexcept {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return Stack<Ts...>{from_bits<Ts>(words[Index])...};
    }
    (std::index_sequence_for<Ts...>());
  }
};

template <class Instruction, class Listed>
struct Binder;

template <class Instruction, template <Name, auto> class... Hows, Name... Names, auto... Members>
struct Binder<Instruction, Operands<Hows<Names, Members>...>> {
  static void describe(InstructionInfo& info) {
    info.operands = {describe_one<MemberType<Members>>(
        Names.view(), std::same_as<Hows<Names, Members>, Named<Names, Members>>)...};
    info.bind = [](std::span<const Literal> literals) -> std::unique_ptr<const BoundOperands> {
      auto bound = std::make_unique<Bound<Instruction>>();
      std::size_t next = 0;
      (assign(bound->instruction.*Members, literals[next++]), ...);
      return bound;
    };
  }

 private:
  template <class T>
  static OperandInfo describe_one(std::string_view name, bool is_named) {
    static_assert(Scalar<T> || std::same_as<T, std::string>,
                  "an operand is a 32- or 64-bit number, a bool or a std::string");
    return {name, Scalar<T> ? OperandKind::literal : OperandKind::text, scalar_type<T>, is_named};
  }
  static void assign(std::string& member, const Literal& literal) { member = literal.text; }
  template <Scalar T>
  static void assign(T& member, const Literal& literal) {
    member = from_bits<T>(literal.bits);
  }
};

/// A component with `static constexpr bool is_quick = true` promises that its instructions take
/// nanoseconds or pay through `Context::charge`, which saves reading the clock after each.
template <class Component>
concept Quick = Component::is_quick;

// `Place::of(context)` is the component, and `Routed` the instruction's `Router`.
template <class Component, class Instruction, class Place, class Routed,
          class = decltype(signature_of<Component, Instruction>())>
struct Step;

template <class Component, class Instruction, class Place, class Routed, class Returned,
          bool IsNoexcept, class... Parameters>
struct Step<Component, Instruction, Place, Routed, Signature<Returned, IsNoexcept, Parameters...>> {
  using Effect = typename EffectOf<Returned>::type;

  static InstructionInfo describe() {
    static_assert((0 + ... + int{is_a<std::remove_cvref_t<Parameters>, PopFromStack>}) < 2,
                  "an execute takes one PopFromStack");
    InstructionInfo info;
    info.mnemonic = Instruction::mnemonic;
    if constexpr (requires { Instruction::summary; }) info.summary = Instruction::summary;
    if constexpr (requires { Instruction::intrinsic; }) info.intrinsic = Instruction::intrinsic;
    if constexpr (requires { Instruction::suffix; }) {
      info.type = Instruction::suffix;
      info.mnemonic.append("_").append(name_of(info.type));
    }
    if constexpr (requires { typename Instruction::Operands; }) {
      Binder<Instruction, typename Instruction::Operands>::describe(info);
    }
    (StackOf<std::remove_cvref_t<Parameters>>::list(info.pops), ...);
    StackOf<Effect>::list(info.pushes);
    info.step = &step;
    if constexpr (is_pure) info.pure = &pure;
    return info;
  }

 private:
  static constexpr bool is_pure =
      IsNoexcept && Quick<Component> && std::is_void_v<typename Place::Composite> &&
      std::is_empty_v<Instruction> && sizeof...(Parameters) == 1 &&
      ((StackOf<Parameters>::is_scalar && StackOf<Parameters>::size <= 2) && ...) &&
      StackOf<Returned>::is_scalar && StackOf<Returned>::size == 1;

  static Word pure(Word left, Word right) noexcept {
    return to_bits(std::get<0>(
        Component::execute(Instruction(), StackOf<Parameters>::from({left, right})...)));
  }

  static Status step(Context& context, const BoundOperands* operands) noexcept {
    if constexpr (is_pure) {
      context.io[0] =
          pure(context.io[0], (StackOf<Parameters>::size + ...) == 2 ? context.io[1] : 0);
      return Status::done;
    } else {
      try {
        if constexpr (std::is_empty_v<Instruction>) {
          return run(context, Instruction());
        } else {
          return run(context, static_cast<const Bound<Instruction>*>(operands)->instruction);
        }
      } catch (...) {
        return context.fail_with_current_exception();
      }
    }
  }

  static Status run(Context& context, const Instruction& instruction) {
    if constexpr (!Quick<Component>) context.enter_host_code();
    const auto execute = [&] {
      return Place::of(context).execute(instruction,
                                        argument<std::remove_cvref_t<Parameters>>(context)...);
    };
    if constexpr (std::is_void_v<Returned>) {
      execute();
      return finish(context, NoEffect());
    } else {
      return finish(context, execute());
    }
  }

  template <class Message>
  static decltype(auto) argument(Context& context) {
    if constexpr (std::same_as<Message, Context>) {
      return (context);
    } else if constexpr (is_a<Message, PopFromStack>) {
      return StackOf<Message>::pop(context);
    } else if constexpr (is_a<Message, Parker>) {
      static_assert(std::same_as<Message, Parker<Effect>>, "a Parker is for execute's own effect");
      return Message(&Routed::template deliver<Effect>, context.parking, *context.around.overseer);
    } else {
      return Routed::template supply<Message>(context);
    }
  }

  template <class Value, class Cause>
  static Status finish(Context& context, tl::expected<Value, Cause>&& result) {
    if (!result) return context.fail(to_error(std::move(result.error())));
    if constexpr (std::is_void_v<Value>) {
      return finish(context, NoEffect());
    } else {
      return finish(context, std::move(*result));
    }
  }

  static Status finish(Context& context, Effect&& effect) {
    if constexpr (!Quick<Component>) context.leave_host_code();
    Routed::deliver(context, std::move(effect));
    if constexpr (!is_a<Effect, PushToStack>) context.account.meter.settle();
    return Status::done;
  }

  static Status finish(Context& context, StepResult<Effect>&& result) {
    const bool parks = result.execution == Execution::parked;
    if (parks && !context.parking) {
      raise_fault(errors::component, "an instruction parked without calling Parker::park");
    }
    if (StackOf<Effect>::size > 0 && result.effects.size() != (parks ? 0U : 1U)) {
      raise_fault(errors::component, "an instruction that pushes must have exactly one effect");
    }
    if constexpr (!Quick<Component>) context.leave_host_code();
    result.effects.drain([&](Effect&& effect) { Routed::deliver(context, std::move(effect)); });
    if (parks) return Status::parked;
    context.parking = nullptr;
    if constexpr (StackOf<Effect>::size == 0) context.account.meter.settle();
    return Status::done;
  }
};

/// The place of a component that has no state.
template <class Component>
struct Nowhere {
  using Composite = void;
  static Component of(Context&) { return {}; }
};

template <class Component, class Instruction>
InstructionInfo describe_stateless() {
  using Place = Nowhere<Component>;
  return Step<Component, Instruction, Place, Router<Place, Route<Instruction>>>::describe();
}

}  // namespace hostel::detail
