#pragma once

// Checks of the terms that instructions are given. Their messages name kinds and never values,
// because a fault's message goes to the host's log.

#include <string_view>

#include "hostel/core/heap/map.hpp"
#include "hostel/core/vm/composite.hpp"

namespace hostel::sst {

using heap::Borrowed;
using heap::Owned;

/// An instruction with no operands.
template <Name Called, Name Summary, Intrinsic Which = Intrinsic{}>
struct Plain {
  static constexpr std::string_view mnemonic = Called.view();
  static constexpr std::string_view summary = Summary.view();
  static constexpr Intrinsic intrinsic = Which;
};

[[noreturn]] void raise_bad_type(std::string_view wanted, Word found);

inline void expect(Kind kind, Word word) {
  if (heap::kind_of(word) != kind) raise_bad_type(name_of(kind), word);
}

inline std::int64_t expect_int(Word word) {
  if (!heap::is_small(word)) expect(Kind::integer, word);
  return heap::int_of(word);
}

inline std::string_view expect_string(const Word& word) {
  expect(Kind::string, word);
  return heap::bytes_of(word);
}

inline Word expect_key(Word word) {
  if (!heap::is_key(word))
    raise_bad_type("a key, which is any term but a float, list or map", word);
  return word;
}

}  // namespace hostel::sst
