#pragma once

#include "lower/builder.hpp"

namespace hostel::sst {

/// Emits what builds a template, using the temporaries from `depth` up.
Pending lower_template(Builder& builder, const Shape& shape, std::uint32_t depth);

/// Emits the tests of a pattern, which go to `mismatch` with `subject` still held; then its
/// bindings, and the release of `subject`.
void lower_pattern(Builder& builder, const Shape& pattern, const Pending& subject,
                   std::uint32_t mismatch);

Pending emit_node(Builder& builder, Kind kind, std::span<const Arg> slots, std::uint32_t depth);
Pending emit_push(Builder& builder, const Pending& list, const Pending& item, std::uint32_t depth);

/// A list of `count` terms, where `item(index, depth)` emits each in turn.
template <class Item>
Pending lower_list(Builder& builder, std::uint32_t count, std::uint32_t depth, Item item) {
  std::vector<Arg> first;
  std::uint32_t index = 0;
  for (; index < std::min(count, heap::fanout); ++index) {
    first.push_back(builder.input(item(index, depth + index), Use::own));
  }
  Pending list = emit_node(builder, Kind::list, first, depth);
  for (; index < count; ++index) list = emit_push(builder, list, item(index, depth + 1), depth);
  return list;
}

}  // namespace hostel::sst
