#pragma once

// The form that both engines run: operations on the slots of a frame, with no operand stack. They
// agree on reductions and on memory because every charge and every frame's size is decided here.
//
// A frame is [return address][results after the first][parameters][locals and temporaries], and a
// callee's frame follows its caller's. A slot holds either terms or scalars for the whole function,
// and a term slot that owns no reference holds a word that is not a node. So a fault at any
// operation is unwound by releasing every term slot of every frame.

#include <span>
#include <vector>

#include "text/listing.hpp"

namespace hostel::sst {

enum class SlotKind : std::uint8_t {
  reserved,
  integer,  ///< Any scalar, or a term that something else keeps alive.
  floating,
  term_local,
  term_temporary,
};

constexpr bool holds_terms(SlotKind kind) { return kind >= SlotKind::term_local; }

enum class Use : std::uint8_t {
  bits,     ///< In or out: the word, with no references counted.
  borrow,   ///< In: a term, released after the operation if this is its last use.
  own,      ///< In: a reference, moved out of its slot on its last use and otherwise made anew.
  fresh,    ///< Out: a reference, into a slot that has none.
  replace,  ///< Out: a reference, after which the slot's old one is released.
};

struct Arg {
  static Arg constant(Word word) { return {word, true}; }
  static Arg in_slot(std::uint32_t slot, Use use = Use::bits, bool is_last = false) {
    return {slot, false, use, is_last};
  }
  std::uint32_t slot() const { return static_cast<std::uint32_t>(value); }
  bool is_slot(std::uint32_t which) const { return !is_constant && value == which; }

  Word value = 0;
  bool is_constant = false;
  Use use = Use::bits;
  bool is_last = false;
};

enum class OpCode : std::uint8_t {
  label,          ///< Is label `target`.
  jump,           ///< To label `target`.
  branch,         ///< To label `target` if the pure test `info` gives `when`.
  charge,         ///< Pays `target` reductions, and may suspend.
  move,           ///< One input to one output.
  drop,           ///< Borrows its input and does nothing with it.
  step,           ///< Runs `info`.
  new_node,       ///< A list or map, by the Kind in `target`, of its inputs.
  call,           ///< Of routine `target`.
  call_indirect,  ///< Of the routine that its last input numbers, whose signature is `target`.
  ret,   ///< The bits of `target` are those of its first 32 term locals that are then empty.
  halt,  ///< With the results that `Unit::halts` lists for its site.
};

struct Op {
  bool ends_path() const { return code == OpCode::jump || code >= OpCode::ret; }
  bool jumps() const { return code == OpCode::jump || code == OpCode::branch; }
  bool calls() const { return code == OpCode::call || code == OpCode::call_indirect; }

  OpCode code;
  bool when = true;
  std::uint32_t target = 0;
  std::uint32_t site = 0;
  std::uint32_t first_arg = 0;
  std::uint32_t inputs = 0;
  std::uint32_t outputs = 0;
  const InstructionInfo* info = nullptr;
  const BoundOperands* bound = nullptr;
  std::uint32_t live = 0;  ///< Which of `Routine::hot` are needed after it.
};

inline constexpr std::size_t hot_integers = 9;
inline constexpr std::size_t hot_floats = 14;

struct Routine {
  std::span<Arg> inputs(const Op& op) { return std::span(args).subspan(op.first_arg, op.inputs); }
  std::span<Arg> outputs(const Op& op) {
    return std::span(args).subspan(op.first_arg + op.inputs, op.outputs);
  }
  std::span<const Arg> inputs(const Op& op) const {
    return std::span(args).subspan(op.first_arg, op.inputs);
  }
  std::span<const Arg> outputs(const Op& op) const {
    return std::span(args).subspan(op.first_arg + op.inputs, op.outputs);
  }

  Op& emit(Op op, std::span<const Arg> in = {}, std::span<const Arg> out = {}) {
    op.first_arg = static_cast<std::uint32_t>(args.size());
    op.inputs = static_cast<std::uint32_t>(in.size());
    op.outputs = static_cast<std::uint32_t>(out.size());
    args.insert(args.end(), in.begin(), in.end());
    args.insert(args.end(), out.begin(), out.end());
    return ops.emplace_back(op);
  }
  std::uint32_t add_slot(SlotKind kind) {
    slots.push_back(kind);
    return static_cast<std::uint32_t>(slots.size() - 1);
  }

  std::vector<Op> ops;
  std::vector<Arg> args;
  std::vector<SlotKind> slots;
  std::vector<std::uint32_t> hot;  ///< The scalar slots worth a register, the busiest first.
  std::uint32_t labels = 0;
};

/// The slot of a function's first parameter, which its signature alone decides.
constexpr std::uint32_t first_parameter(std::size_t results) {
  return results > 1 ? static_cast<std::uint32_t>(results) : 1;
}

/// A place in the source, as it was compiled into one routine.
struct Site {
  std::uint32_t routine = 0;
  std::uint32_t function = 0;  ///< Another than `routine` where that was inlined.
  std::uint32_t at = 0;
  std::uint32_t caller = none;  ///< The site of the inlined call.
};

struct Frame {
  std::uint32_t size = 0;
  /// With the largest frame that it may call. A function checks this on entry, so its callees can
  /// be given their arguments, and be unwound, before they check for theirs.
  std::uint32_t reach = 0;
  std::uint32_t first_parameter = 0;
  std::uint32_t parameters = 0;
  std::uint32_t entry_site = 0;
  // In `Unit::term_slots`: the parameters, then the other locals, then the temporaries.
  std::uint32_t first_term = 0;
  std::uint32_t term_parameters = 0;
  std::uint32_t term_locals = 0;
  std::uint32_t terms = 0;
};

struct TypedSlot {
  Type type;
  std::uint32_t slot;
};

/// What it takes to start, unwind and trace a module's code on either engine.
struct Unit {
  std::span<const std::uint32_t> terms_of(const Frame& frame) const {
    return std::span(term_slots).subspan(frame.first_term, frame.terms);
  }

  std::vector<Frame> frames;
  std::vector<std::uint32_t> term_slots;
  std::vector<Site> sites;
  std::map<std::uint32_t, std::vector<TypedSlot>> halts;  ///< By site.
  std::unique_ptr<const BoundOperands> listing_operands;
  std::unique_ptr<const BoundOperands> tracer_operands;  ///< Null unless tracing.
};

}  // namespace hostel::sst
