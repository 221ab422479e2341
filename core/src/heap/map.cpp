#include "hostel/core/heap/map.hpp"

#include <algorithm>

#include <array>

#include "heap/map_search.hpp"
#include "hostel/core/heap/compare.hpp"

namespace hostel::heap {
namespace {

void insert_pair(Node& node, unsigned slot, Word first, Word second) {
  Word* slots = node.slots();
  std::copy_backward(slots + slot, slots + node.count, slots + node.count + 2);
  slots[slot] = first;
  slots[slot + 1] = second;
  node.count += 2;
}

// Splits the full child at `slot` of a writable node with room. Keys that come in ascending order
// leave full nodes behind them, not half-empty ones.
void split_child(Node& node, unsigned slot, Word key, Account& account) {
  Node& left = make_writable(node.slots()[slot], 0, account);
  const bool is_appending = compare(left.slots()[fanout - 2], key, account.meter) < 0;
  const unsigned kept = is_appending ? fanout - 4 : fanout / 2;
  Node& right = account.heap.allocate(Kind::map, fanout, left.level);
  right.count = static_cast<std::uint8_t>(fanout - kept);
  left.count = static_cast<std::uint8_t>(kept);
  std::copy_n(left.slots() + kept, right.count, right.slots());
  for (unsigned i = 1; i < right.count; i += 2) {
    right.size += right.level == 0 ? 1 : node_of(right.slots()[i]).size;
  }
  left.size -= right.size;
  insert_pair(node, slot + 1, retain(right.slots()[0]), from_node(right));
}

// `word` is not full, and does not have `key`.
void insert(Word& word, Owned& key, Owned& value, Account& account) {
  Node* node = &node_of(word);
  if (node->level == 0) {
    const unsigned slot = upper_slot(*node, 0, key.word(), account.meter);
    node = &make_writable(word, node->count + 2U, account);
    insert_pair(*node, slot, key.take(), value.take());
  } else {
    unsigned slot = child_slot(*node, key.word(), account.meter);
    const bool splits = node_of(node->slots()[slot]).count == fanout;
    node = &make_writable(word, splits ? node->count + 2U : 0, account);
    if (splits) {
      split_child(*node, slot, key.word(), account);
      if (compare(node->slots()[slot + 1], key.word(), account.meter) <= 0) slot += 2;
    }
    insert(node->slots()[slot], key, value, account);
  }
  ++node->size;
}

// `word` has `key`.
void erase(Word& word, Word key, Account& account) {
  Node& node = make_writable(word, 0, account);
  const unsigned slot =
      node.level == 0 ? value_slot(node, key, account.meter) : child_slot(node, key, account.meter);
  Word* slots = node.slots();
  if (node.level > 0) erase(slots[slot], key, account);
  --node.size;
  if (node.level > 0 && node_of(slots[slot]).size > 0) return;
  account.heap.release(slots[slot - 1]);
  account.heap.release(slots[slot]);
  std::copy(slots + slot + 1, slots + node.count, slots + slot - 1);
  node.count -= 2;
}

}  // namespace

void map_put(Word& map, Owned&& key, Owned&& value, Account& account) {
  Meter free;
  const bool is_brief = is_brief_key(key.word());
  Meter& meter = is_brief ? free : account.meter;
  if (is_brief) account.meter.debit(node_of(map).level);
  std::array<Node*, UINT8_MAX> parents;
  Word* word = &map;
  for (unsigned level = node_of(map).level; level > 0; --level) {
    Node& node = *(parents[level - 1] = &make_writable(*word, 0, account));
    word = node.slots() + child_slot(node, key.word(), meter);
  }
  Node& leaf = node_of(*word);
  // A record's field is found sooner without the order.
  const Word* field = word == &map && !is_node(key.word()) ? map_slot(map, key.word()) : nullptr;
  const auto after = field != nullptr ? static_cast<unsigned>(field + 1 - leaf.slots())
                                      : upper_slot(leaf, 0, key.word(), meter);
  if (after > 0 && equal(leaf.slots()[after - 2], key.word(), meter)) {
    Word& slot = make_writable(*word, 0, account).slots()[after - 1];
    return account.heap.release(std::exchange(slot, value.take()));
  }
  if (leaf.count < fanout) {
    Node& grown = make_writable(*word, leaf.count + 2U, account);
    insert_pair(grown, after, key.take(), value.take());
    ++grown.size;
    for (Node* parent : std::span(parents).first(node_of(map).level)) ++parent->size;
    return;
  }
  if (const Node& root = node_of(map); root.count == fanout) {
    Node& parent = account.heap.allocate(Kind::map, 4, root.level + 1U);
    parent.size = root.size;
    insert_pair(parent, 0, null, std::exchange(map, from_node(parent)));
  }
  insert(map, key, value, account);
}

void map_remove(Word& map, Word key, Account& account) {
  if (map_find(map, key, account.meter) == absent) return;
  erase(map, key, account);
  while (node_of(map).level > 0 && node_of(map).count <= 2) {
    Node& root = node_of(map);
    if (root.count == 0) {
      root.level = 0;
    } else {
      account.heap.release(std::exchange(map, retain(root.slots()[1])));
    }
  }
}

}  // namespace hostel::heap
