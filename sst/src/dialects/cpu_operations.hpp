#pragma once

// Arithmetic, bits and comparisons. The interpreter's cells are made from these definitions, and
// native code must agree with them.

#include <bit>
#include <cmath>
#include <limits>

#include "dialects/intrinsic.hpp"
#include "hostel/core/vm/composite.hpp"

namespace hostel::sst::cpu {

using Count = Bits<Type::integer>;
using Truth = Bits<Type::truth>;

// Signed overflow is undefined in C++, so integers wrap in their unsigned twins.
template <class T>
auto wrapping(T value) {
  if constexpr (std::integral<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else {
    return value;
  }
}

template <class T>
int places(Count count) {
  return static_cast<int>(count.word % (8 * sizeof(T)));
}

template <class T>
void check_division(T left, T right) {
  if constexpr (std::integral<T>) {
    if (right == 0)
      raise_fault(errors::division_by_zero, "division by zero; test the divisor first");
    if (std::is_signed_v<T> && right == static_cast<T>(-1) &&
        left == std::numeric_limits<T>::min()) {
      raise_fault(errors::overflow, "the least integer cannot be divided by -1");
    }
  }
}

template <Name Called, Intrinsic Which, Name Summary, class... Inputs>
struct Operation {
  static constexpr std::string_view mnemonic = Called.view();
  static constexpr std::string_view summary = Summary.view();
  static constexpr Intrinsic intrinsic = Which;
  using Message = PopFromStack<Inputs...>;
};

template <Name Called, Intrinsic Which, Name Summary, class T, class... Others>
struct Typed : Operation<Called, Which, Summary, T, Others...> {
  static constexpr Type suffix = scalar_type<T>;
};

template <class T>
struct Add : Typed<"add", Intrinsic::add, "Adds. Integers wrap", T, T> {
  static T apply(T a, T b) noexcept { return static_cast<T>(wrapping(a) + wrapping(b)); }
};
template <class T>
struct Sub : Typed<"sub", Intrinsic::sub, "Subtracts the top. Integers wrap", T, T> {
  static T apply(T a, T b) noexcept { return static_cast<T>(wrapping(a) - wrapping(b)); }
};
template <class T>
struct Mul : Typed<"mul", Intrinsic::mul, "Multiplies. Integers wrap", T, T> {
  static T apply(T a, T b) noexcept { return static_cast<T>(wrapping(a) * wrapping(b)); }
};
template <class T>
struct Div : Typed<"div", Intrinsic::div,
                   "Divides by the top. Integers truncate; a zero divisor faults with "
                   "`division_by_zero`, and the least integer by -1 with `overflow`",
                   T, T> {
  static T apply(T a, T b) noexcept(std::floating_point<T>) {
    check_division(a, b);
    return a / b;
  }
};
template <class T>
struct Rem : Typed<"rem", Intrinsic::rem,
                   "The remainder, with the sign of the left operand. Faults as `div` does", T, T> {
  static T apply(T a, T b) requires std::integral<T> {
    check_division(a, b);
    return a % b;
  }
  // Long division, which for far-apart exponents takes microseconds.
  static T apply(T a, T b, Context& context) {
    context.account.meter.hasten(200);
    return std::fmod(a, b);
  }
};
template <class T>
struct Neg : Typed<"neg", Intrinsic::neg, "Negates. Integers wrap", T> {
  static T apply(T a) noexcept { return static_cast<T>(-wrapping(a)); }
};

template <class T>
struct Shl : Typed<"shl", Intrinsic::shl, "Shifts left by the top, modulo the width", T, Count> {
  static T apply(T a, Count n) noexcept { return static_cast<T>(wrapping(a) << places<T>(n)); }
};
template <class T>
struct Shr : Typed<"shr", Intrinsic::shr, "Shifts right likewise, keeping a sign", T, Count> {
  static T apply(T a, Count n) noexcept { return a >> places<T>(n); }
};
template <class T>
struct Rol : Typed<"rol", Intrinsic::rol, "Rotates left", T, Count> {
  static T apply(T a, Count n) noexcept { return T(std::rotl(wrapping(a), places<T>(n))); }
};
template <class T>
struct Ror : Typed<"ror", Intrinsic::ror, "Rotates right", T, Count> {
  static T apply(T a, Count n) noexcept { return T(std::rotr(wrapping(a), places<T>(n))); }
};
template <class T>
struct BitAnd : Typed<"bitand", Intrinsic::bit_and, "Bitwise and", T, T> {
  static T apply(T a, T b) noexcept { return a & b; }
};
template <class T>
struct BitOr : Typed<"bitor", Intrinsic::bit_or, "Bitwise or", T, T> {
  static T apply(T a, T b) noexcept { return a | b; }
};
template <class T>
struct BitXor : Typed<"bitxor", Intrinsic::bit_xor, "Bitwise exclusive or", T, T> {
  static T apply(T a, T b) noexcept { return a ^ b; }
};

struct Not : Operation<"not", Intrinsic::logic_not, "Whether it is zero", Truth> {
  static bool apply(Truth a) noexcept { return a.word == 0; }
};
struct And : Operation<"and", Intrinsic::logic_and, "Whether neither is zero", Truth, Truth> {
  static bool apply(Truth a, Truth b) noexcept { return a.word != 0 && b.word != 0; }
};
struct Or : Operation<"or", Intrinsic::logic_or, "Whether either is not zero", Truth, Truth> {
  static bool apply(Truth a, Truth b) noexcept { return a.word != 0 || b.word != 0; }
};
struct Xor : Operation<"xor", Intrinsic::logic_xor, "Whether just one is zero", Truth, Truth> {
  static bool apply(Truth a, Truth b) noexcept { return (a.word != 0) != (b.word != 0); }
};

template <class T>
struct Eq : Typed<"eq", Intrinsic::eq, "Equal", T, T> {
  static bool apply(T a, T b) noexcept { return a == b; }
};
template <class T>
struct Ne : Typed<"ne", Intrinsic::ne, "Not equal: the one comparison that a NaN passes", T, T> {
  static bool apply(T a, T b) noexcept { return a != b; }
};
template <class T>
struct Lt : Typed<"lt", Intrinsic::lt, "Less than the top", T, T> {
  static bool apply(T a, T b) noexcept { return a < b; }
};
template <class T>
struct Gt : Typed<"gt", Intrinsic::gt, "Greater than the top", T, T> {
  static bool apply(T a, T b) noexcept { return a > b; }
};
template <class T>
struct Le : Typed<"le", Intrinsic::le, "At most the top", T, T> {
  static bool apply(T a, T b) noexcept { return a <= b; }
};
template <class T>
struct Ge : Typed<"ge", Intrinsic::ge, "At least the top", T, T> {
  static bool apply(T a, T b) noexcept { return a >= b; }
};

struct Sqrt : Typed<"sqrt", Intrinsic::sqrt, "The square root", double> {
  static double apply(double a) noexcept { return std::sqrt(a); }
};
struct Floor : Typed<"floor", Intrinsic::floor, "Rounds down", double> {
  static double apply(double a) noexcept { return std::floor(a); }
};
struct Abs : Typed<"abs", Intrinsic::abs, "Drops the sign", double> {
  static double apply(double a) noexcept { return std::fabs(a); }
};

template <template <class> class... Is, class Visit>
void for_integers(Visit visit) {
  ((visit(Is<std::int32_t>()), visit(Is<std::int64_t>()), visit(Is<std::uint32_t>()),
    visit(Is<std::uint64_t>())),
   ...);
}

template <template <class> class... Is, class Visit>
void for_numbers(Visit visit) {
  ((for_integers<Is>(visit), visit(Is<float>()), visit(Is<double>())), ...);
}

/// In the order of the reference page.
template <class Visit>
void for_each_operation(Visit visit) {
  const auto each = [&](auto... operations) { (visit(operations), ...); };
  for_numbers<Add, Sub, Mul, Div, Rem>(visit);
  each(Neg<std::int32_t>(), Neg<std::int64_t>(), Neg<float>(), Neg<double>());
  for_integers<Shl, Shr, Rol, Ror, BitAnd, BitOr, BitXor>(visit);
  each(Not(), And(), Or(), Xor());
  for_numbers<Eq, Ne, Lt, Gt, Le, Ge>(visit);
  each(Sqrt(), Floor(), Abs());
}

}  // namespace hostel::sst::cpu
