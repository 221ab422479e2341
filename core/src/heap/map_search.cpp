// Each thread remembers the path by which it last found a key, in whatever map. That is only a
// guess, checked against the key at its end, so nothing has to keep it up to date, and keys that
// share a guess cost no more than the plain search.

#include "heap/map_search.hpp"

#include <array>
#include <cstring>

#include "hostel/core/heap/compare.hpp"

namespace hostel::heap {
namespace {

constexpr int pair_bits = fanout_bits - 1;
constexpr int guess_bits = 12;

// A pair's index for each level, with the root's lowest.
constinit thread_local std::array<std::uint32_t, 1U << guess_bits> guesses{};

constexpr Word golden = 0x9E37'79B9'7F4A'7C15;

Word eight_bytes(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

Word digest_of(std::string_view bytes) {
  return (eight_bytes(bytes.data()) * golden + eight_bytes(bytes.data() + bytes.size() / 2 - 4)) *
             golden +
         eight_bytes(bytes.end() - 8);
}

// How many of the `count` keys at `keys`, two slots apart, are not after the sought one.
template <class IsAfter>
unsigned count_not_after(const Word* keys, unsigned count, IsAfter is_after) {
  if (count == 0) return 0;
  std::size_t low = 0;
  while (count > 1) {
    const unsigned half = count / 2;
    low += half & -static_cast<unsigned>(!is_after(keys[2 * (low + half)]));
    count -= half;
  }
  return static_cast<unsigned>(low) + (is_after(keys[2 * low]) ? 0 : 1);
}

[[gnu::noinline]] Word* search(Node* node, Word key, bool must_own, std::uint32_t& guess) noexcept {
  Meter free;
  std::uint64_t path = 0;
  for (int shift = 0;; shift += pair_bits) {
    if (must_own && node->refs != 1) return nullptr;
    const bool is_leaf = node->level == 0;
    const unsigned slot = is_leaf ? value_slot(*node, key, free) : child_slot(*node, key, free);
    if (slot == 0) return nullptr;
    path |= std::uint64_t{slot / 2} << (shift % 64);
    if (is_leaf) {
      guess = static_cast<std::uint32_t>(path);
      return node->slots() + slot;
    }
    node = &node_of(node->slots()[slot]);
  }
}

template <bool MustOwn, bool IsLongString>
Word* follow_guess(Node& root, Word key) noexcept {
  const Word digest = IsLongString ? digest_of(bytes_of(key)) : key;
  std::uint32_t& guess =
      guesses[((digest ^ (digest >> 32)) + root.level) * golden >> (64 - guess_bits)];
  Node* node = &root;
  for (std::uint32_t path = guess;; path >>= pair_bits) {
    const unsigned slot = 2 * (path % (1U << pair_bits));
    if (slot >= node->count || (MustOwn && node->refs != 1)) break;
    Word* pair = node->slots() + slot;
    if (node->level == 0) {
      const bool is_same = pair[0] == key || (IsLongString && is_node_of(pair[0], Kind::string) &&
                                              bytes_of(pair[0]) == bytes_of(key));
      if (is_same) return pair + 1;
      break;
    }
    node = &node_of(pair[1]);
  }
  return search(&root, key, MustOwn, guess);
}

}  // namespace

unsigned upper_slot(Node& node, unsigned first, Word key, Meter& meter) {
  const Word* keys = node.slots() + std::size_t{2} * first;
  const unsigned count = node.count / 2U - first;
  const auto search = [&](auto is_after) {
    return 2 * (first + count_not_after(keys, count, is_after));
  };
  const auto slowly = [&](Word other) { return compare(other, key, meter) > 0; };
  if (is_small(key)) {
    // Between two small ints there are only small ints. Counting them needs no branch, and fetches
    // a cold node's lines all at once.
    if (count == 0 || !is_small(keys[0]) || !is_small(keys[std::size_t{2} * (count - 1)])) {
      return search(slowly);
    }
    for (std::size_t i = 0; i < count; ++i) {
      first += static_cast<unsigned>(static_cast<std::int64_t>(keys[2 * i]) <=
                                     static_cast<std::int64_t>(key));
    }
    return 2 * first;
  }
  if (!is_short_string(key) && !is_node_of(key, Kind::string)) return search(slowly);
  return search([&, rank = string_rank(key)](Word other) {
    if (!is_short_string(other) && !is_node_of(other, Kind::string)) return slowly(other);
    const std::uint64_t other_rank = string_rank(other);
    return other_rank == rank ? slowly(other) : other_rank > rank;
  });
}

unsigned value_slot(Node& leaf, Word key, Meter& meter) {
  const unsigned after = upper_slot(leaf, 0, key, meter);
  return after > 0 && equal(leaf.slots()[after - 2], key, meter) ? after - 1 : 0;
}

template <bool MustOwn>
Word* search_map(Node& root, Word key) noexcept {
  return is_node(key) ? follow_guess<MustOwn, true>(root, key)
                      : follow_guess<MustOwn, false>(root, key);
}
template Word* search_map<false>(Node& root, Word key) noexcept;
template Word* search_map<true>(Node& root, Word key) noexcept;

Word map_find(Word map, Word key, Meter& meter) {
  Node* node = &node_of(map);
  if (is_brief_key(key)) {
    meter.debit(node->level);
    const Word* slot = map_slot(map, key);
    return slot == nullptr ? absent : *slot;
  }
  while (node->level > 0) node = &node_of(node->slots()[child_slot(*node, key, meter)]);
  const unsigned slot = value_slot(*node, key, meter);
  return slot == 0 ? absent : node->slots()[slot];
}

}  // namespace hostel::heap
