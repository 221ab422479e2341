// The common cases of term instructions in machine code. Each changes nothing until it knows that
// its case holds, so any other can still go to the instruction's `execute`.

#include "dialects/intrinsic.hpp"
#include "native/emitter.hpp"

namespace hostel::sst::native {

using namespace node;
using heap::Node;

bool Emitter::emit_term(const Op& op) {
  switch (op.info->intrinsic) {
    case Intrinsic::box_typed: emit_box(op); return true;
    case Intrinsic::unbox_typed: emit_unbox(op); return true;
    case Intrinsic::len: emit_length(op); return true;
    case Intrinsic::equal: emit_equal(op); return true;
    case Intrinsic::get:
    case Intrinsic::get_or:
    case Intrinsic::has:
    case Intrinsic::value_of: emit_look_up(op); return true;
    case Intrinsic::get_at: emit_get_at(op); return true;
    case Intrinsic::put:
    case Intrinsic::put_at:
    case Intrinsic::push: return emit_update(op);
    case Intrinsic::pop: return emit_pop(op);
    case Intrinsic::get_item: emit_get_item(op); return true;
    case Intrinsic::resolve_function: emit_resolve_function(op); return true;
    case Intrinsic::leaf_item: {
      const Reg64* own = register_of(out(op));
      code_.mov(own != nullptr ? *own : rax,
                qword[in_register(in(op), rax) + first_slot + 8 * in(op, 1).value]);
      if (own == nullptr) store(out(op), rax);
      return true;
    }
    default: return false;
  }
}

void Emitter::emit_length(const Op& op) {
  const Label slow = slow_step(op);
  load(rax, in(op));
  code_.test(al, 1);
  code_.jump_if(Condition::equal, slow);
  code_.cmp(kind(rax), static_cast<int>(Kind::string));
  const std::uint32_t is_string = code_.skip_if(Condition::equal);
  code_.cmp(kind(rax), static_cast<int>(Kind::list));
  code_.jump_if(Condition::below, slow);
  code_.land(is_string);
  code_.mov(rax, size(rax));
  release_if_last(in(op));
  store(out(op), rax);
}

// Unless both are nodes, their words say it.
void Emitter::emit_equal(const Op& op) {
  load(rax, in(op));
  load(rcx, in(op, 1));
  code_.mov(edx, eax);
  code_.and_(edx, ecx);
  code_.test(dl, 1);
  code_.jump_if(Condition::not_equal, slow_step(op));
  code_.cmp(rax, rcx);
  code_.set_al(Condition::equal);
  code_.movzx(eax, al);
  for (const Arg& arg : routine_.inputs(op)) release_if_last(arg);
  store(out(op), rax);
}

void Emitter::expect_node(const Reg64& term, Kind wanted, Label otherwise) {
  code_.test(term.cvt8(), 1);
  code_.jump_if(Condition::equal, otherwise);
  code_.cmp(kind(term), static_cast<int>(wanted));
  code_.jump_if(Condition::not_equal, otherwise);
}

void Emitter::emit_new_node(const Op& op) {
  const std::size_t words = heap::header_words + op.inputs;
  const Label allocated = code_.new_labels();
  const Label slow = cold([this, &op, words, allocated] {
    call_out(slow::allocate, words, op.site);
    code_.mov(rax, field::io(0));
    code_.jump(allocated);
  });
  allocate(words, slow);
  code_.bind(allocated);
  const auto header =
      std::bit_cast<std::array<Word, 2>>(new_node_header(static_cast<Kind>(op.target), op.inputs));
  pass(qword[rax], Arg::constant(header[0]));
  pass(qword[rax + 8], Arg::constant(header[1]));
  for (std::size_t i = 0; i < op.inputs; ++i) pass(qword[rax + sizeof(Node) + 8 * i], in(op, i));
  code_.inc(rax);
  put_result(out(op));
}

void Emitter::emit_test(const Op& op, Label mismatch) {
  const auto ask = [this, &op, mismatch] {
    call_plain(std::bit_cast<Word>(op.info->pure), op);
    code_.test(eax, eax);
    code_.jump_if(Condition::equal, mismatch);
  };
  const Word operand = in(op, 1).value;
  const auto wanted = static_cast<Kind>(operand);
  const bool tests_kind = op.info->intrinsic == Intrinsic::has_kind;
  if (op.info->intrinsic == Intrinsic::is_list_of) {
    const Reg64 term = in_register(in(op), rax);
    expect_node(term, Kind::list, mismatch);
    code_.cmp(size(term), static_cast<std::uint32_t>(operand));
    code_.jump_if(Condition::not_equal, mismatch);
  } else if (tests_kind && wanted >= Kind::actor) {
    expect_node(in_register(in(op), rax), wanted, mismatch);
  } else if (tests_kind && wanted == Kind::integer) {
    const Label passed = code_.new_labels();
    code_.test(in_register(in(op), rax).cvt8(), 2);
    code_.jump_if(Condition::equal, cold([this, &op, mismatch, passed] {
                    expect_node(in_register(in(op), rax), Kind::integer, mismatch);
                    code_.jump(passed);
                  }));
    code_.bind(passed);
  } else if (tests_kind && wanted == Kind::floating) {
    const Label passed = code_.new_labels();
    expect_node(in_register(in(op), rax), wanted, cold([this, ask, passed] {
                  ask();
                  code_.jump(passed);
                }));
    code_.bind(passed);
  } else {
    ask();
  }
}

void Emitter::emit_box(const Op& op) {
  const Type type = op.info->pops[0].type;
  if (type == Type::f64) {
    const Label slow = slow_step(op);
    load(rax, in(op));
    code_.shr(rax, 52);
    code_.inc(eax);
    code_.test(eax, 0x7FF);  // A NaN or an infinity has all the bits of its exponent.
    code_.jump_if(Condition::equal, slow);
    allocate(heap::header_words, slow);
    const auto header = std::bit_cast<std::array<Word, 2>>(new_node_header(Kind::floating, 0));
    pass(qword[rax], Arg::constant(header[0]));
    pass(qword[rax + 8], in(op));
    code_.inc(rax);
    return put_result(out(op));
  }
  const Reg64 value = in_register(in(op), rcx);
  if (type == Type::boolean) {
    code_.lea(rax, ptr[value * 8 + heap::false_word]);
  } else {
    const Label slow = slow_step(op);
    if (type == Type::u64) {
      code_.test(value, value);
      code_.jump_if(Condition::negative, slow);
    }
    code_.imul(rax, value, 4);
    code_.jump_if(Condition::overflow, slow);
    code_.or_(rax, 2);
  }
  put_result(out(op));
}

// A term that is no node needs no release. Of all words, only a small int has bit 1 set.
void Emitter::emit_unbox(const Op& op) {
  const Type type = op.info->pushes[0];
  const Label slow = slow_step(op);
  load(rax, in(op));
  if (type == Type::f64) {
    expect_node(rax, Kind::floating, slow);
    code_.mov(rax, size(rax));
    release_if_last(in(op));
  } else if (type == Type::boolean) {
    code_.sub(rax, heap::false_word);
    code_.ror(rax, 3);
    code_.cmp(rax, 1);
    code_.jump_if(Condition::above, slow);
  } else {
    code_.test(al, 2);
    code_.jump_if(Condition::equal, slow);
    code_.sar(rax, 2);
    if (type == Type::u64) code_.jump_if(Condition::negative, slow);
  }
  store(out(op), rax);
}

}  // namespace hostel::sst::native
