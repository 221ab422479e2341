#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <variant>

#include "hostel/core/error.hpp"

namespace hostel {

/// An argument or a result of a one-shot run: a term, or one of the scalars that no term holds,
/// which are NaN, the infinities, and a `u64` above the `int64_t` range.
class Value {
 public:
  Value() = default;
  template <std::convertible_to<Term> T>
  Value(const T& value) : held_(std::in_place_type<Term>, value) {
    if constexpr (std::floating_point<T>) {
      if (!std::isfinite(value)) held_ = double{value};
    } else if constexpr (std::unsigned_integral<T> && sizeof(T) == sizeof(std::uint64_t)) {
      if (!std::in_range<std::int64_t>(value)) held_ = std::uint64_t{value};
    }
  }

  /// The term, or null for a value that is none.
  Term term() const;
  bool is_term() const { return std::holds_alternative<Term>(held_); }
  std::optional<std::uint64_t> as_u64() const;
  std::optional<double> as_float() const;

  /// A NaN equals a NaN, so that results can be compared.
  friend bool operator==(const Value& left, const Value& right);

 private:
  std::variant<Term, std::uint64_t, double> held_;
};

/// As for a term. NaN and the infinities are the strings "nan", "inf" and "-inf".
Result<std::string> to_json(const Value& value);
/// As `from_json`, and also reads a lone integer up to the top of `u64`.
Result<Value> value_from_json(std::string_view text);
std::ostream& operator<<(std::ostream& out, const Value& value);

}  // namespace hostel
