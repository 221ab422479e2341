#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace hostel {

/// The type of a stack slot or a local, and after `word` what an instruction may ask for.
enum class Type : std::uint8_t {
  i32,
  i64,
  u32,
  u64,
  f32,
  f64,
  boolean,
  str,
  fn,
  heap,
  term,
  word,     ///< What `get_item` yields: bits that stand for any scalar.
  integer,  ///< Any of the four integer types.
  truth,    ///< A bool or an integer.
  number,   ///< A bool, an integer or a float.
  any,
};

/// The type as SST spells it.
std::string_view name_of(Type type);
/// One of the types that a program may name.
std::optional<Type> type_named(std::string_view name);

constexpr bool is_integer(Type type) { return type <= Type::u64; }
constexpr bool is_float(Type type) { return type == Type::f32 || type == Type::f64; }
constexpr bool is_signed(Type type) { return type == Type::i32 || type == Type::i64; }
/// Such a value is kept in the low half of its slot, with zeros above.
constexpr bool is_32_bit(Type type) {
  return type == Type::i32 || type == Type::u32 || type == Type::f32;
}

}  // namespace hostel
