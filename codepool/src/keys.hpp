#pragma once

// Reading and checking the keys of policies and scopes.

#include <optional>

#include "hostel/codepool/limits.hpp"
#include "hostel/core/error.hpp"

namespace hostel::keys {

Result<> set(Limit& limit, std::string_view key, const Term& value);
Result<> set(TimeLimit& limit, std::string_view key, const Term& value);
Result<> set(std::optional<Rate>& rate, const Term& value);

/// Each of `limits` is a key and its count.
Result<> check(std::initializer_list<std::pair<std::string_view, std::int64_t>> limits,
               const std::optional<Rate>& rate);

Failure unknown(std::string_view key, std::string_view known);
Failure bad_value(std::string_view key, std::string_view wanted);

}  // namespace hostel::keys
