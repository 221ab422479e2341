#pragma once

// Instructions that no program can spell. The lowering picks them, by the types that the verifier
// found, to carry out `convert`, `box`, `unbox`, `make`, `match` and `call_indirect`.

#include <array>
#include <memory>

#include "hostel/core/term.hpp"
#include "hostel/sst/code.hpp"

namespace hostel::sst {

struct Variants {
  static constexpr std::size_t convertible = static_cast<std::size_t>(Type::boolean) + 1;

  const InstructionInfo& convert(Type from, Type to) const;
  /// For `i64`, `u64`, `f64` and `bool`.
  const InstructionInfo& box(Type type) const;
  const InstructionInfo& unbox(Type type) const;

  std::vector<InstructionInfo> converts, boxes, unboxes;
  /// A float's bits, with every NaN the same: engines may differ in the NaN that they compute.
  InstructionInfo f32_to_word, f64_to_word;
  /// `get` and `put` with an `i64` key that needs no box.
  InstructionInfo get_at, put_at;

  // The parts of `match`. They take terms as raw words, which the subject keeps alive.
  InstructionInfo has_kind;      ///< term, Kind → bool. `floating` also passes ints.
  InstructionInfo is_list_of;    ///< term, length → bool
  InstructionInfo is_list_from;  ///< term, least length → bool
  InstructionInfo leaf_item;     ///< list of one node, index → term
  InstructionInfo item;          ///< list, index → term
  InstructionInfo value;         ///< map, key → term or `heap::absent`
  InstructionInfo same;          ///< term, term → bool

  /// A raw word of the module's own constant → a copy in the guest's heap.
  InstructionInfo copy_constant;
  /// These two take `bind_listing`.
  InstructionInfo box_string;        ///< str → term
  InstructionInfo resolve_function;  ///< fn, signature → the function's place in the text
  /// Takes `bind_tracer`.
  InstructionInfo trace;  ///< function, address →

  // Standard instructions that the lowering uses in the same way.
  const InstructionInfo *ne, *eq, *push, *put, *heap_reserve, *heap_push;
};

const Variants& variants();

std::unique_ptr<const BoundOperands> bind_listing(const Listing& listing);
std::unique_ptr<const BoundOperands> bind_tracer(const Listing& listing, Tracer tracer);

}  // namespace hostel::sst
