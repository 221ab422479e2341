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

/// The last leaf, or null if it or a node above it is shared.
inline Node* own_last_leaf(Word list) noexcept {
  Node* node = &node_of(list);
  while (node->level > 0 && node->refs == 1) node = &node_of(node->terms().back());
  return node->refs == 1 ? node : nullptr;
}

inline void resize_last_path(Word list, std::int64_t change) noexcept {
  for (Node* node = &node_of(list);; node = &node_of(node->terms().back())) {
    node->size += change;
    if (node->level == 0) return;
  }
}

// These two change only the last leaf, and return null where that would not do.

/// Makes the list one null longer, and returns that slot.
inline Word* list_extend(Word list) noexcept {
  Node* leaf = own_last_leaf(list);
  if (leaf == nullptr || leaf->count == leaf->capacity) return nullptr;
  resize_last_path(list, 1);
  return &(leaf->slots()[leaf->count++] = null);
}

/// Makes the list one shorter, and returns the slot whose reference is now the caller's.
inline Word* list_shrink(Word list) noexcept {
  Node* leaf = own_last_leaf(list);
  if (leaf == nullptr || leaf->count < 2) return nullptr;
  resize_last_path(list, -1);
  return leaf->slots() + --leaf->count;
}

void list_grow(Word& list, Owned&& item, Account& account);

inline void list_push(Word& list, Owned&& item, Account& account) {
  Word* slot = list_extend(list);
  if (slot == nullptr) return list_grow(list, std::move(item), account);
  *slot = item.take();
}

/// The list must not be empty.
Owned list_pop(Word& list, Account& account);

}  // namespace hostel::heap
