#pragma once

// A list is a tree of `fanout` slots a node, full except along its right edge, so an index's digits
// are its path. An update copies the nodes on that path that are shared and changes the rest in
// place. A fault in any of these leaves the list whole, and the item with its owner.

#include "hostel/core/heap/heap.hpp"

namespace hostel::heap {

/// An empty list with room for the first of `expected` items.
inline Word make_list(Heap& heap, std::uint64_t expected = 0) {
  const auto capacity = static_cast<unsigned>(expected < fanout ? expected : fanout);
  return from_node(heap.allocate(Kind::list, capacity));
}

constexpr unsigned digit(std::uint64_t index, unsigned level) {
  return (index >> (fanout_bits * level)) % fanout;
}

/// `index` must be in range.
inline const Word& list_at(Word list, std::uint64_t index) {
  Node* node = &node_of(list);
  while (node->level > 0) node = &node_of(node->slots()[digit(index, node->level)]);
  return node->slots()[digit(index, 0)];
}

/// `index` must be in range.
void list_put(Word& list, std::uint64_t index, Owned&& item, Account& account);
void list_push(Word& list, Owned&& item, Account& account);
/// The list must not be empty.
Owned list_pop(Word& list, Account& account);

}  // namespace hostel::heap
