#include "hostel/core/heap/heap.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "heap/destroy.hpp"
#include "hostel/core/fault.hpp"
#include "hostel/core/heap/list.hpp"

namespace hostel::heap {

void Heap::destroy(Node& node) noexcept {
  used -= destroy_tree(node, [](Node& child) { return --child.refs == 0; });
}

void Heap::grow(std::uint64_t words) {
  if (used > limit || words > static_cast<std::uint64_t>(limit - used)) {
    raise_fault(errors::heap_words,
                fmt::format("the guest needs more than {} words of memory; keep less or raise "
                            "heap_words",
                            limit));
  }
  const std::int64_t needed = used + static_cast<std::int64_t>(words);
  room = std::min(limit, overseer->reserve_heap(needed));
  if (room < needed) {
    raise_fault(errors::scope_heap_words,
                "the guest's scope has no memory left; raise the scope's heap_words");
  }
}

Node& clone(Word& word, unsigned capacity, Account& account) {
  Node& old = node_of(word);
  // A node that has to grow doubles, so that a run of pushes takes amortized time.
  if (capacity > old.count) capacity = std::max(4U, std::bit_ceil(capacity));
  Node& copy = account.heap.allocate(old.kind, std::max<unsigned>(capacity, old.count), old.level);
  copy.count = old.count;
  copy.size = old.size;
  if (old.refs == 1) {
    std::copy_n(old.slots(), old.count, copy.slots());
    account.heap.discard(old);
  } else {
    std::transform(old.slots(), old.slots() + old.count, copy.slots(), retain);
    --old.refs;
    account.meter.debit(copy.count);
  }
  word = from_node(copy);
  return copy;
}

bool Cursor::next_leaf() {
  if (next_ >= root_->size) return false;
  Node* node = root_;
  std::uint64_t skip = next_;
  if (node->kind == Kind::list) {
    while (node->level > 0) node = &node_of(node->slots()[digit(next_, node->level)]);
    skip = digit(next_, 0);
  }
  while (node->level > 0) {
    const Word* child = node->slots() + 1;
    for (; skip >= node_of(*child).size; child += 2) skip -= node_of(*child).size;
    node = &node_of(*child);
  }
  at_ = node->slots() + (node->kind == Kind::map ? 2 * skip : skip);
  end_ = node->slots() + node->count;
  next_ += node->size - skip;
  return true;
}

}  // namespace hostel::heap
