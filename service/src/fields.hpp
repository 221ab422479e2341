#pragma once

// Reading the values of a configuration file or a request, with errors that name the key.

#include <initializer_list>

#include "hostel/codepool/limits.hpp"
#include "hostel/core/error.hpp"

namespace hostel::service {

Failure bad_value(std::string_view key, std::string_view wanted);
Failure unknown_key(std::string_view key, std::string_view known);

/// A name of an actor, a program or a scope is 1 to 255 bytes of UTF-8 without control characters.
Result<> check_name(std::string_view what, std::string_view name);

Result<> read(std::string& name, std::string_view key, const Term& value);
Result<> read(bool& flag, std::string_view key, const Term& value);
Result<> read(std::int64_t& count, std::string_view key, const Term& value, std::int64_t least = 1);
/// A number of `unit`s, or "unlimited".
Result<> read(TimeLimit& time, std::string_view key, const Term& value, Duration unit,
              bool may_be_zero = false);

/// The place of the value among `choices`.
Result<std::size_t> read_choice(std::string_view key, const Term& value,
                                std::initializer_list<std::string_view> choices);

/// `choices` are in the order of the enumerators.
template <class Enum>
Result<> read(Enum& chosen, std::string_view key, const Term& value,
              std::initializer_list<std::string_view> choices) {
  return read_choice(key, value, choices).map([&](std::size_t index) {
    chosen = static_cast<Enum>(index);
  });
}

/// Calls `set(key, value)` for each entry of an object, up to the first failure.
template <class Set>
Result<> for_each_key(std::string_view what, const Term& object, Set set) {
  if (object.kind() != Kind::map) return bad_value(what, "an object");
  for (const Term::Entry& entry : object.entries()) {
    if (Result<> done = set(entry.first.bytes(), entry.second); !done) return done;
  }
  return {};
}

}  // namespace hostel::service
