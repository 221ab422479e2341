#pragma once

// A composite is a struct whose members are components, with a list that makes devices of them:
//
//   struct FirstMachine {
//     Calculator calculator;
//     using Devices = hostel::Devices<hostel::Device<"calculator", 1, &FirstMachine::calculator>>;
//   };
//
// Its instructions are spelled `device::dialect::mnemonic`. Every actor gets a composite of its
// own, default-constructed, unless no member has state.

#include <algorithm>
#include <array>
#include <iterator>

#include "hostel/core/vm/step.hpp"

namespace hostel {

template <class... Each>
struct Devices {};

/// A member of the composite under a name, and a code that is unique in that composite. The member
/// is a component, or another composite whose devices are then `name::device`. The options are
/// `Alias` and `Route`.
template <Name Called, std::uint8_t Code, auto Member, class... Options>
struct Device {
  static constexpr auto name = Called;
  static constexpr std::uint8_t code = Code;
};

/// Another name for a device.
template <Name Called>
struct Alias {};

template <class T>
concept Composite = requires {
  typename T::Devices;
};

/// The state of a composite that an actor owns or a run borrows.
template <class Root>
struct StateOf : MachineState {
  explicit StateOf(Root& given) : composite(&given) {}
  Root* composite;
};

namespace detail {

template <class Root>
struct AtRoot {
  static Root& of(Context& context) {
    return *static_cast<StateOf<Root>*>(context.around.machine)->composite;
  }
};

template <class Path, auto Member>
struct AtMember {
  using Composite = Path;
  static auto& of(Context& context) { return Path::of(context).*Member; }
};

// The route of a composite without state, which therefore has no object anywhere.
template <class Root>
struct AtStatelessRoot {
  static Root& of(Context&) {
    static thread_local Root root;
    return root;
  }
};

template <Name First, Name Second, int Code, int OtherCode>
struct DevicePair {
  static_assert(Code != OtherCode, "repeated device code: give each device a code of its own");
  static_assert(First.view() != Second.view(), "repeated device name");
  static constexpr bool is_sound = true;
};

constexpr bool are_distinct(Devices<>) { return true; }
template <class First, class... Rest>
constexpr bool are_distinct(Devices<First, Rest...>) {
  return (DevicePair<First::name, Rest::name, First::code, Rest::code>::is_sound && ...) &&
         are_distinct(Devices<Rest...>());
}

template <class Instruction, class... Options>
struct RouteFor : std::type_identity<Route<Instruction>> {};
template <class Instruction, class Other, class... Options>
struct RouteFor<Instruction, Other, Options...> : RouteFor<Instruction, Options...> {};
template <class Instruction, class... Stops, class... Options>
struct RouteFor<Instruction, Route<Instruction, Stops...>, Options...>
    : std::type_identity<Route<Instruction, Stops...>> {
  static_assert(std::same_as<typename RouteFor<Instruction, Options...>::type, Route<Instruction>>,
                "this instruction has two routes");
};

template <class... Instructions, Name Called>
void add_option(std::vector<std::string>& names, Alias<Called>) {
  names.emplace_back(Called.view());
}
template <class... Instructions, class Instruction, class... Stops>
void add_option(std::vector<std::string>&, Route<Instruction, Stops...>) {
  static_assert((std::same_as<Instruction, Instructions> || ...),
                "this route is for an instruction that the device does not have");
}

/// Puts the devices of a nested composite under each of its names.
void nest(std::vector<DeviceInfo>& devices, const std::vector<std::string>& names);

template <class Path, class... Each>
std::vector<DeviceInfo> describe_devices(Devices<Each...>);

template <class Path, auto Member, class... Options, Name Called, class... Instructions>
DeviceInfo describe_component(DeviceInfo device, Dialect<Called, Instructions...>) {
  device.dialect = Called.view();
  (add_option<Instructions...>(device.names, Options()), ...);
  (device.instructions.push_back(
       Step<MemberType<Member>, Instructions, AtMember<Path, Member>,
            Router<Path, typename RouteFor<Instructions, Options...>::type>>::describe()),
   ...);
  return device;
}

template <class Path, Name Called, std::uint8_t Code, auto Member, class... Options>
void add_device(std::vector<DeviceInfo>& devices, Device<Called, Code, Member, Options...>) {
  using Held = MemberType<Member>;
  DeviceInfo device{{std::string(Called.view())}, Code, {}, {}};
  if constexpr (Composite<Held>) {
    (add_option<>(device.names, Options()), ...);
    auto inner = describe_devices<AtMember<Path, Member>>(typename Held::Devices());
    nest(inner, device.names);
    std::move(inner.begin(), inner.end(), std::back_inserter(devices));
  } else {
    devices.push_back(describe_component<Path, Member, Options...>(std::move(device),
                                                                   typename Held::Instructions()));
  }
}

template <class Path, class... Each>
std::vector<DeviceInfo> describe_devices(Devices<Each...>) {
  static_assert(are_distinct(Devices<Each...>()));
  std::vector<DeviceInfo> devices;
  (add_device<Path>(devices, Each()), ...);
  return devices;
}

template <class Held>
inline constexpr bool has_no_state = std::is_empty_v<Held>;
template <class Root, class Listed>
inline constexpr bool devices_have_no_state = false;
template <Composite Root>
inline constexpr bool has_no_state<Root> = devices_have_no_state<Root, typename Root::Devices>;

template <Name Called, std::uint8_t Code, auto Member, class... Options>
MemberType<Member> held_by(Device<Called, Code, Member, Options...>);

// The size shows that there is no member beside the devices.
template <class Root, class... Each>
inline constexpr bool devices_have_no_state<Root, Devices<Each...>> =
    std::is_empty_v<Root> || ((has_no_state<decltype(held_by(Each()))> && ...) &&
                              sizeof(Root) == (0 + ... + sizeof(held_by(Each()))));

template <class Component, Name Called, class... Instructions>
DeviceInfo describe_stateless_device(std::string name, std::uint8_t code,
                                     Dialect<Called, Instructions...>) {
  DeviceInfo device{{std::move(name)}, code, Called.view(), {}};
  (device.instructions.push_back(describe_stateless<Component, Instructions>()), ...);
  return device;
}

}  // namespace detail

/// The devices of a composite.
template <Composite Root>
std::vector<DeviceInfo> describe_composite() {
  using Path = std::conditional_t<detail::has_no_state<Root>, detail::AtStatelessRoot<Root>,
                                  detail::AtRoot<Root>>;
  return detail::describe_devices<Path>(typename Root::Devices());
}

/// A device for a component that has no state and needs no routes.
template <class Component>
DeviceInfo describe_device(std::string name, std::uint8_t code) {
  return detail::describe_stateless_device<Component>(std::move(name), code,
                                                      typename Component::Instructions());
}

}  // namespace hostel
