// The common cases of term instructions in machine code. Each changes nothing until it knows that
// its case holds, so any other can still go to the instruction's `execute`.

#include "dialects/intrinsic.hpp"
#include "native/emitter.hpp"

namespace hostel::sst::native {
namespace {

using heap::Node;

// A term's word is its node's address plus one.
Address refs(const Reg64& term) { return dword[term + offsetof(Node, refs) - 1]; }
Address kind(const Reg64& term) { return byte[term + offsetof(Node, kind) - 1]; }
Address level(const Reg64& term) { return byte[term + offsetof(Node, level) - 1]; }
Address size(const Reg64& term) { return qword[term + offsetof(Node, size) - 1]; }
constexpr std::size_t first_slot = sizeof(Node) - 1;

}  // namespace

bool Emitter::emit_term(const Op& op) {
  switch (op.info->intrinsic) {
    case Intrinsic::box_typed: return emit_box(op);
    case Intrinsic::unbox_typed: emit_unbox(op); return true;
    case Intrinsic::get_at: emit_get_at(op); return true;
    case Intrinsic::put_at: return emit_put_at(op);
    case Intrinsic::leaf_item: {
      const Reg64* own = register_of(out(op));
      code_.mov(own != nullptr ? *own : rax,
                qword[in_register(in(op), rax) + first_slot + 8 * in(op, 1).value]);
      if (own == nullptr) store(out(op), rax);
      return true;
    }
    case Intrinsic::len: {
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
      return true;
    }
    default: return false;
  }
}

void Emitter::expect_node(const Reg64& term, Kind wanted, Label otherwise) {
  code_.test(term.cvt8(), 1);
  code_.jump_if(Condition::equal, otherwise);
  code_.cmp(kind(term), static_cast<int>(wanted));
  code_.jump_if(Condition::not_equal, otherwise);
}

void Emitter::emit_new_node(const Op& op) {
  const std::size_t words = heap::header_words + op.inputs;
  const std::size_t list = heap::class_of(words) * sizeof(heap::FreeList);
  static_assert(heap::class_of(heap::header_words + heap::fanout) < heap::block_classes);
  const Label allocated = code_.new_labels();
  const Label slow = cold([this, &op, words, allocated] {
    call_out(slow::allocate, words, op.site);
    code_.mov(rax, field::io(0));
    code_.jump(allocated);
  });
  code_.mov(rdx, field::blocks());
  code_.mov(rax, qword[rdx + list + offsetof(heap::FreeList, head)]);
  code_.test(rax, rax);
  code_.jump_if(Condition::equal, slow);
  code_.mov(rcx, field::heap_used());
  code_.add(rcx, static_cast<std::uint32_t>(words));
  code_.cmp(rcx, field::heap_room());
  code_.jump_if(Condition::greater, slow);
  code_.mov(field::heap_used(), rcx);
  code_.mov(rcx, qword[rax]);
  code_.mov(qword[rdx + list + offsetof(heap::FreeList, head)], rcx);
  code_.inc(qword[rdx + list + offsetof(heap::FreeList, room)]);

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
  const auto through_step = [this, &op, mismatch] {
    begin_step(op);
    code_.cmp(field::io(0), 0);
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
  } else {
    through_step();
  }
}

bool Emitter::emit_box(const Op& op) {
  const Type type = op.info->pops[0].type;
  if (type == Type::f64) return false;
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
  return true;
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

// Leaves in rdx the address of the item's slot. To write, every node on the way must be unshared.
void Emitter::descend_list(const Op& op, Label slow, bool is_writing) {
  load(rax, in(op));
  expect_node(rax, Kind::list, slow);
  code_.cmp(in_register(in(op, 1), rdx), size(rax));
  code_.jump_if(Condition::above_or_equal, slow);
  code_.movzx(ecx, level(rax));
  static_assert(heap::fanout_bits == 5);
  code_.lea(ecx, ptr[rcx + rcx * 4]);
  const std::uint32_t next_level = code_.here();
  if (is_writing) {
    code_.cmp(refs(rax), 1);
    code_.jump_if(Condition::not_equal, slow);
  }
  load(rdx, in(op, 1));
  code_.shr(rdx, cl);
  code_.and_(edx, heap::fanout - 1);
  code_.lea(rdx, ptr[rax + rdx * 8 + first_slot]);
  code_.mov(rax, qword[rdx]);
  code_.sub(ecx, heap::fanout_bits);
  code_.loop_if(Condition::not_negative, next_level);
}

void Emitter::emit_get_at(const Op& op) {
  descend_list(op, slow_step(op), false);
  retain(rax);
  release_if_last(in(op));
  put_result(out(op));
}

bool Emitter::emit_put_at(const Op& op) {
  if (!in(op).is_last) return false;
  descend_list(op, slow_step(op), true);
  pass(qword[rdx], in(op, 2));
  code_.mov(rcx, rax);
  release_rcx();
  if (in(op).is_slot(out(op).slot())) return true;
  acquire(rax, in(op));
  put_result(out(op));
  return true;
}

}  // namespace hostel::sst::native
