#pragma once

#include <cstdint>
#include <utility>

#include "hostel/core/heap/blocks.hpp"
#include "hostel/core/heap/word.hpp"
#include "hostel/core/meter.hpp"

namespace hostel::heap {

/// The account of one guest's memory, in words.
///
/// Work of a bounded size allocates first and calls `check` when its result is whole. Work whose
/// size a guest chooses calls `require` before it allocates.
struct Heap {
  std::int64_t used = 0;
  std::int64_t room = Budget::no_limit;  ///< What may be used without asking the overseer.
  std::int64_t limit = Budget::no_limit;
  Overseer* overseer = nullptr;

  /// Raises a fault unless `words` more would fit.
  void require(std::uint64_t words) {
    if (used > room || words > static_cast<std::uint64_t>(room - used)) grow(words);
  }
  void check() {
    if (used > room) grow(0);
  }
  /// Counts memory that is not a node.
  void take(std::uint64_t words) {
    require(words);
    used += static_cast<std::int64_t>(words);
  }

  /// An empty node with one reference.
  Node& allocate(Kind kind, unsigned capacity, unsigned level = 0) {
    Block* block = allocate_block(header_words + capacity);
    used += header_words + capacity;
    const auto byte = [](unsigned value) { return static_cast<std::uint8_t>(value); };
    return *new (block) Node{1, kind, byte(level), 0, byte(capacity), 0};
  }
  /// Frees a node whose slots have been moved away.
  void discard(Node& node) noexcept {
    const std::int64_t words = words_of(node);
    used -= words;
    free_block(&node, words);
  }
  void release(Word word) noexcept {
    if (is_node(word) && --node_of(word).refs == 0) destroy(node_of(word));
  }
  /// Frees a node without references and all that only it held, in constant stack space.
  void destroy(Node& node) noexcept;

  void grow(std::uint64_t words);
};

/// The largest heap. It has too few slots to overflow a node's `refs`.
inline constexpr std::int64_t max_heap_words = 0xF000'0000;

inline Word retain(Word word) noexcept {
  if (is_node(word)) ++node_of(word).refs;
  return word;
}

/// What work on terms is paid from. The default has no limits.
struct Account {
  Meter meter;
  Heap heap;
};

/// One reference to a term in a guest's heap.
class Owned {
 public:
  Owned(Word word, Heap& heap) noexcept : word_(word), heap_(&heap) {}
  Owned(Owned&& other) noexcept : word_(other.take()), heap_(other.heap_) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(word_, other.word_);
    std::swap(heap_, other.heap_);
    return *this;
  }
  ~Owned() { heap_->release(word_); }

  Word& word() noexcept { return word_; }
  /// Hands the reference to the caller.
  Word take() noexcept { return std::exchange(word_, null); }

 private:
  Word word_;
  Heap* heap_;
};

/// A term in a guest's heap that someone else keeps alive for the length of an instruction.
struct Borrowed {
  Word word;
};

Node& clone(Word& word, unsigned capacity, Account& account);

/// Makes `word` the only reference to a list or map node with at least `capacity` slots.
inline Node& make_writable(Word& word, unsigned capacity, Account& account) {
  Node& node = node_of(word);
  return node.refs == 1 && node.capacity >= capacity ? node : clone(word, capacity, account);
}

/// Walks the items of a list, or the keys and values of a map in turn, in order.
class Cursor {
 public:
  explicit Cursor(Word container, std::uint64_t first = 0)
      : root_(&node_of(container)), next_(first) {}

  /// The next slot, or null at the end.
  const Word* next() { return at_ != end_ || next_leaf() ? at_++ : nullptr; }

 private:
  bool next_leaf();

  Node* root_;
  std::uint64_t next_;  // The first item or entry after the current leaf.
  const Word* at_ = nullptr;
  const Word* end_ = nullptr;
};

}  // namespace hostel::heap
