#include "hostel/core/vm/type.hpp"

#include <algorithm>
#include <array>

namespace hostel {
namespace {

constexpr std::array<std::string_view, 16> names{"i32",
                                                 "i64",
                                                 "u32",
                                                 "u64",
                                                 "f32",
                                                 "f64",
                                                 "bool",
                                                 "str",
                                                 "fn",
                                                 "heap",
                                                 "term",
                                                 "word",
                                                 "integer",
                                                 "bool or integer",
                                                 "number or bool",
                                                 "any"};

}  // namespace

std::string_view name_of(Type type) { return names.at(static_cast<std::size_t>(type)); }

std::optional<Type> type_named(std::string_view name) {
  if (name == "string") return Type::str;
  const auto type = static_cast<Type>(std::find(names.begin(), names.end(), name) - names.begin());
  return type <= Type::term ? std::optional(type) : std::nullopt;
}

}  // namespace hostel
