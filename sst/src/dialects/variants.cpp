#include "dialects/variants.hpp"

#include <cmath>
#include <limits>

#include "dialects/intrinsic.hpp"
#include "dialects/lookup.hpp"
#include "dialects/quick.hpp"
#include "hostel/core/heap/compare.hpp"
#include "hostel/core/heap/scalars.hpp"
#include "text/listing.hpp"

namespace hostel::sst {
namespace {

using Raw = Bits<Type::word>;
using RawPair = PopFromStack<Raw, Raw>;

// Each variant is its own instruction and its own component.
template <Intrinsic Which = Intrinsic::none>
struct Variant : Plain<"variant", "", Which> {
  static constexpr bool is_quick = true;
};

template <class From, class To>
struct ConvertTo : Variant<Intrinsic::convert_typed> {
  static PushToStack<To> execute(const ConvertTo&, PopFromStack<From> in) noexcept {
    const From value = std::get<0>(in);
    if constexpr (std::floating_point<From> && std::integral<To>) {
      using Limits = std::numeric_limits<To>;
      if (std::isnan(value)) return To{};
      if constexpr (!std::same_as<To, bool>) {
        if (value <= static_cast<From>(Limits::min())) return Limits::min();
        if (value >= static_cast<From>(Limits::max())) return Limits::max();
      }
    }
    return static_cast<To>(value);
  }
};

template <class Float>
struct ToWord : Variant<> {
  static PushToStack<Raw> execute(const ToWord&, PopFromStack<Float> in) noexcept {
    const Float value = std::get<0>(in);
    return Raw{to_bits(std::isnan(value) ? std::numeric_limits<Float>::quiet_NaN() : value)};
  }
};

template <class T>
struct Box : Variant<Intrinsic::box_typed> {
  static PushToStack<Owned> execute(const Box&, PopFromStack<T> in, Context& context) {
    const T value = std::get<0>(in);
    if constexpr (std::same_as<T, bool>) {
      return context.own(heap::from_bool(value));
    } else if constexpr (std::floating_point<T>) {
      if (!std::isfinite(value)) {
        raise_fault(errors::bad_float, "a term cannot hold a NaN or an infinity");
      }
      return context.own(heap::make_float(value, context.account.heap));
    } else {
      if (!std::in_range<std::int64_t>(value)) {
        raise_fault(errors::overflow, "a term cannot hold a u64 above the i64 range");
      }
      return context.own(heap::make_int(static_cast<std::int64_t>(value), context.account.heap));
    }
  }
};

template <class T>
struct Unbox : Variant<Intrinsic::unbox_typed> {
  static PushToStack<T> execute(const Unbox&, PopFromStack<Borrowed> in) {
    const Word word = std::get<0>(in).word;
    if constexpr (std::same_as<T, bool>) {
      expect(Kind::boolean, word);
      return word == heap::true_word;
    } else if constexpr (std::floating_point<T>) {
      if (heap::kind_of(word) == Kind::integer) return static_cast<T>(heap::int_of(word));
      expect(Kind::floating, word);
      return heap::float_of(word);
    } else {
      const std::int64_t value = expect_int(word);
      if (!std::in_range<T>(value)) raise_fault(errors::overflow, "a u64 cannot be negative");
      return static_cast<T>(value);
    }
  }
};

struct GetAt : Variant<Intrinsic::get_at> {
  static PushToStack<Owned> execute(const GetAt&, PopFromStack<Borrowed, std::int64_t> in,
                                    Context& context) {
    Owned key = context.own(heap::make_int(std::get<1>(in), context.account.heap));
    return get(std::get<0>(in).word, key.word(), context);
  }
};

struct PutAt : Variant<Intrinsic::put_at> {
  static PushToStack<Owned> execute(const PutAt&, PopFromStack<Owned, std::int64_t, Owned> in,
                                    Context& context) {
    auto& [collection, key, value] = in;
    put(collection.word(), context.own(heap::make_int(key, context.account.heap)), std::move(value),
        context);
    return std::move(collection);
  }
};

struct HasKind : Variant<Intrinsic::has_kind> {
  static PushToStack<bool> execute(const HasKind&, RawPair in) noexcept {
    return quick::has_kind(std::get<0>(in).word, std::get<1>(in).word);
  }
};

struct IsListOf : Variant<Intrinsic::is_list_of> {
  static PushToStack<bool> execute(const IsListOf&, RawPair in) noexcept {
    return quick::is_list_of(std::get<0>(in).word, std::get<1>(in).word);
  }
};

struct IsListFrom : Variant<> {
  static PushToStack<bool> execute(const IsListFrom&, RawPair in) noexcept {
    const auto [list, length] = in;
    return heap::is_node_of(list.word, Kind::list) && heap::node_of(list.word).size >= length.word;
  }
};

template <Intrinsic Which>
struct Item : Variant<Which> {
  static PushToStack<Raw> execute(const Item&, RawPair in) noexcept {
    return Raw{heap::list_at(std::get<0>(in).word, std::get<1>(in).word)};
  }
};

struct ValueOf : Variant<Intrinsic::value_of> {
  static PushToStack<Raw> execute(const ValueOf&, RawPair in, Context& context) {
    return Raw{heap::map_find(std::get<0>(in).word, std::get<1>(in).word, context.account.meter)};
  }
};

struct Same : Variant<> {
  static PushToStack<bool> execute(const Same&, RawPair in, Context& context) {
    return heap::equal(std::get<0>(in).word, std::get<1>(in).word, context.account.meter);
  }
};

// The lowering has charged for it. A constant is no larger than the source that spells it.
struct CopyConstant : Variant<> {
  static PushToStack<Owned> execute(const CopyConstant&, PopFromStack<Raw> in, Context& context) {
    return heap::Parcel::unchecked(std::get<0>(in).word).into(context.account.heap);
  }
};

struct OfListing : Variant<> {
  const Listing* listing = nullptr;
};

struct BoxString {
  static constexpr bool is_quick = true;

  static PushToStack<Owned> execute(const OfListing& of, PopFromStack<Raw> in, Context& context) {
    const Word index = std::get<0>(in).word;
    if (index >= of.listing->strings.size()) raise_fault(errors::bad_key, "there is no such str");
    return context.own(heap::make_string(of.listing->strings[index].bytes(), context.account));
  }
};

struct ResolveFunction {
  static constexpr bool is_quick = true;

  static PushToStack<Raw> execute(const OfListing& of, RawPair in) {
    const auto [index, signature] = in;
    const Listing& listing = *of.listing;
    if (index.word >= listing.function_table.size()) {
      raise_fault(errors::bad_key, "there is no such fn");
    }
    const std::uint32_t function = listing.function_table[index.word];
    if (listing.functions[function].signature != signature.word) {
      raise_fault(errors::bad_type, "the function has another signature than call_indirect's");
    }
    return Raw{function};
  }
};

struct Trace : Plain<"trace", ""> {
  const Listing* listing = nullptr;
  Tracer tracer;

  static void execute(const Trace& trace, PopFromStack<std::uint32_t, std::uint32_t> in) {
    const auto [function, address] = in;
    const Instruction& instruction = trace.listing->code[address];
    trace.tracer({trace.listing->functions[function].name, trace.listing->line_of(instruction.at),
                  address, instruction.info->mnemonic});
  }
};

template <class Component, class Instruction = Component>
InstructionInfo describe() {
  return detail::describe_stateless<Component, Instruction>();
}

InstructionInfo as(Intrinsic intrinsic, InstructionInfo info) {
  info.intrinsic = intrinsic;
  return info;
}

template <class... Ts>
std::vector<InstructionInfo> describe_converts() {
  std::vector<InstructionInfo> all;
  const auto from = [&]<class From>(From) {
    (all.push_back(describe<ConvertTo<From, Ts>>()), ...);
  };
  (from(Ts()), ...);
  return all;
}

template <template <class> class Of>
std::vector<InstructionInfo> describe_boxable() {
  return {describe<Of<std::int64_t>>(), describe<Of<std::uint64_t>>(), describe<Of<double>>(),
          describe<Of<bool>>()};
}

std::size_t boxable_index(Type type) {
  constexpr std::array order{Type::i64, Type::u64, Type::f64, Type::boolean};
  return std::find(order.begin(), order.end(), type) - order.begin();
}

}  // namespace

const InstructionInfo& Variants::convert(Type from, Type to) const {
  return converts.at(static_cast<std::size_t>(from) * convertible + static_cast<std::size_t>(to));
}
const InstructionInfo& Variants::box(Type type) const { return boxes.at(boxable_index(type)); }
const InstructionInfo& Variants::unbox(Type type) const { return unboxes.at(boxable_index(type)); }

const Variants& variants() {
  const auto standard = [](std::string_view mnemonic) { return Machine().find(mnemonic)->info; };
  // Never destroyed, like a machine.
  static const Variants& all = *new Variants{
      .converts = describe_converts<std::int32_t, std::int64_t, std::uint32_t, std::uint64_t, float,
                                    double, bool>(),
      .boxes = describe_boxable<Box>(),
      .unboxes = describe_boxable<Unbox>(),
      .f32_to_word = describe<ToWord<float>>(),
      .f64_to_word = describe<ToWord<double>>(),
      .get_at = describe<GetAt>(),
      .put_at = describe<PutAt>(),
      .has_kind = describe<HasKind>(),
      .is_list_of = describe<IsListOf>(),
      .is_list_from = describe<IsListFrom>(),
      .leaf_item = describe<Item<Intrinsic::leaf_item>>(),
      .item = describe<Item<Intrinsic::none>>(),
      .value = describe<ValueOf>(),
      .same = describe<Same>(),
      .copy_constant = describe<CopyConstant>(),
      .box_string = describe<BoxString, OfListing>(),
      .resolve_function = as(Intrinsic::resolve_function, describe<ResolveFunction, OfListing>()),
      .trace = describe<Trace>(),
      .ne = standard("ne_u64"),
      .eq = standard("eq_u64"),
      .push = standard("push"),
      .put = standard("put"),
      .heap_reserve = standard("heap_reserve"),
      .heap_push = standard("heap_push"),
  };
  return all;
}

std::unique_ptr<const BoundOperands> bind_listing(const Listing& listing) {
  auto bound = std::make_unique<detail::Bound<OfListing>>();
  bound->instruction.listing = &listing;
  return bound;
}

std::unique_ptr<const BoundOperands> bind_tracer(const Listing& listing, Tracer tracer) {
  auto bound = std::make_unique<detail::Bound<Trace>>();
  bound->instruction.listing = &listing;
  bound->instruction.tracer = std::move(tracer);
  return bound;
}

}  // namespace hostel::sst
