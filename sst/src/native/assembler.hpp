#pragma once

#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

#include <cstdint>
#include <span>
#include <vector>

namespace hostel::sst::native {

/// x86's condition codes. Flipping the low bit negates one.
enum class Condition : std::uint8_t {
  overflow = 0x0,
  below = 0x2,
  above_or_equal = 0x3,
  equal = 0x4,
  not_equal = 0x5,
  below_or_equal = 0x6,
  above = 0x7,
  negative = 0x8,
  not_negative = 0x9,
  less = 0xC,
  greater_or_equal = 0xD,
  less_or_equal = 0xE,
  greater = 0xF,
};

constexpr Condition operator!(Condition condition) {
  return static_cast<Condition>(static_cast<int>(condition) ^ 1);
}

enum class Label : std::uint32_t {};

// Xbyak writes into ordinary memory, which is never executable.
class PlainMemory : public Xbyak::Allocator {
 public:
  bool useProtect() const override { return false; }
};

/// Xbyak, emitting code that runs at any address. Its labels are numbers: Xbyak's own are objects
/// that register themselves in hash tables, which would be most of the time to compile.
class Assembler : private PlainMemory, public Xbyak::CodeGenerator {
 public:
  Assembler() : Xbyak::CodeGenerator(4096, Xbyak::AutoGrow, this) {}

  std::uint32_t here() const { return static_cast<std::uint32_t>(getSize()); }
  /// The first of `count` consecutive labels.
  Label new_labels(std::uint32_t count = 1);
  void bind(Label label) { places_[static_cast<std::size_t>(label)] = here(); }
  std::uint32_t place_of(Label label) const { return places_[static_cast<std::size_t>(label)]; }

  void jump(Label label);
  void jump_if(Condition condition, Label label);
  void call_label(Label label);
  /// `lea rcx, [label]`
  void load_address_in_rcx(Label label);
  /// Four bytes: the label's distance from their end.
  void distance_to(Label label);
  /// `setcc al`
  void set_al(Condition condition);

  /// Jumps over the at most 127 bytes that are emitted before `land`.
  [[nodiscard]] std::uint32_t skip_if(Condition condition);
  void land(std::uint32_t skip);
  /// Jumps at most 128 bytes back.
  void loop_if(Condition condition, std::uint32_t place);

  /// Resolves every label.
  std::span<const std::uint8_t> finish();

 private:
  struct Fixup {
    std::uint32_t end;
    Label label;
  };

  std::vector<std::uint32_t> places_;
  std::vector<Fixup> fixups_;
};

}  // namespace hostel::sst::native
