#pragma once

// How the C++ types in `PopFromStack` and `PushToStack` sit on a guest's stack.

#include <bit>
#include <concepts>
#include <cstdint>

#include "hostel/core/convert.hpp"
#include "hostel/core/vm/context.hpp"

namespace hostel {

/// A scalar of a type that C++ lacks, as its bits.
template <Type Of>
struct Bits {
  Word word;
};

/// As many terms as the instruction's last operand says, in a list.
struct Arguments {
  Word list;
};

template <class T>
inline constexpr Type scalar_type = Type::term;
template <>
inline constexpr Type scalar_type<std::int32_t> = Type::i32;
template <>
inline constexpr Type scalar_type<std::int64_t> = Type::i64;
template <>
inline constexpr Type scalar_type<std::uint32_t> = Type::u32;
template <>
inline constexpr Type scalar_type<std::uint64_t> = Type::u64;
template <>
inline constexpr Type scalar_type<float> = Type::f32;
template <>
inline constexpr Type scalar_type<double> = Type::f64;
template <>
inline constexpr Type scalar_type<bool> = Type::boolean;
template <Type Of>
inline constexpr Type scalar_type<Bits<Of>> = Of;

template <class T>
concept Scalar = scalar_type<T>
!= Type::term;

template <Scalar T>
constexpr T from_bits(Word word) noexcept {
  if constexpr (std::same_as<T, bool>) {
    return word != 0;
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(static_cast<std::uint32_t>(word));
  } else {
    return std::bit_cast<T>(word);
  }
}

template <Scalar T>
constexpr Word to_bits(T value) noexcept {
  if constexpr (std::same_as<T, bool>) {
    return value ? 1 : 0;
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<std::uint32_t>(value);
  } else {
    return std::bit_cast<Word>(value);
  }
}

/// A host's type, which is copied out of the guest's heap and into it.
template <class T>
struct StackValue {
  static_assert(OwnsItsValue<T>, "a view would dangle: pop a std::string");
  static constexpr Input input{Type::term, Passing::borrowed};

  static T pop(Word word, Context& context) {
    Result<T> value = from_term<T>(context.copy_out(word).into_term());
    if (!value) raise_fault(errors::bad_type, std::move(value.error().message));
    return std::move(*value);
  }
  static heap::Owned push(const T& value, Context& context) {
    return context.copy_in(to_term(value));
  }
};

template <Scalar T>
struct StackValue<T> {
  static constexpr Input input{scalar_type<T>, Passing::bits};
  static T pop(Word word, Context&) noexcept { return from_bits<T>(word); }
  static Word push(T value, Context&) noexcept { return to_bits(value); }
};

template <>
struct StackValue<heap::Borrowed> {
  static constexpr Input input{Type::term, Passing::borrowed};
  static heap::Borrowed pop(Word word, Context&) noexcept { return {word}; }
};

template <>
struct StackValue<heap::Parcel> {
  static heap::Owned push(heap::Parcel&& parcel, Context& context) noexcept {
    return std::move(parcel).into(context.account.heap);
  }
};

template <>
struct StackValue<Arguments> {
  static constexpr Input input{Type::term, Passing::arguments};
  static Arguments pop(Word word, Context&) noexcept { return {word}; }
};

template <>
struct StackValue<heap::Owned> {
  static constexpr Input input{Type::term, Passing::owned};
  static heap::Owned pop(Word word, Context& context) noexcept { return context.own(word); }
  static heap::Owned push(heap::Owned&& value, Context&) noexcept { return std::move(value); }
};

}  // namespace hostel
