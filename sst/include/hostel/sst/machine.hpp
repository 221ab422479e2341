#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "hostel/core/vm/composite.hpp"

namespace hostel {

/// An instruction set: the five standard devices, and those of a host's composite. Immutable, cheap
/// to copy, and safe to use from any thread.
class Machine {
 public:
  /// Codes from here up belong to the standard devices.
  static constexpr std::uint8_t first_standard_code = 0xFB;

  /// The standard devices alone.
  Machine();

  template <Composite Root>
  static Machine of() {
    check_against_standard(typename Root::Devices());
    static const Machine machine(describe_composite<Root>(), typeid(Root), state_maker<Root>());
    return machine;
  }

  /// One instruction under its full name, `device::dialect::mnemonic`.
  struct Entry {
    std::string name;
    const InstructionInfo* info;
  };
  const std::vector<Entry>& instructions() const;
  /// By full name, alias, bare standard mnemonic or the earlier dotted spelling; otherwise null.
  const Entry* find(std::string_view spelling) const;

  /// The composite's type, or `void`.
  const std::type_info& type() const;
  /// Fresh components for an actor or a run, or null if none has state.
  std::unique_ptr<MachineState> make_state() const;
  bool has_host_devices() const { return type() != typeid(void); }

  bool operator==(const Machine&) const = default;

 private:
  struct Description;
  using StateMaker = std::unique_ptr<MachineState> (*)();

  Machine(std::vector<DeviceInfo> devices, const std::type_info& type, StateMaker maker);

  template <class Root>
  static StateMaker state_maker() {
    static_assert(std::is_default_constructible_v<Root>, "each actor constructs its own composite");
    struct Owning final : StateOf<Root> {
      Owning() : StateOf<Root>(root) {}
      Root root{};
    };
    if (detail::has_no_state<Root>) return nullptr;
    return []() -> std::unique_ptr<MachineState> { return std::make_unique<Owning>(); };
  }

  template <class... Each>
  static constexpr void check_against_standard(Devices<Each...>) {
    constexpr int first = first_standard_code;
    static_assert(detail::are_distinct(
        Devices<Each..., Device<"execution", first, 0>, Device<"cpu", first + 1, 0>,
                Device<"term", first + 2, 0>, Device<"actor", first + 3, 0>,
                Device<"host", first + 4, 0>>()));
  }

  // Machines last as long as the process: there is one for each composite type.
  const Description* description_;
};

}  // namespace hostel
