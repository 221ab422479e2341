#pragma once

#include "hostel/core/heap/scalars.hpp"

namespace hostel::heap {

/// Frees `root` and each node beneath it for which `drop` says that the last reference went.
/// Returns the words freed. Dead nodes wait in a list through their own `size`, so any depth is
/// safe.
template <class Drop>
std::int64_t destroy_tree(Node& root, Drop drop) noexcept {
  std::int64_t freed = 0;
  Node* waiting = nullptr;
  for (Node* node = &root;;) {
    for (const Word word : node->terms()) {
      if (!is_node(word) || !drop(node_of(word))) continue;
      node_of(word).size = std::bit_cast<Word>(waiting);
      waiting = &node_of(word);
    }
    if (node->kind == Kind::actor) intrusive_ptr_release(&addressee_of(from_node(*node)));
    const std::int64_t words = words_of(*node);
    freed += words;
    free_block(node, words);
    if (waiting == nullptr) return freed;
    node = waiting;
    waiting = std::bit_cast<Node*>(node->size);
  }
}

}  // namespace hostel::heap
