#pragma once

// How a term is laid out. A word is told apart by its low bits:
//
//   ...001  the address of a Node, plus one
//   ....10  an int of 62 bits
//   ...100  a string of up to 7 bytes: its length in bits 3 to 5, then its bytes, then zeros
//   ...000  null (0), false (8), true (16), or a ref (its id times 8)
//
// Whatever fits in a word is never a node, so two such terms are equal just when their words are.

#include <bit>
#include <cstdint>
#include <span>

#include "hostel/core/kind.hpp"

namespace hostel {

/// One slot of a guest's stack or of a list: a scalar's bits, or a term.
using Word = std::uint64_t;

namespace heap {

static_assert(std::endian::native == std::endian::little, "short strings are read in place");

/// A term that does not fit in a word. Its slots follow it in memory.
///
/// Lists and maps are trees of nodes, and the slots of a node above level 0 are nodes of its kind.
/// A node belongs to one guest's heap, where `refs` is plain, or to hosts, where it is atomic.
struct Node {
  std::uint32_t refs;
  Kind kind;
  std::uint8_t level;
  std::uint8_t count;     ///< Slots that hold terms.
  std::uint8_t capacity;  ///< Slots allocated, except in a string.
  std::uint64_t size;     ///< Items, entries or bytes beneath; a number's bits; an actor's id.

  Word* slots() { return reinterpret_cast<Word*>(this + 1); }
  std::span<Word> terms() { return {slots(), count}; }
};

inline constexpr int header_words = sizeof(Node) / sizeof(Word);
inline constexpr int fanout_bits = 5;
inline constexpr unsigned fanout = 1U << fanout_bits;
inline constexpr unsigned short_string_bytes = 7;

inline constexpr Word null = 0;
inline constexpr Word false_word = 8;
inline constexpr Word true_word = 16;
/// No term at all, where a lookup finds nothing.
inline constexpr Word absent = 24;
inline constexpr std::uint64_t first_ref_id = 4;

constexpr bool is_node(Word word) { return (word & 1) != 0; }
constexpr bool is_small(Word word) { return (word & 3) == 2; }
constexpr bool is_short_string(Word word) { return (word & 7) == 4; }

inline Node& node_of(Word word) { return *std::bit_cast<Node*>(word - 1); }
inline Word from_node(Node& node) { return std::bit_cast<Word>(&node) + 1; }

constexpr Word from_bool(bool value) { return value ? true_word : false_word; }
constexpr Word from_ref(std::uint64_t id) { return id << 3; }
constexpr std::uint64_t ref_id(Word word) { return word >> 3; }
constexpr Word from_small(std::int64_t value) { return (static_cast<Word>(value) << 2) | 2; }
constexpr std::int64_t small_of(Word word) { return static_cast<std::int64_t>(word) >> 2; }
constexpr bool fits_small(std::int64_t value) { return small_of(from_small(value)) == value; }

/// `text` must be no longer than `short_string_bytes`.
constexpr Word short_string(std::string_view text) {
  Word word = (text.size() << 3) | 4;
  for (std::size_t i = 0; i < text.size(); ++i) {
    word |= Word{static_cast<unsigned char>(text[i])} << (8 * i + 8);
  }
  return word;
}

inline bool is_node_of(Word word, Kind kind) { return is_node(word) && node_of(word).kind == kind; }

inline Kind kind_of(Word word) {
  if (is_node(word)) return node_of(word).kind;
  if (is_small(word)) return Kind::integer;
  if (is_short_string(word)) return Kind::string;
  if (word == null) return Kind::null;
  return word <= true_word ? Kind::boolean : Kind::ref;
}

inline std::int64_t int_of(Word word) {
  return is_small(word) ? small_of(word) : static_cast<std::int64_t>(node_of(word).size);
}
inline double float_of(Word word) { return std::bit_cast<double>(node_of(word).size); }

/// A long string's first slot is the node's size in words, and its bytes come after that.
inline char* string_data(Node& node) { return reinterpret_cast<char*>(node.slots() + 1); }

/// A string's bytes. A short one's are inside `word`, which must therefore outlive the view.
inline std::string_view bytes_of(const Word& word) {
  if (is_node(word)) return {string_data(node_of(word)), node_of(word).size};
  return {reinterpret_cast<const char*>(&word) + 1, (word >> 3) & 7};
}
std::string_view bytes_of(const Word&&) = delete;

inline std::int64_t words_of(Node& node) {
  return node.kind == Kind::string ? static_cast<std::int64_t>(node.slots()[0])
                                   : header_words + node.capacity;
}

}  // namespace heap
}  // namespace hostel
