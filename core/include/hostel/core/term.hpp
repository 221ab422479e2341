#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hostel/core/heap/word.hpp"

namespace hostel {

class Addressee;

/// An immutable, JSON-shaped value: what guests and hosts say to each other.
///
/// Copies are cheap and any thread may hold one. A NaN, an infinity, or an unsigned number above
/// the `int64_t` range makes a term that is refused with `input/not_json` on its way to a guest.
class Term {
 public:
  using Entry = std::pair<Term, Term>;

  Term() = default;
  Term(std::nullptr_t) {}
  template <std::same_as<bool> Bool>
  Term(Bool value) : word_(heap::from_bool(value)) {}
  template <std::integral Int>
  Term(Int value) requires(!std::same_as<Int, bool>)
      : word_(std::is_signed_v<Int> ? of_int(static_cast<std::int64_t>(value))
                                    : of_unsigned(static_cast<std::uint64_t>(value))) {}
  Term(double value);
  Term(std::string_view bytes);
  Term(const char* text) : Term(std::string_view(text)) {}
  Term(const std::string& bytes) : Term(std::string_view(bytes)) {}

  /// A list that takes the items, leaving nulls behind.
  static Term list_of(std::span<Term> items);
  /// A map. Of equal keys the last wins. A float, list or map as a key makes a term that is
  /// refused on its way to a guest.
  static Term map_of(std::vector<Entry> entries);
  static Term actor_of(Addressee& addressee);

  Term(const Term& other) noexcept : word_(other.word_) {
    if (heap::is_node(word_)) share(word_);
  }
  Term(Term&& other) noexcept : word_(std::exchange(other.word_, heap::null)) {}
  Term& operator=(Term other) noexcept {
    std::swap(word_, other.word_);
    return *this;
  }
  ~Term() {
    if (heap::is_node(word_)) unshare(word_);
  }

  Kind kind() const { return heap::kind_of(word_); }
  bool is_null() const { return word_ == heap::null; }

  /// The value, if the term is of that kind. `as_float` takes ints too.
  std::optional<bool> as_bool() const;
  std::optional<std::int64_t> as_int() const;
  std::optional<double> as_float() const;
  std::optional<std::string> as_string() const;
  /// A string's bytes without a copy, valid while this very object lives; otherwise empty.
  std::string_view bytes() const&;
  std::string_view bytes() const&& = delete;
  /// The actor that the term names, or null.
  Addressee* addressee() const;

  /// The length of a list, map or string; otherwise 0.
  std::size_t size() const;
  /// A list's item or a map's value, if there is one.
  std::optional<Term> find(const Term& key) const;
  /// As `find`, with null for what is missing, so that lookups chain.
  Term operator[](const Term& key) const { return find(key).value_or(Term()); }
  /// A list's items; otherwise empty.
  std::vector<Term> items() const;
  /// A map's entries by ascending key; otherwise empty.
  std::vector<Entry> entries() const;

  friend bool operator==(const Term& left, const Term& right);
  friend std::strong_ordering operator<=>(const Term& left, const Term& right);

  /// For the runtime: takes over a tree to which no guest heap refers.
  static Term adopt(Word word) noexcept {
    Term term;
    term.word_ = word;
    return term;
  }
  /// For the runtime: the representation, which may only be read.
  const Word& word() const { return word_; }

 private:
  static Word of_int(std::int64_t value) {
    return heap::fits_small(value) ? heap::from_small(value) : of_large(value);
  }
  static Word of_large(std::int64_t value);
  static Word of_unsigned(std::uint64_t value);
  static Word share(Word word) noexcept;
  static void unshare(Word word) noexcept;

  Word word_ = heap::null;
};

/// `list("add", 2)` is the term `["add", 2]`.
template <class... Items>
Term list(Items&&... items) {
  Term terms[] = {Term(std::forward<Items>(items))..., Term()};
  return Term::list_of({terms, sizeof...(Items)});
}

/// `map({{"total", 2}})` is the term `{"total": 2}`.
inline Term map(std::vector<Term::Entry> entries = {}) { return Term::map_of(std::move(entries)); }

/// The term for people to read: JSON where that is possible, and never a failure.
std::string to_string(const Term& term);
std::ostream& operator<<(std::ostream& out, const Term& term);

}  // namespace hostel
