#include "native/emitter.hpp"

namespace hostel::sst::native {

// Fiber has no virtual bases, so g++ and clang both give its members fixed offsets.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
namespace field {
Address fuel() { return qword[r15 + offsetof(Fiber, account.meter)]; }
Address heap_used() { return qword[r15 + offsetof(Fiber, account.heap.used)]; }
Address heap_room() { return qword[r15 + offsetof(Fiber, account.heap.room)]; }
Address io(std::size_t index) { return qword[r15 + offsetof(Fiber, io) + 8 * index]; }
Address frame() { return qword[r15 + offsetof(Fiber, frame)]; }
Address stack_end() { return qword[r15 + offsetof(Fiber, stack_end)]; }
Address resume_at() { return qword[r15 + offsetof(Fiber, resume_at)]; }
Address resume_via() { return qword[r15 + offsetof(Fiber, resume_via)]; }
Address blocks() { return qword[r15 + offsetof(Fiber, blocks)]; }
}  // namespace field
static_assert(offsetof(Fiber, account) == offsetof(Context, account), "r15 is the Context too");
#pragma GCC diagnostic pop

namespace {

// C++ preserves the first three.
constexpr int preserved_registers = 3;
constexpr std::array<Reg64, hot_integers> integer_registers{rbx, r12, r13, rsi, rdi,
                                                            r8,  r9,  r10, r11};
constexpr std::array<Xmm, hot_floats> float_registers{
    xmm2, xmm3, xmm4, xmm5, xmm6, xmm7, xmm8, xmm9, xmm10, xmm11, xmm12, xmm13, xmm14, xmm15};

}  // namespace

Emitter::Emitter(Image& image, const Routine& routine, std::uint32_t index)
    : image_(image),
      code_(image.code),
      routine_(routine),
      frame_(image.unit.frames[index]),
      index_(index),
      registers_(routine.slots.size(), -1),
      first_label_(code_.new_labels(routine.labels)),
      call_out_(code_.new_labels()),
      destroy_(code_.new_labels()),
      return_(code_.new_labels()) {
  std::int8_t integers = 0;
  std::int8_t floats = 0;
  for (std::size_t i = 0; i < routine.hot.size(); ++i) {
    const bool is_integer = routine.slots[routine.hot[i]] == SlotKind::integer;
    registers_[routine.hot[i]] = is_integer ? integers++ : floats++;
    if (!is_integer || integers > preserved_registers) clobbered_ |= 1U << i;
  }
}

const Reg64* Emitter::register_of(const Arg& arg) const {
  if (arg.is_constant || routine_.slots[arg.value] != SlotKind::integer) return nullptr;
  return registers_[arg.value] < 0 ? nullptr : &integer_registers.at(registers_[arg.value]);
}

const Xmm* Emitter::xmm_of(const Arg& arg) const {
  if (arg.is_constant || routine_.slots[arg.value] != SlotKind::floating) return nullptr;
  return registers_[arg.value] < 0 ? nullptr : &float_registers.at(registers_[arg.value]);
}

Address Emitter::home(std::size_t slot) { return qword[rbp + 8 * slot]; }

// Never changes the flags.
void Emitter::load(const Reg64& into, const Arg& arg) {
  if (arg.is_constant) {
    code_.mov(into, arg.value);
  } else if (const Reg64* from = register_of(arg)) {
    if (*from != into) code_.mov(into, *from);
  } else if (const Xmm* xmm = xmm_of(arg)) {
    code_.movq(into, *xmm);
  } else {
    code_.mov(into, home(arg.value));
  }
}

void Emitter::load(const Xmm& into, const Arg& arg) {
  if (const Xmm* from = xmm_of(arg)) {
    if (*from != into) code_.movaps(into, *from);
  } else if (arg.is_constant || register_of(arg) != nullptr) {
    code_.movq(into, in_register(arg, rax));
  } else {
    code_.movsd(into, home(arg.value));
  }
}

Reg64 Emitter::in_register(const Arg& arg, const Reg64& scratch) {
  if (const Reg64* own = register_of(arg)) return *own;
  load(scratch, arg);
  return scratch;
}

Xmm Emitter::in_xmm(const Arg& arg, const Xmm& scratch) {
  if (const Xmm* own = xmm_of(arg)) return *own;
  load(scratch, arg);
  return scratch;
}

void Emitter::store(const Arg& out, const Reg64& value) {
  if (const Reg64* into = register_of(out)) {
    if (*into != value) code_.mov(*into, value);
  } else if (const Xmm* xmm = xmm_of(out)) {
    code_.movq(*xmm, value);
  } else {
    code_.mov(home(out.value), value);
  }
}

void Emitter::store(const Arg& out, const Xmm& value) {
  if (const Xmm* into = xmm_of(out)) {
    if (*into != value) code_.movaps(*into, value);
  } else if (const Reg64* reg = register_of(out)) {
    code_.movq(*reg, value);
  } else {
    code_.movsd(home(out.value), value);
  }
}

void Emitter::pass(const Address& to, const Arg& arg) {
  if (arg.is_constant && fits_immediate(arg.value)) {
    code_.mov(to, arg.value);
  } else if (arg.use == Use::own) {
    acquire(rcx, arg);
    code_.mov(to, rcx);
  } else if (const Xmm* xmm = xmm_of(arg)) {
    code_.movsd(to, *xmm);
  } else {
    code_.mov(to, in_register(arg, rcx));
  }
}

void Emitter::acquire(const Reg64& into, const Arg& arg) {
  load(into, arg);
  if (arg.use != Use::own) return;
  if (arg.is_last) {
    code_.mov(home(arg.value), heap::null);
  } else {
    retain(into);
  }
}

void Emitter::retain(const Reg64& term) {
  code_.test(term.cvt8(), 1);
  const std::uint32_t skip = code_.skip_if(Condition::equal);
  code_.inc(dword[term - 1]);
  code_.land(skip);
}

void Emitter::release_rcx() {
  destroys_ = true;
  code_.test(cl, 1);
  const std::uint32_t no_node = code_.skip_if(Condition::equal);
  code_.dec(dword[rcx - 1]);
  const std::uint32_t is_shared = code_.skip_if(Condition::not_equal);
  code_.call_label(destroy_);
  code_.land(no_node);
  code_.land(is_shared);
}

void Emitter::release_if_last(const Arg& arg) {
  if (arg.use != Use::borrow || !arg.is_last) return;
  code_.mov(rcx, home(arg.value));
  code_.mov(home(arg.value), heap::null);
  release_rcx();
}

void Emitter::put_result(const Arg& out) {
  if (out.use == Use::replace) code_.mov(rcx, home(out.value));
  store(out, rax);
  if (out.use == Use::replace) release_rcx();
}

void Emitter::spill(std::uint32_t mask) {
  for (std::size_t i = 0; i < routine_.hot.size(); ++i) {
    if ((mask >> i & 1) != 0) pass(home(routine_.hot[i]), Arg::in_slot(routine_.hot[i]));
  }
}

void Emitter::reload(std::uint32_t mask) {
  for (std::size_t i = 0; i < routine_.hot.size(); ++i) {
    if ((mask >> i & 1) == 0) continue;
    const Arg slot = Arg::in_slot(routine_.hot[i]);
    if (const Reg64* reg = register_of(slot)) {
      code_.mov(*reg, home(slot.value));
    } else {
      code_.movsd(*xmm_of(slot), home(slot.value));
    }
  }
}

}  // namespace hostel::sst::native
