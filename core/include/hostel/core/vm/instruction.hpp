#pragma once

// What the reader, the verifier, the printer and both engines know of an instruction. It is all
// derived from the instruction's struct and its component's `execute`.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hostel/core/heap/word.hpp"
#include "hostel/core/vm/type.hpp"

namespace hostel {

struct Context;

/// Names the standard instructions that the engines treat specially. Zero is none.
enum class Intrinsic : std::uint8_t;

enum class OperandKind : std::uint8_t {
  literal,  ///< A number or bool of the operand's type.
  text,
  // The rest belong to the standard devices.
  string_constant,
  function_constant,
  local,
  branch_target,
  call_target,
  signature,
  type,
  template_,
  pattern,
};

struct OperandInfo {
  std::string_view name;
  OperandKind kind = OperandKind::literal;
  Type type = Type::u32;
  bool is_named = false;
};

/// An operand as it was read.
struct Literal {
  Word bits = 0;
  std::string_view text;
};

/// An instruction's struct, filled from its operands.
struct BoundOperands {
  virtual ~BoundOperands() = default;
};

enum class Passing : std::uint8_t {
  bits,       ///< A scalar.
  borrowed,   ///< A term that the engine keeps.
  owned,      ///< A term whose reference goes to the instruction.
  arguments,  ///< As many terms as the last operand says, borrowed as one list.
};

struct Input {
  Type type;
  Passing passing;
};

enum class Status : std::uint32_t { done, parked, faulted, suspended, halted };

/// Runs one instruction, whose inputs and then outputs are in `Context::io`.
using StepFunction = Status (*)(Context&, const BoundOperands*) noexcept;
/// The same for an instruction that only maps one or two scalars to another.
using PureFunction = Word (*)(Word, Word) noexcept;
using BindFunction = std::unique_ptr<const BoundOperands> (*)(std::span<const Literal>);

struct InstructionInfo {
  std::string mnemonic;
  std::string_view summary;
  std::vector<OperandInfo> operands;
  std::vector<Input> pops;  ///< The deepest first.
  std::vector<Type> pushes;
  Intrinsic intrinsic{};
  Type type = Type::any;        ///< The `T` of a mnemonic like `add_T`.
  StepFunction step = nullptr;  ///< Null for control instructions, which the engines carry out.
  PureFunction pure = nullptr;
  BindFunction bind = nullptr;  ///< Null if there are no operands.
};

struct DeviceInfo {
  std::vector<std::string> names;  ///< Its name, then its aliases. Nested ones are `outer::inner`.
  std::uint8_t code = 0;
  std::string_view dialect;
  std::vector<InstructionInfo> instructions;
};

}  // namespace hostel
