#pragma once

// A map is a B+ tree ordered by key. No choice of keys makes it slow, and its
// reductions are the same in every run. A node's slots are pairs: a key and its value at level 0,
// and above that a lower bound and a child. A node's first bound is never read. Removal frees a
// node when it is empty and does not merge, which keeps the height logarithmic in the insertions.
// Updates share and fault as those of lists do.

#include "hostel/core/heap/heap.hpp"

namespace hostel::heap {

inline Word make_map(Heap& heap) { return from_node(heap.allocate(Kind::map, 0)); }

inline bool is_key(Word word) {
  if (!is_node(word)) return true;
  const Kind kind = node_of(word).kind;
  return kind != Kind::floating && kind != Kind::list && kind != Kind::map;
}

/// Whether comparing it takes so little that a search costs just one reduction for each level.
inline bool is_brief_key(Word word) {
  return !is_node(word) || (node_of(word).kind == Kind::string && node_of(word).size <= 64);
}

template <bool MustOwn>
Word* search_map(Node& root, Word key) noexcept;

/// The slot of a brief key's value, or null. The caller pays. With `MustOwn` it is also null if the
/// slot may not be written, since a node on its path is shared.
template <bool MustOwn = false>
inline Word* map_slot(Word map, Word key) noexcept {
  Node& root = node_of(map);
  if (root.level > 0 || is_node(key)) return search_map<MustOwn>(root, key);
  if (MustOwn && root.refs != 1) return nullptr;
  for (Word* pair = root.slots(); pair != root.slots() + root.count; pair += 2) {
    if (*pair == key) return pair + 1;
  }
  return nullptr;
}

/// The value, borrowed, or `absent`.
Word map_find(Word map, Word key, Meter& meter);
void map_put(Word& map, Owned&& key, Owned&& value, Account& account);
void map_remove(Word& map, Word key, Account& account);

}  // namespace hostel::heap
