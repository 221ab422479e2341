#include "arguments.hpp"

#include <algorithm>
#include <cmath>

#include "hostel/core/vm/stack_value.hpp"

namespace hostel {
namespace {

template <class T>
std::optional<Word> convert(const Value& value) {
  const Result<T> converted = from_term<T>(value.term());
  return converted ? std::optional(to_bits(*converted)) : std::nullopt;
}

std::optional<Word> to_float(const Value& value, Type type) {
  const std::optional<double> number = value.as_float();
  if (!number || type == Type::f64) return number ? std::optional(to_bits(*number)) : std::nullopt;
  const auto single = static_cast<float>(*number);
  return std::isinf(single) == std::isinf(*number) ? std::optional(to_bits(single)) : std::nullopt;
}

}  // namespace

std::optional<Word> to_scalar(const Value& value, Type type, const sst::Module& module) {
  switch (type) {
    case Type::i32: return convert<std::int32_t>(value);
    case Type::i64: return convert<std::int64_t>(value);
    case Type::u32: return convert<std::uint32_t>(value);
    case Type::boolean: return convert<bool>(value);
    case Type::f32:
    case Type::f64: return to_float(value, type);
    default: break;
  }
  const std::vector<Term>& strings = module.strings();
  const auto found =
      type == Type::str ? std::find(strings.begin(), strings.end(), value.term()) : strings.end();
  return found != strings.end() ? found - strings.begin() : value.as_u64();
}

Value to_value(sst::Fiber::Slot slot, const sst::Module& module, Meter& meter, std::int64_t& room) {
  switch (slot.type) {
    case Type::i32: return from_bits<std::int32_t>(slot.word);
    case Type::i64: return from_bits<std::int64_t>(slot.word);
    case Type::f32: return double{from_bits<float>(slot.word)};
    case Type::f64: return from_bits<double>(slot.word);
    case Type::boolean: return slot.word != 0;
    case Type::str:
      if (slot.word >= module.strings().size())
        raise_fault(errors::bad_key, "there is no such str");
      return module.strings()[slot.word];
    default: break;
  }
  if (slot.type != Type::term) return slot.word;
  heap::Parcel parcel = heap::Parcel::copy(slot.word, room, Category::output, meter);
  room -= parcel.words();
  return std::move(parcel).into_term();
}

}  // namespace hostel
