#pragma once

#include <cstdint>
#include <utility>

#include "hostel/core/error.hpp"
#include "hostel/core/heap/heap.hpp"

namespace hostel::heap {

/// A copy of a term that shares nothing with any other, so that it can go to another thread and
/// there join a guest's heap, or become a host's `Term`, without a second copy.
class Parcel {
 public:
  Parcel() = default;
  Parcel(Parcel&& other) noexcept
      : word_(std::exchange(other.word_, null)), words_(std::exchange(other.words_, 0)) {}
  Parcel& operator=(Parcel&& other) noexcept {
    std::swap(word_, other.word_);
    std::swap(words_, other.words_);
    return *this;
  }
  ~Parcel() { Heap().release(word_); }

  /// Copies a term at the cost of `meter`. Raises `too_large` past `word_limit` words counted as
  /// a tree, `too_deep`, or `not_json` for a term that no guest may hold, all in `category`.
  static Parcel copy(Word word, std::int64_t word_limit, Category category, Meter& meter) {
    return is_node(word) ? copy_node(word, word_limit, category, meter) : Parcel(word, 0);
  }
  /// Copies a term whose size the runtime already knows to be fine.
  static Parcel unchecked(Word word) {
    Meter free;
    return copy(word, Budget::no_limit, Category::input, free);
  }
  /// Copies what a host sends to a guest.
  static Result<Parcel> of(const Term& term, std::int64_t word_limit);

  /// `[tag, rest]`, for a tag that fits in its word.
  static Parcel pair(Word tag, Parcel rest);

  std::int64_t words() const { return words_; }
  Word word() const { return word_; }

  Owned into(Heap& heap) && {
    heap.used += std::exchange(words_, 0);
    return {std::exchange(word_, null), heap};
  }
  Term into_term() && { return Term::adopt(std::exchange(word_, null)); }

 private:
  Parcel(Word word, std::int64_t words) : word_(word), words_(words) {}
  static Parcel copy_node(Word word, std::int64_t word_limit, Category category, Meter& meter);

  Word word_ = null;
  std::int64_t words_ = 0;
};

}  // namespace hostel::heap
