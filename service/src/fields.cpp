#include "fields.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hostel::service {

Failure bad_value(std::string_view key, std::string_view wanted) {
  return failure(errors::bad_spec, fmt::format("`{}` must be {}", printable(key, 60), wanted));
}

Failure unknown_key(std::string_view key, std::string_view known) {
  return failure(errors::bad_spec,
                 fmt::format("unknown key `{}`; the keys are {}", printable(key, 60), known));
}

Result<> check_name(std::string_view what, std::string_view name) {
  constexpr std::size_t longest = 255;
  if (!name.empty() && name.size() <= longest && printable(name, longest) == name) return {};
  return bad_value(what, "a string of 1 to 255 bytes of UTF-8, without control characters");
}

Result<> read(std::string& name, std::string_view key, const Term& value) {
  return check_name(key, value.bytes()).map([&] { name = value.bytes(); });
}

Result<> read(bool& flag, std::string_view key, const Term& value) {
  if (value.kind() != Kind::boolean) return bad_value(key, "true or false");
  flag = value == true;
  return {};
}

Result<> read(std::int64_t& count, std::string_view key, const Term& value, std::int64_t least) {
  const std::optional<std::int64_t> found = value.as_int();
  if (!found || *found < least)
    return bad_value(key, fmt::format("a whole number, {} or more", least));
  count = *found;
  return {};
}

Result<> read(TimeLimit& time, std::string_view key, const Term& value, Duration unit,
              bool may_be_zero) {
  const double count = value.as_float().value_or(-1);
  if (value == "unlimited") {
    time = unlimited;
  } else if (count > 0 || (may_be_zero && count == 0)) {
    time = count * unit;
  } else {
    return bad_value(key, may_be_zero ? R"(a number, zero or more, or "unlimited")"
                                      : R"(a number above zero, or "unlimited")");
  }
  return {};
}

Result<std::size_t> read_choice(std::string_view key, const Term& value,
                                std::initializer_list<std::string_view> choices) {
  const auto* found = std::find(choices.begin(), choices.end(), value.bytes());
  if (found != choices.end()) return found - choices.begin();
  return bad_value(key, fmt::format("one of \"{}\"", fmt::join(choices, "\", \"")));
}

}  // namespace hostel::service
