#include "lower/builder.hpp"

#include "dialects/variants.hpp"
#include "hostel/core/heap/parcel.hpp"

namespace hostel::sst {
namespace {

constexpr std::size_t lazy_values = 8;

SlotKind kind_for(Type type, SlotKind for_terms) {
  if (type == Type::term) return for_terms;
  return is_float(type) ? SlotKind::floating : SlotKind::integer;
}

}  // namespace

Builder::Builder(const Listing& listing, std::uint32_t function, Unit& unit)
    : listing_(listing), function_(function), unit_(unit) {
  const Function& source = listing.functions[function];
  const Signature& signature = listing.signatures[source.signature];
  Frame& frame = unit.frames[function];
  locate(source.at);
  frame.entry_site = site();
  frame.parameters = static_cast<std::uint32_t>(signature.parameters.size());
  frame.first_parameter = first_local_slot_ = first_parameter(signature.results.size());
  routine_.slots.assign(first_local_slot_, SlotKind::reserved);
  for (std::uint32_t i = 0; i < source.local_count; ++i) {
    routine_.add_slot(kind_for(listing.locals[source.first_local + i].type, SlotKind::term_local));
  }
  first_temporary_slot_ = static_cast<std::uint32_t>(routine_.slots.size());
}

void Builder::locate(std::uint32_t at) {
  at_ = at;
  site_ = none;
}

std::uint32_t Builder::site() {
  if (site_ == none) {
    site_ = static_cast<std::uint32_t>(unit_.sites.size());
    unit_.sites.push_back({function_, function_, at_, none});
  }
  return site_;
}

void Builder::begin_block(std::uint32_t stack) {
  base_ = stack;
  pushed_.clear();
  block_start_ = routine_.ops.size();
  emit({OpCode::charge});
}

void Builder::charge(std::uint64_t reductions) {
  routine_.ops[block_start_].target += static_cast<std::uint32_t>(reductions);
}

std::uint32_t Builder::depth() const {
  return listing_.stacks[base_].depth + static_cast<std::uint32_t>(pushed_.size());
}

void Builder::push(Pending value) {
  pushed_.push_back(value);
  if (pushed_.size() > lazy_values) settle(pushed_.size() - lazy_values - 1, false);
}

Pending Builder::pop() {
  if (!pushed_.empty()) {
    const Pending value = pushed_.back();
    pushed_.pop_back();
    return value;
  }
  const StackEntry& entry = listing_.stacks[base_];
  const auto type = static_cast<Type>(entry.top);
  base_ = entry.below;
  return {type, temporary(type == Type::term ? type : Type::word, depth()).place};
}

void Builder::settle(std::size_t index, bool for_next_block) {
  Pending& value = pushed_[index];
  if (!for_next_block && (value.place.is_constant || is_temporary(value))) return;
  const auto at_depth = listing_.stacks[base_].depth + static_cast<std::uint32_t>(index);
  const bool keeps_class = !for_next_block || value.type == Type::term;
  const Pending home{value.type, temporary(keeps_class ? value.type : Type::word, at_depth).place};
  if (!value.place.is_slot(home.place.slot())) move(home, value);
  value = home;
}

void Builder::settle_stack() {
  for (std::size_t index = 0; index < pushed_.size(); ++index) settle(index, true);
}

Pending Builder::local(std::uint32_t index) const {
  const Local& local = listing_.locals[listing_.functions[function_].first_local + index];
  return {local.type, Arg::in_slot(first_local_slot_ + index)};
}

void Builder::store(std::uint32_t index, Pending value) {
  const Pending to = local(index);
  value = narrow(value, to.type, depth());
  for (std::size_t i = pushed_.size() - std::min(pushed_.size(), lazy_values); i < pushed_.size();
       ++i) {
    if (pushed_[i].place.is_slot(to.place.slot())) settle(i, false);
  }
  if (const std::optional<Op> op = retract(value)) {
    routine_.outputs(routine_.ops.emplace_back(*op))[0] = output(to);
  } else {
    move(to, value);
  }
}

Pending Builder::temporary(Type type, std::uint32_t depth) {
  const SlotKind kind = kind_for(type, SlotKind::term_temporary);
  auto& slots = temporaries_[holds_terms(kind) ? 2 : kind == SlotKind::floating ? 1 : 0];
  if (slots.size() <= depth) slots.resize(depth + 1, none);
  if (slots[depth] == none) slots[depth] = routine_.add_slot(kind);
  return {type, Arg::in_slot(slots[depth])};
}

bool Builder::is_temporary(const Pending& value) const {
  return !value.place.is_constant && value.place.slot() >= first_temporary_slot_;
}

Arg Builder::input(const Pending& value, Use use) const {
  if (value.type != Type::term || value.place.is_constant) return value.place;
  const std::uint32_t slot = value.place.slot();
  return Arg::in_slot(slot, use, routine_.slots[slot] == SlotKind::term_temporary);
}

Arg Builder::output(const Pending& value) const {
  if (value.type != Type::term) return value.place;
  return Arg::in_slot(value.place.slot(), is_temporary(value) ? Use::fresh : Use::replace);
}

Op& Builder::emit(Op op, std::span<const Arg> in, std::span<const Arg> out) {
  if (op.code != OpCode::label && op.code != OpCode::move) op.site = site();
  return routine_.emit(op, in, out);
}

void Builder::move(const Pending& to, const Pending& from) {
  emit({OpCode::move}, std::array{input(from, Use::own)}, std::array{output(to)});
}

void Builder::drop(const Pending& value) {
  const Arg arg = input(value, Use::borrow);
  if (arg.use == Use::borrow) emit({OpCode::drop}, std::array{arg});
}

Pending Builder::apply(const InstructionInfo& info, std::initializer_list<Arg> in,
                       std::uint32_t depth, const BoundOperands* bound) {
  const Pending result = temporary(info.pushes[0], depth);
  emit({.code = OpCode::step, .info = &info, .bound = bound}, in, std::array{output(result)});
  return result;
}

void Builder::branch(const InstructionInfo& test, Arg left, Arg right, bool when,
                     std::uint32_t label) {
  emit({.code = OpCode::branch, .when = when, .target = label, .info = &test},
       std::array{left, right});
}

// A temporary is read only through its own stack entry, which the caller has just popped.
std::optional<Op> Builder::retract(const Pending& value) {
  const Op last = routine_.ops.back();
  if (!is_temporary(value) || last.outputs != 1 ||
      !routine_.outputs(last)[0].is_slot(value.place.slot())) {
    return std::nullopt;
  }
  routine_.ops.pop_back();
  return last;
}

void Builder::lend_constant(Pending& value) {
  if (routine_.ops.back().info != &variants().copy_constant) return;
  if (const std::optional<Op> copy = retract(value)) value.place = routine_.inputs(*copy)[0];
}

Pending Builder::convert(const Pending& value, Type to, std::uint32_t depth) {
  const Type from = value.type > Type::boolean ? Type::u64 : value.type;
  const bool keeps_bits =
      from == to || (is_integer(to) && !is_32_bit(to) && !is_float(from) && from != Type::i32);
  if (keeps_bits) return {to, value.place};
  const InstructionInfo& info = variants().convert(from, to);
  if (value.place.is_constant) return {to, Arg::constant(info.pure(value.place.value, 0))};
  return apply(info, {value.place}, depth);
}

Pending Builder::narrow(const Pending& value, Type to, std::uint32_t depth) {
  if (value.type != Type::word) return value;
  if (to == Type::boolean) return convert(value, to, depth);
  return {to, is_32_bit(to) ? convert(value, Type::u32, depth).place : value.place};
}

Pending Builder::box(const Pending& value, std::uint32_t depth) {
  if (value.type == Type::term) return value;
  if (value.type == Type::str) {
    const Word index = value.place.value;
    if (value.place.is_constant) return constant_term(listing_.strings[index], depth);
    return apply(variants().box_string, {value.place}, depth, unit_.listing_operands.get());
  }
  Type wide = value.type > Type::boolean ? Type::u64 : value.type;
  if (is_32_bit(wide)) wide = wide == Type::f32 ? Type::f64 : Type::i64;
  const Arg bits = convert(value, wide, depth).place;
  const auto number = static_cast<std::int64_t>(bits.value);
  if (bits.is_constant && wide == Type::boolean) {
    return {Type::term, Arg::constant(heap::from_bool(number != 0))};
  }
  if (bits.is_constant && wide != Type::f64 && heap::fits_small(number) &&
      (wide == Type::i64 || number >= 0)) {
    return {Type::term, Arg::constant(heap::from_small(number))};
  }
  return apply(variants().box(wide), {bits}, depth);
}

Pending Builder::constant_term(const Term& term, std::uint32_t depth) {
  const Arg word = Arg::constant(term.word());
  if (!heap::is_node(term.word())) return {Type::term, word};
  // Words of a message's ordinary keys and tags are part of the instruction's one reduction.
  const std::int64_t words = term.kind() == Kind::string
                                 ? heap::words_of(heap::node_of(term.word()))
                                 : heap::Parcel::unchecked(term.word()).words();
  if (words > 8) charge(words);
  return apply(variants().copy_constant, {word}, depth);
}

}  // namespace hostel::sst
