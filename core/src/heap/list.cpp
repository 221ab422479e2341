#include "hostel/core/heap/list.hpp"

namespace hostel::heap {
namespace {

Word make_parent(Owned&& child, unsigned level, std::uint64_t size, Heap& heap) {
  Node& parent = heap.allocate(Kind::list, level == 0 ? fanout : 4, level);
  parent.slots()[0] = child.take();
  parent.count = 1;
  parent.size = size;
  return from_node(parent);
}

// `word` has room for one more item.
void push_into(Word& word, Owned&& item, Account& account) {
  const Node& old = node_of(word);
  const unsigned place = digit(old.size, old.level);
  Node& node = make_writable(word, place + 1, account);
  if (place < node.count) {
    push_into(node.slots()[place], std::move(item), account);
  } else {
    Owned branch = std::move(item);
    for (unsigned level = 0; level < node.level; ++level) {
      const Word parent = make_parent(std::move(branch), level, 1, account.heap);
      branch = Owned(parent, account.heap);
    }
    node.slots()[node.count++] = branch.take();
  }
  ++node.size;
}

Owned pop_from(Word& word, Account& account) {
  Node& node = make_writable(word, 0, account);
  Word& last = node.slots()[node.count - 1];
  Owned item = node.level == 0 ? Owned(last, account.heap) : pop_from(last, account);
  if (node.level == 0) {
    --node.count;
  } else if (node_of(last).size == 0) {
    account.heap.release(last);
    --node.count;
  }
  --node.size;
  return item;
}

}  // namespace

void list_put(Word& list, std::uint64_t index, Owned&& item, Account& account) {
  Node* node = &make_writable(list, 0, account);
  while (node->level > 0) {
    node = &make_writable(node->slots()[digit(index, node->level)], 0, account);
  }
  account.heap.release(std::exchange(node->slots()[digit(index, 0)], item.take()));
}

void list_grow(Word& list, Owned&& item, Account& account) {
  const Node& root = node_of(list);
  if (root.size == std::uint64_t{fanout} << (fanout_bits * root.level)) {
    Owned child(retain(list), account.heap);
    const Word parent = make_parent(std::move(child), root.level + 1U, root.size, account.heap);
    account.heap.release(std::exchange(list, parent));
  }
  push_into(list, std::move(item), account);
}

Owned list_pop(Word& list, Account& account) {
  Owned item = pop_from(list, account);
  Node& root = node_of(list);
  if (root.level > 0 && root.count == 1) {
    list = root.slots()[0];
    account.heap.discard(root);
  }
  return item;
}

}  // namespace hostel::heap
