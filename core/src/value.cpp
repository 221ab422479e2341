#include "hostel/core/value.hpp"

#include <charconv>
#include <cmath>
#include <ostream>

#include "hostel/core/json.hpp"

namespace hostel {

Term Value::term() const { return is_term() ? std::get<Term>(held_) : Term(); }

std::optional<std::uint64_t> Value::as_u64() const {
  if (const auto* large = std::get_if<std::uint64_t>(&held_)) return *large;
  const auto number = term().as_int();
  return number && *number >= 0 ? std::optional<std::uint64_t>(*number) : std::nullopt;
}

std::optional<double> Value::as_float() const {
  if (const auto* special = std::get_if<double>(&held_)) return *special;
  if (const auto* large = std::get_if<std::uint64_t>(&held_)) return static_cast<double>(*large);
  return term().as_float();
}

bool operator==(const Value& left, const Value& right) {
  const auto is_nan = [](const Value& value) { return std::isnan(value.as_float().value_or(0)); };
  return left.held_ == right.held_ || (is_nan(left) && is_nan(right));
}

Result<std::string> to_json(const Value& value) {
  if (value.is_term()) return to_json(value.term());
  if (const auto large = value.as_u64()) return std::to_string(*large);
  const double special = value.as_float().value_or(0);
  if (std::isnan(special)) return "\"nan\"";
  return special < 0 ? "\"-inf\"" : "\"inf\"";
}

Result<Value> value_from_json(std::string_view text) {
  std::uint64_t number = 0;
  const auto read = std::from_chars(text.begin(), text.end(), number);
  if (read.ec == std::errc() && read.ptr == text.end() && text.front() != '0') return Value(number);
  return from_json(text).map([](const Term& term) { return Value(term); });
}

std::ostream& operator<<(std::ostream& out, const Value& value) {
  return out << (value.is_term() ? to_string(value.term()) : to_json(value).value_or(""));
}

}  // namespace hostel
