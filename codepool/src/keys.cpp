#include "keys.hpp"

#include <fmt/core.h>

namespace hostel::keys {
namespace {

constexpr std::string_view positive = "above zero, or \"unlimited\"";
constexpr std::string_view rate_form = "{quota, period_ms}, both above zero";

// People write 1e6 for a million, and some tools write every number as a float.
std::optional<std::int64_t> positive_count(const Term& value) {
  const double number = value.as_float().value_or(0);
  if (!(number >= 1)) return std::nullopt;
  if (const auto whole = value.as_int()) return whole;
  if (number >= 0x1p62) return Budget::no_limit;
  const auto whole = static_cast<std::int64_t>(number);
  return static_cast<double>(whole) == number ? std::optional(whole) : std::nullopt;
}

}  // namespace

Result<> set(Limit& limit, std::string_view key, const Term& value) {
  const auto count = value == "unlimited" ? Budget::no_limit : positive_count(value);
  if (!count) return bad_value(key, fmt::format("a whole number {}", positive));
  limit = *count;
  return {};
}

Result<> set(TimeLimit& limit, std::string_view key, const Term& value) {
  const double milliseconds = value.as_float().value_or(0);
  if (value == "unlimited") {
    limit = unlimited;
  } else if (milliseconds >= 1e-6) {
    limit = std::chrono::duration<double, std::milli>(milliseconds);
  } else {
    return bad_value(key, fmt::format("a number {}", positive));
  }
  return {};
}

Result<> set(std::optional<Rate>& rate, const Term& value) {
  if (value == "unlimited") {
    rate.reset();
    return {};
  }
  const auto quota = positive_count(value["quota"]);
  const auto period = positive_count(value["period_ms"]);
  if (!quota || !period || value.size() != 2) return bad_value("rate", rate_form);
  rate = Rate{*quota, from_milliseconds(*period)};
  return {};
}

Result<> check(std::initializer_list<std::pair<std::string_view, std::int64_t>> limits,
               const std::optional<Rate>& rate) {
  for (const auto& [key, count] : limits) {
    if (count <= 0) return bad_value(key, positive);
  }
  if (rate && (rate->quota <= 0 || rate->period <= Duration())) return bad_value("rate", rate_form);
  return {};
}

Failure unknown(std::string_view key, std::string_view known) {
  return failure(errors::bad_spec,
                 fmt::format("unknown key `{}`; the keys are {}", printable(key, 60), known));
}

Failure bad_value(std::string_view key, std::string_view wanted) {
  return failure(errors::bad_spec, fmt::format("`{}` must be {}", key, wanted));
}

}  // namespace hostel::keys
