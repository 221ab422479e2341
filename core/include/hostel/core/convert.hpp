#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "hostel/core/error.hpp"

namespace hostel {

/// How a C++ type becomes a term and back. Specialize it for a type of your own with
/// `static Term to(const T&)`, `static Result<T> from(const Term&)`, or both.
template <class T>
struct Convert;

template <class T>
Term to_term(const T& value) {
  if constexpr (requires { Convert<T>::to(value); }) {
    return Convert<T>::to(value);
  } else {
    return Term(value);
  }
}

/// Fails with `api/bad_argument` if the term is of another kind or out of the type's range.
template <class T>
Result<T> from_term(const Term& term) {
  return Convert<T>::from(term);
}

/// The failure of a conversion that wanted, say, "an int".
Failure conversion_failure(std::string_view wanted, const Term& found);

namespace detail {
template <class T>
Result<T> or_wanted(std::optional<T> value, std::string_view wanted, const Term& found) {
  if (!value) return conversion_failure(wanted, found);
  return std::move(*value);
}
}  // namespace detail

template <>
struct Convert<Term> {
  static Result<Term> from(const Term& term) { return term; }
};

template <>
struct Convert<bool> {
  static Result<bool> from(const Term& term) {
    return detail::or_wanted(term.as_bool(), "a bool", term);
  }
};

template <>
struct Convert<std::string> {
  static Result<std::string> from(const Term& term) {
    return detail::or_wanted(term.as_string(), "a string", term);
  }
};

/// The view lasts as long as the `Term` object that it was taken from.
template <>
struct Convert<std::string_view> {
  static Result<std::string_view> from(const Term& term) {
    if (term.kind() != Kind::string) return conversion_failure("a string", term);
    return term.bytes();
  }
};

template <std::integral Int>
struct Convert<Int> {
  static Result<Int> from(const Term& term) {
    const auto value = term.as_int();
    if (!value) return conversion_failure("an int", term);
    if (!std::in_range<Int>(*value)) return conversion_failure("an int in range", term);
    return static_cast<Int>(*value);
  }
};

template <std::floating_point Float>
struct Convert<Float> {
  static Result<Float> from(const Term& term) {
    const auto value = term.as_float();
    if (!value) return conversion_failure("a number", term);
    return static_cast<Float>(*value);
  }
};

template <class T>
struct Convert<std::optional<T>> {
  static Term to(const std::optional<T>& value) { return value ? to_term(*value) : Term(); }
  static Result<std::optional<T>> from(const Term& term) {
    if (term.is_null()) return std::optional<T>();
    return from_term<T>(term).map([](T value) { return std::optional<T>(std::move(value)); });
  }
};

/// A part of a list or map is a temporary, so a view of it would dangle.
template <class T>
concept OwnsItsValue = !std::same_as<T, std::string_view>;

template <class T>
struct Convert<std::vector<T>> {
  static Term to(const std::vector<T>& values) {
    std::vector<Term> items;
    items.reserve(values.size());
    for (const T& value : values) items.push_back(to_term(value));
    return Term::list_of(items);
  }
  static Result<std::vector<T>> from(const Term& term) requires OwnsItsValue<T> {
    if (term.kind() != Kind::list) return conversion_failure("a list", term);
    std::vector<T> values;
    for (const Term& item : term.items()) {
      auto value = from_term<T>(item);
      if (!value) return Failure(std::move(value.error()));
      values.push_back(std::move(*value));
    }
    return values;
  }
};

template <class Map>
concept MapLike = requires {
  typename Map::key_type;
  typename Map::mapped_type;
};

template <MapLike Map>
struct Convert<Map> {
  static Term to(const Map& values) {
    std::vector<Term::Entry> entries;
    entries.reserve(values.size());
    for (const auto& [key, value] : values) entries.emplace_back(to_term(key), to_term(value));
    return Term::map_of(std::move(entries));
  }
  static Result<Map> from(const Term& term) requires OwnsItsValue<typename Map::key_type> &&
      OwnsItsValue<typename Map::mapped_type> {
    if (term.kind() != Kind::map) return conversion_failure("a map", term);
    Map values;
    for (const Term::Entry& entry : term.entries()) {
      auto key = from_term<typename Map::key_type>(entry.first);
      if (!key) return Failure(std::move(key.error()));
      auto value = from_term<typename Map::mapped_type>(entry.second);
      if (!value) return Failure(std::move(value.error()));
      values.emplace(std::move(*key), std::move(*value));
    }
    return values;
  }
};

/// Converts each of `terms`, of which there must be as many as `Ts`.
template <class... Ts>
Result<std::tuple<Ts...>> from_terms(std::span<const Term> terms) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>)->Result<std::tuple<Ts...>> {
    [[maybe_unused]] std::tuple<Result<Ts>...> parts{from_term<Ts>(terms[Index])...};
    Error* error = nullptr;
    ((error = error || std::get<Index>(parts) ? error : &std::get<Index>(parts).error()), ...);
    if (error) return Failure(std::move(*error));
    return std::tuple<Ts...>(std::move(*std::get<Index>(parts))...);
  }
  (std::index_sequence_for<Ts...>());
}

template <class... Ts>
struct Convert<std::tuple<Ts...>> {
  static Term to(const std::tuple<Ts...>& values) {
    return std::apply([](const Ts&... value) { return list(to_term(value)...); }, values);
  }
  static Result<std::tuple<Ts...>> from(const Term& term) requires(OwnsItsValue<Ts>&&...) {
    if (term.kind() != Kind::list || term.size() != sizeof...(Ts)) {
      return conversion_failure("a list of " + std::to_string(sizeof...(Ts)), term);
    }
    return from_terms<Ts...>(term.items());
  }
};

}  // namespace hostel
