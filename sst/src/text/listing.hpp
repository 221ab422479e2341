#pragma once

// One section as the reader found it and the verifier typed it. Everything is in flat tables, and
// a place in the source is a byte offset.

#include <algorithm>
#include <map>
#include <span>

#include "hostel/sst/module.hpp"

namespace hostel::sst {

inline constexpr std::uint32_t none = ~std::uint32_t{0};
inline constexpr std::uint32_t max_locals = 65'536;

/// An operand is one word: a literal's bits, an address, a `Type`, or an index into `strings`,
/// `function_table`, `functions`, `signatures`, `shapes`, or the function's own locals.
struct Instruction {
  const InstructionInfo* info = nullptr;  ///< Null if the mnemonic is unknown.
  const BoundOperands* bound = nullptr;
  std::uint32_t at = 0;
  std::uint32_t first_operand = 0;
  std::uint32_t stack = none;  ///< The types on entry, or `none` where no path leads.
  bool is_target = false;
};

/// Only the locals that a function mentions exist. Its parameters come first.
struct Local {
  std::string name;             ///< Empty if it is only ever numbered.
  std::uint32_t number = none;  ///< Its index in the full form.
  Type type = Type::any;
};

struct Label {
  std::string name;
  std::uint32_t address = 0;
  std::uint32_t at = 0;
};

struct Function {
  std::string name;
  std::uint32_t signature = 0;
  std::uint32_t begin = 0, end = 0;  ///< Addresses.
  std::uint32_t first_local = 0, local_count = 0;
  std::uint32_t at = 0, end_at = 0;  ///< Of `fn` and of the closing brace.
  bool is_whole = true;              ///< False if the reader found a problem in it.
};

/// A node of a template or a pattern. A list's or a map's children follow it, each with its own.
struct Shape {
  enum class Form : std::uint8_t { constant, anything, local, pinned, list, map };

  Form form = Form::constant;
  bool is_open = false;      ///< A list that ends in `..`.
  std::optional<Kind> kind;  ///< After a colon.
  std::uint32_t at = 0;
  std::uint32_t index = 0;  ///< The local, or the number of children.
  std::uint32_t size = 1;   ///< The nodes from here to the next sibling.
  Term constant;
  Term key;  ///< In a map.
};

/// The type of the local that a pattern's `$local:kind` binds.
constexpr Type type_bound_by(std::optional<Kind> kind) {
  if (kind == Kind::integer) return Type::i64;
  if (kind == Kind::floating) return Type::f64;
  return kind == Kind::boolean ? Type::boolean : Type::term;
}

/// A stack of types. Equal stacks are one entry, and entry 0 is the empty stack.
struct StackEntry {
  std::uint32_t below = 0;
  std::uint32_t depth = 0;
  std::uint32_t top = 0;  ///< A `Type`, once inference is over.
};

struct Listing {
  Word operand(const Instruction& instruction, std::size_t index) const {
    return operands[instruction.first_operand + index];
  }
  std::uint32_t index(const Instruction& instruction, std::size_t which = 0) const {
    return static_cast<std::uint32_t>(operand(instruction, which));
  }
  std::span<const Shape> shape(std::uint32_t root) const {
    return std::span(shapes).subspan(root, shapes[root].size);
  }
  std::uint32_t line_of(std::uint32_t at) const {
    return static_cast<std::uint32_t>(std::upper_bound(line_starts.begin(), line_starts.end(), at) -
                                      line_starts.begin());
  }

  Machine machine;
  std::vector<std::uint32_t> line_starts;

  std::vector<Function> functions;
  // Ordered maps here and in the reader: a file's author chooses the keys, and could aim at a hash.
  std::map<std::string, std::uint32_t, std::less<>> function_names;
  std::vector<std::uint32_t> function_table;  ///< What a `fn` indexes: the metadata's order.
  std::optional<std::uint32_t> entry;
  std::vector<Signature> signatures;
  std::vector<Instruction> code;
  std::vector<Word> operands;
  std::vector<std::unique_ptr<const BoundOperands>> bound;
  std::vector<Local> locals;
  std::vector<Label> labels;
  std::vector<Shape> shapes;
  std::vector<Term> strings;
  std::vector<StackEntry> stacks;

  bool has_metadata = false;
  std::vector<Import> imports;
  std::vector<std::string> declarations;
  std::string global;
  std::vector<std::string> sections;
};

}  // namespace hostel::sst
