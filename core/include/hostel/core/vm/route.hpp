#pragma once

// Where an instruction's messages come from and where its effects go.

#include "hostel/core/vm/component.hpp"
#include "hostel/core/vm/stack_value.hpp"

namespace hostel {

/// The route of one instruction, as an option of its `Device`. The stack needs none.
template <class Instruction, class... Stops>
struct Route {};

/// Stops of a route. The first three name a component of the composite.
template <auto Member>
struct SuppliedBy {};
template <auto Member>
struct ObservedBy {};
template <auto Member>
struct AbsorbedBy {};
template <auto Method>
struct HandledBy {};

namespace detail {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Ts>
inline constexpr bool is_a<Template<Ts...>, Template> = true;

template <class...>
inline constexpr bool never = false;

template <class Pointer>
struct MemberOf;
template <class Class, class T>
struct MemberOf<T Class::*> {
  using type = T;
};
template <auto Member>
using MemberType = typename MemberOf<decltype(Member)>::type;

template <class Cause>
Error to_error(Cause&& cause) {
  if constexpr (std::same_as<std::remove_cvref_t<Cause>, Error>) {
    return std::forward<Cause>(cause);
  } else {
    return Error(errors::component, "a component of the machine faulted", to_term(cause));
  }
}

template <class Call>
void call_and_raise(Call call) {
  if constexpr (is_a<decltype(call()), tl::expected>) {
    if (auto result = call(); !result) throw Fault{to_error(std::move(result.error()))};
  } else {
    call();
  }
}

template <class Message, class Stop>
inline constexpr bool supplies = false;
template <class Message, auto Member>
inline constexpr bool supplies<Message, SuppliedBy<Member>> = Supply<MemberType<Member>, Message>;

template <class Stop>
inline constexpr int owners = 0;
template <auto Member>
inline constexpr int owners<AbsorbedBy<Member>> = 1;
template <auto Method>
inline constexpr int owners<HandledBy<Method>> = 1;

// The compiler names each mistake's instruction and type as this template's arguments.
template <class Instruction, class Message, int Suppliers>
struct RouteOfMessage {
  static_assert(Suppliers > 0, "missing route: no SuppliedBy<...> supplies this message");
  static_assert(Suppliers < 2, "two components supply this message: keep one SuppliedBy<...>");
  static constexpr bool is_sound = Suppliers == 1;
};
template <class Instruction, class Effect, int Owners>
struct RouteOfEffect {
  static_assert(Owners > 0, "missing route: no AbsorbedBy<...> or HandledBy<...> owns this effect");
  static_assert(Owners < 2, "this effect has two owners: make one of them an ObservedBy<...>");
  static constexpr bool is_sound = Owners == 1;
};

inline Word take_word(Word word) noexcept { return word; }
inline Word take_word(heap::Owned& term) noexcept { return term.take(); }

// Limits are checked while the values still own their terms, so a fault frees them.
template <class... Ts>
void push(Context& context, PushToStack<Ts...>&& effect) {
  static_assert(sizeof...(Ts) <= Context::max_arity, "an instruction pushes at most 8 values");
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    [[maybe_unused]] std::tuple<decltype(StackValue<Ts>::push(std::declval<Ts>(), context))...>
        held{StackValue<Ts>::push(std::move(std::get<Index>(effect)), context)...};
    context.account.heap.check();
    context.account.meter.settle();
    ((context.io[Index] = take_word(std::get<Index>(held))), ...);
  }
  (std::index_sequence_for<Ts...>());
}

// `Path::of(context)` is the composite that holds the route.
template <class Path, class Chosen>
struct Router;

template <class Path, class Instruction, class... Stops>
struct Router<Path, Route<Instruction, Stops...>> {
  template <class Message>
  static Message supply(Context& context) {
    std::optional<Message> message;
    if constexpr (RouteOfMessage<Instruction, Message,
                                 (0 + ... + int{supplies<Message, Stops>})>::is_sound) {
      (ask(Stops(), context, message), ...);
    }
    return std::move(*message);
  }

  template <class Effect>
  static void deliver(Context& context, Effect&& effect) {
    constexpr int stack = is_a<Effect, PushToStack> ? 1 : 0;
    if constexpr (RouteOfEffect<Instruction, Effect, (stack + ... + owners<Stops>)>::is_sound) {
      (show(Stops(), context, effect), ...);
      (hand(Stops(), context, effect), ...);
      if constexpr (stack == 1) push(context, std::forward<Effect>(effect));
    }
  }

 private:
  static void ask(auto, Context&, auto&) {}
  template <auto Member, class Message>
  requires supplies<Message, SuppliedBy<Member>>
  static void ask(SuppliedBy<Member>, Context& context, std::optional<Message>& message) {
    message.emplace((Path::of(context).*Member).supply(Want<Message>()));
  }

  static void show(auto, Context&, auto&) {}
  template <auto Member, class Effect>
  static void show(ObservedBy<Member>, Context& context, Effect& effect) {
    static_assert(Observe<MemberType<Member>, Effect>, "this component cannot observe this effect");
    (Path::of(context).*Member).observe(std::as_const(effect));
  }

  static void hand(auto, Context&, auto&) {}
  template <auto Member, class Effect>
  static void hand(AbsorbedBy<Member>, Context& context, Effect& effect) {
    static_assert(Absorb<MemberType<Member>, Effect>, "this component cannot absorb this effect");
    call_and_raise([&] { return (Path::of(context).*Member).absorb(std::move(effect)); });
  }
  template <auto Method, class Effect>
  static void hand(HandledBy<Method>, Context& context, Effect& effect) {
    static_assert(Handle<decltype(Method), decltype(Path::of(context)), Effect>,
                  "this member function cannot handle this effect");
    call_and_raise([&] { return (Path::of(context).*Method)(std::move(effect)); });
  }
};

}  // namespace detail
}  // namespace hostel
