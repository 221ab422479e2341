// The cpu device in machine code. A 32-bit result has zeros above it, in an xmm register too.

#include "dialects/intrinsic.hpp"
#include "native/emitter.hpp"

namespace hostel::sst::native {
namespace {

using enum Intrinsic;

Reg sized(const Reg64& reg, Type type) { return is_32_bit(type) ? Reg(reg.cvt32()) : Reg(reg); }

bool is_immediate(const Arg& arg, Type type) {
  return arg.is_constant && (is_32_bit(type) || fits_immediate(arg.value));
}

std::uint32_t immediate(const Arg& arg) { return static_cast<std::uint32_t>(arg.value); }

bool can_round() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("sse4.1");
#else
  return false;
#endif
}

bool commutes(Intrinsic which) { return which != sub && which != div; }

Condition condition_of(Intrinsic which, bool has_sign) {
  switch (which) {
    case eq: return Condition::equal;
    case ne: return Condition::not_equal;
    case lt: return has_sign ? Condition::less : Condition::below;
    case gt: return has_sign ? Condition::greater : Condition::above;
    case le: return has_sign ? Condition::less_or_equal : Condition::below_or_equal;
    default: return has_sign ? Condition::greater_or_equal : Condition::above_or_equal;
  }
}

}  // namespace

bool Emitter::emit_scalar(const Op& op) {
  const Intrinsic which = op.info->intrinsic;
  if (which < add || which > convert_typed) return false;
  if (which == convert_typed) return emit_conversion(op);
  if (is_comparison(which)) {
    code_.set_al(emit_comparison(op));
    code_.movzx(eax, al);
    store(out(op), rax);
  } else if (is_float(op.info->type)) {
    return emit_float(op);
  } else if (which == div || which == rem) {
    emit_division(op);
  } else if (which >= shl && which <= ror) {
    emit_shift(op);
  } else if (which >= logic_not && which <= logic_xor) {
    emit_logic(op);
  } else {
    emit_integer(op);
  }
  return true;
}

Condition Emitter::emit_comparison(const Op& op) {
  const Intrinsic which = op.info->intrinsic;
  const Type type = op.info->type;
  if (!is_float(type)) {
    const Reg left = sized(in_register(in(op), rax), type);
    if (is_immediate(in(op, 1), type)) {
      code_.cmp(left, immediate(in(op, 1)));
    } else {
      code_.cmp(left, sized(in_register(in(op, 1), rcx), type));
    }
    return condition_of(which, is_signed(type));
  }
  if (which == eq || which == ne) {
    load(xmm0, in(op));
    const Xmm right = in_xmm(in(op, 1), xmm1);
    type == Type::f32 ? code_.cmpeqss(xmm0, right) : code_.cmpeqsd(xmm0, right);
    code_.movd(eax, xmm0);
    code_.test(eax, eax);
    return which == eq ? Condition::not_equal : Condition::equal;
  }
  // Only "above" and "above or equal" are false for a NaN, so the larger side goes first.
  const bool swaps = which == lt || which == le;
  const Xmm larger = in_xmm(in(op, swaps ? 1 : 0), xmm0);
  const Xmm smaller = in_xmm(in(op, swaps ? 0 : 1), xmm1);
  type == Type::f32 ? code_.ucomiss(larger, smaller) : code_.ucomisd(larger, smaller);
  return which == lt || which == gt ? Condition::above : Condition::above_or_equal;
}

void Emitter::emit_integer(const Op& op) {
  const Intrinsic which = op.info->intrinsic;
  const Type type = op.info->type;
  Arg left = in(op);
  Arg right = which == neg ? Arg::constant(0) : in(op, 1);
  if (which != neg && commutes(which) && (left.is_constant || right.is_slot(out(op).slot()))) {
    std::swap(left, right);
  }
  const Reg64* own = register_of(out(op));
  const Reg64 work = own != nullptr && !right.is_slot(out(op).slot()) ? *own : rax;
  const Reg result = sized(work, type);
  const auto apply = [&](const auto& operand) {
    switch (which) {
      case add: return code_.add(result, operand);
      case sub: return code_.sub(result, operand);
      case bit_and: return code_.and_(result, operand);
      case bit_or: return code_.or_(result, operand);
      case bit_xor: return code_.xor_(result, operand);
      default: return code_.neg(result);
    }
  };
  const auto offset = static_cast<std::int32_t>(immediate(right));
  const bool is_small = is_immediate(right, type) && offset != INT32_MIN;
  if (is_small && (which == add || which == sub)) {
    code_.lea(result, ptr[in_register(left, work) + std::int64_t{which == add ? offset : -offset}]);
  } else if (is_small && which == mul &&
             (offset == 2 || offset == 3 || offset == 5 || offset == 9)) {
    const Reg64 factor = in_register(left, work);
    code_.lea(result, ptr[factor + factor * (offset - 1)]);
  } else if (is_small && which == mul && offset > 0 && std::has_single_bit(offset + 1U)) {
    load(rcx, left);
    load(work, left);
    code_.shl(result, std::countr_one(immediate(right)));
    code_.sub(result, sized(rcx, type));
  } else if (is_small && which == mul) {
    code_.imul(result, sized(in_register(left, work), type), offset);
  } else if (is_small) {
    load(work, left);
    apply(immediate(right));
  } else {
    const Reg operand = sized(in_register(right, rcx), type);
    load(work, left);
    which == mul ? code_.imul(result, operand) : apply(operand);
  }
  store(out(op), work);
}

void Emitter::emit_shift(const Op& op) {
  const Type type = op.info->type;
  const Arg& count = in(op, 1);
  const Reg64* own = register_of(out(op));
  const Reg64 work = own != nullptr ? *own : rax;
  const Reg result = sized(work, type);
  if (!count.is_constant) load(rcx, count);
  if (is_32_bit(type)) {
    code_.mov(result, in_register(in(op), work).cvt32());  // A shift by zero writes nothing.
  } else {
    load(work, in(op));
  }
  const auto apply = [&](const auto& places) {
    switch (op.info->intrinsic) {
      case shl: return code_.shl(result, places);
      case shr: return is_signed(type) ? code_.sar(result, places) : code_.shr(result, places);
      case rol: return code_.rol(result, places);
      default: return code_.ror(result, places);
    }
  };
  count.is_constant ? apply(static_cast<int>(count.value % result.getBit())) : apply(cl);
  store(out(op), work);
}

void Emitter::emit_logic(const Op& op) {
  const Intrinsic which = op.info->intrinsic;
  const auto truth_in_al = [&](const Arg& arg, Condition condition) {
    const Reg64 value = in_register(arg, rax);
    code_.test(value, value);
    code_.set_al(condition);
  };
  truth_in_al(in(op), which == logic_not ? Condition::equal : Condition::not_equal);
  if (which != logic_not) {
    code_.mov(ecx, eax);
    truth_in_al(in(op, 1), Condition::not_equal);
    if (which == logic_and) code_.and_(eax, ecx);
    if (which == logic_or) code_.or_(eax, ecx);
    if (which == logic_xor) code_.xor_(eax, ecx);
  }
  code_.movzx(eax, al);
  store(out(op), rax);
}

bool Emitter::emit_float(const Op& op) {
  const Intrinsic which = op.info->intrinsic;
  const bool is_single = op.info->type == Type::f32;
  if (which == rem || (which == floor && !can_round())) return false;
  Arg left = in(op);
  // Negation and `abs` are bit operations with a mask.
  const Word sign = Word{1} << (is_single ? 31 : 63);
  Arg right = op.inputs > 1 ? in(op, 1) : Arg::constant(which == abs ? ~sign : sign);
  if (op.inputs > 1 && commutes(which) && right.is_slot(out(op).slot())) std::swap(left, right);
  const Xmm* own = xmm_of(out(op));
  const Xmm work = own != nullptr && !right.is_slot(out(op).slot()) ? *own : xmm0;
  const Xmm operand = which == sqrt || which == floor ? work : in_xmm(right, xmm1);
  if (is_single && xmm_of(left) == nullptr) {
    code_.movd(work, in_register(left, rax).cvt32());  // It may be a raw word.
  } else {
    load(work, left);
  }
  switch (which) {
    case add: is_single ? code_.addss(work, operand) : code_.addsd(work, operand); break;
    case sub: is_single ? code_.subss(work, operand) : code_.subsd(work, operand); break;
    case mul: is_single ? code_.mulss(work, operand) : code_.mulsd(work, operand); break;
    case div: is_single ? code_.divss(work, operand) : code_.divsd(work, operand); break;
    case neg: code_.xorps(work, operand); break;
    case abs: code_.andps(work, operand); break;
    case sqrt: code_.sqrtsd(work, work); break;
    default: code_.roundsd(work, work, 0b1001); break;  // Down, and quietly.
  }
  store(out(op), work);
  return true;
}

void Emitter::load_extended(const Reg64& into, const Arg& arg, Type type) {
  if (type == Type::i32) {
    code_.movsxd(into, in_register(arg, into).cvt32());
  } else if (type == Type::u32) {
    code_.mov(into.cvt32(), in_register(arg, into).cvt32());
  } else {
    load(into, arg);
  }
}

bool Emitter::emit_conversion(const Op& op) {
  const Type from = op.info->pops[0].type;
  const Type to = op.info->pushes[0];
  if (to == Type::boolean || (is_float(from) && !is_float(to) && to != Type::i64)) return false;
  if (is_float(from)) {
    const Xmm value = in_xmm(in(op), xmm1);
    if (to == Type::i64) {
      // The processor gives the least i64 for what does not fit, and only that overflows here.
      from == Type::f32 ? code_.cvttss2si(rax, value) : code_.cvttsd2si(rax, value);
      code_.cmp(rax, 1);
      code_.jump_if(Condition::overflow, slow_step(op));
      store(out(op), rax);
      return true;
    }
    code_.xorps(xmm0, xmm0);
    from == Type::f32 ? code_.cvtss2sd(xmm0, value) : code_.cvtsd2ss(xmm0, value);
    store(out(op), xmm0);
    return true;
  }
  load_extended(rax, in(op), from);
  if (!is_float(to)) {
    if (is_32_bit(to)) code_.mov(eax, eax);
    store(out(op), rax);
    return true;
  }
  if (from == Type::u64) {
    code_.test(rax, rax);
    code_.jump_if(Condition::negative, slow_step(op));
  }
  code_.xorps(xmm0, xmm0);
  to == Type::f32 ? code_.cvtsi2ss(xmm0, rax) : code_.cvtsi2sd(xmm0, rax);
  store(out(op), xmm0);
  return true;
}

}  // namespace hostel::sst::native
