// Integer `div` and `rem`. Every width is done in 64 bits, on extended operands.

#include <bit>

#include "dialects/intrinsic.hpp"
#include "native/emitter.hpp"

namespace hostel::sst::native {
namespace {

__extension__ using Wide = unsigned __int128;

}  // namespace

void Emitter::emit_division(const Op& op) {
  const Type type = op.info->type;
  const Arg& right = in(op, 1);
  Word divisor = is_32_bit(type) ? right.value & UINT32_MAX : right.value;
  if (type == Type::i32) divisor = static_cast<std::int32_t>(divisor);
  if (right.is_constant && static_cast<std::int64_t>(divisor) > 1) {
    emit_division_by(op, divisor);
  } else {
    // 0 and -1 are the divisors that may fault.
    load_extended(rcx, right, type);
    code_.lea(rax, ptr[rcx + 1]);
    code_.cmp(rax, 1);
    code_.jump_if(Condition::below_or_equal, slow_step(op));
    load_extended(rax, in(op), type);
    if (is_signed(type)) {
      code_.cqo();
      code_.idiv(rcx);
    } else {
      code_.xor_(edx, edx);
      code_.div(rcx);
    }
    if (op.info->intrinsic == Intrinsic::rem) code_.mov(rax, rdx);
  }
  if (is_32_bit(type)) code_.mov(eax, eax);
  store(out(op), rax);
}

// Multiplies by a reciprocal, by the method of Granlund and Montgomery. The result is in rax.
void Emitter::emit_division_by(const Op& op, Word divisor) {
  const Type type = op.info->type;
  const bool wants_remainder = op.info->intrinsic == Intrinsic::rem;
  const int bits = static_cast<int>(std::bit_width(divisor - 1));
  load_extended(rcx, in(op), type);
  if (std::has_single_bit(divisor)) {
    code_.mov(rdx, rcx);
    if (is_signed(type)) {  // Rounds towards zero.
      code_.sar(rdx, 63);
      code_.shr(rdx, 64 - bits);
      code_.add(rdx, rcx);
    } else if (wants_remainder) {
      code_.mov(rax, divisor - 1);
      return code_.and_(rax, rcx);
    }
    is_signed(type) ? code_.sar(rdx, bits) : code_.shr(rdx, bits);
  } else if (is_signed(type)) {
    const Wide half_scale = Wide{1} << (62 + bits);
    const bool half_will_do = divisor - half_scale % divisor <= Wide{1} << (bits - 1);
    code_.mov(rax, static_cast<Word>((half_will_do ? half_scale : 2 * half_scale) / divisor + 1));
    code_.imul(rcx);
    if (!half_will_do) code_.add(rdx, rcx);
    code_.sar(rdx, bits - (half_will_do ? 2 : 1));
    code_.mov(rax, rcx);
    code_.shr(rax, 63);
    code_.add(rdx, rax);
  } else if (const Wide scale = Wide{1} << (63 + bits);
             divisor - scale % divisor <= Wide{1} << (is_32_bit(type) ? 31 + bits : bits - 1)) {
    code_.mov(rax, static_cast<Word>(scale / divisor + 1));  // Near enough to need no fix-up.
    code_.mul(rcx);
    code_.shr(rdx, bits - 1);
  } else {
    code_.mov(rax, static_cast<Word>((Wide{(Word{1} << bits) - divisor} << 64) / divisor + 1));
    code_.mul(rcx);
    code_.mov(rax, rcx);
    code_.sub(rax, rdx);
    code_.shr(rax, 1);
    code_.add(rdx, rax);
    code_.shr(rdx, bits - 1);
  }
  if (!wants_remainder) return code_.mov(rax, rdx);
  if (std::has_single_bit(divisor)) {
    code_.shl(rdx, bits);
  } else {
    code_.mov(rax, divisor);
    code_.imul(rdx, rax);
  }
  code_.mov(rax, rcx);
  code_.sub(rax, rdx);
}

}  // namespace hostel::sst::native
