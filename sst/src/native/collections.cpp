// Reading and writing one place of a collection. A list or a string with an `i64` index is read in
// machine code, and all else by a call of `quick::find`.

#include "native/emitter.hpp"

namespace hostel::sst::native {

using namespace node;

// Leaves in rax the address of the slot, or null, and pays for it.
void Emitter::find_place(const Op& op, quick::Find find, Label slow, bool must_exist) {
  call_plain(std::bit_cast<Word>(find), op);
  if (must_exist) {
    code_.test(rax, rax);
    code_.jump_if(Condition::equal, slow);
  }
  code_.cmp(r14, rdx);
  code_.jump_if(Condition::less, slow);
  code_.sub(r14, rdx);
}

// Leaves in rax the item's leaf, and in rdx its place there. To write, every node on the way must
// be unshared.
void Emitter::descend_list(const Op& op, Label otherwise, bool is_writing) {
  const auto expect_own = [this, otherwise, is_writing] {
    if (!is_writing) return;
    code_.cmp(refs(rax), 1);
    code_.jump_if(Condition::not_equal, otherwise);
  };
  const auto descend = [this, &op, expect_own](const auto& places) {
    expect_own();
    load(rdx, in(op, 1));
    code_.shr(rdx, places);
    code_.and_(edx, heap::fanout - 1);
    code_.mov(rax, qword[rax + rdx * 8 + first_slot]);
  };
  const Label level_one = code_.new_labels();
  const Label leaf = code_.new_labels();
  load(rax, in(op));
  expect_node(rax, Kind::list, otherwise);
  code_.cmp(in_register(in(op, 1), rdx), size(rax));
  code_.jump_if(Condition::above_or_equal, otherwise);
  code_.cmp(level(rax), 1);
  code_.jump_if(Condition::below, leaf);
  code_.jump_if(Condition::above, cold([=, this] {
                  const Label level_two = code_.new_labels();
                  code_.cmp(level(rax), 2);
                  code_.jump_if(Condition::equal, level_two);
                  code_.movzx(ecx, level(rax));
                  code_.imul(ecx, ecx, heap::fanout_bits);
                  const std::uint32_t next_level = code_.here();
                  descend(cl);
                  code_.sub(ecx, heap::fanout_bits);
                  code_.cmp(ecx, 2 * heap::fanout_bits);
                  code_.loop_if(Condition::above, next_level);
                  code_.bind(level_two);
                  descend(2 * heap::fanout_bits);
                  code_.jump(level_one);
                }));
  code_.bind(level_one);
  descend(heap::fanout_bits);
  code_.bind(leaf);
  expect_own();
  load(rdx, in(op, 1));
  code_.and_(edx, heap::fanout - 1);
}

void Emitter::emit_get_at(const Op& op) {
  const Label found = code_.new_labels();
  const Label otherwise = cold([this, &op, found, slow = slow_step(op)] {
    const Label no_byte = code_.new_labels();
    load(rax, in(op));
    expect_node(rax, Kind::string, no_byte);
    const Reg64 index = in_register(in(op, 1), rdx);
    code_.cmp(index, size(rax));
    code_.jump_if(Condition::above_or_equal, no_byte);
    code_.movzx(eax, byte[rax + index + first_byte]);
    code_.lea(eax, ptr[rax * 4 + heap::from_small(0)]);
    code_.jump(found);
    code_.bind(no_byte);
    find_place(op, quick::at<quick::find>, slow, true);
    code_.mov(rax, qword[rax]);
    code_.jump(found);
  });
  descend_list(op, otherwise, false);
  code_.mov(rax, qword[rax + rdx * 8 + first_slot]);
  code_.bind(found);
  retain(rax);
  release_if_last(in(op));
  put_result(out(op));
}

void Emitter::emit_look_up(const Op& op) {
  const Intrinsic which = op.info->intrinsic;
  find_place(op, quick::find, slow_step(op), which == Intrinsic::get);
  code_.test(rax, rax);
  if (which == Intrinsic::has) {
    code_.set_al(Condition::not_equal);
    code_.movzx(eax, al);
  } else {
    load(rcx, which == Intrinsic::get_or ? in(op, 2) : Arg::constant(heap::absent));
    const std::uint32_t is_missing = code_.skip_if(Condition::equal);
    code_.mov(rcx, qword[rax]);
    code_.land(is_missing);
    code_.mov(rax, rcx);
    if (which != Intrinsic::value_of) retain(rax);
  }
  for (const Arg& arg : routine_.inputs(op)) release_if_last(arg);
  put_result(out(op));
}

// `put` and `push`, on a collection that is moved in.
bool Emitter::emit_update(const Op& op) {
  if (!in(op).is_last) return false;
  const Intrinsic which = op.info->intrinsic;
  const Label slow = slow_step(op);
  if (which == Intrinsic::put_at) {
    const Label found = code_.new_labels();
    const Label otherwise = cold([this, &op, found, slow] {
      find_place(op, quick::at<quick::find_own>, slow, true);
      code_.jump(found);
    });
    descend_list(op, otherwise, true);
    code_.lea(rax, ptr[rax + rdx * 8 + first_slot]);
    code_.bind(found);
  } else {
    find_place(op, which == Intrinsic::put ? quick::find_own : quick::extend, slow, true);
  }
  acquire(rdx, in(op, op.inputs - 1));
  code_.mov(rcx, qword[rax]);
  code_.mov(qword[rax], rdx);
  if (which != Intrinsic::push) release_rcx();
  if (which == Intrinsic::put && in(op, 1).is_last) {
    acquire(rcx, in(op, 1));
    release_rcx();
  }
  if (in(op).is_slot(out(op).slot())) return true;
  acquire(rax, in(op));
  put_result(out(op));
  return true;
}

bool Emitter::emit_pop(const Op& op) {
  if (!in(op).is_last) return false;
  find_place(op, quick::shrink, slow_step(op), true);
  acquire(rcx, in(op));
  code_.mov(rax, qword[rax]);
  store(out(op), rcx);  // With two results, both go to temporaries, which hold nothing.
  store(routine_.outputs(op)[1], rax);
  return true;
}

void Emitter::emit_get_item(const Op& op) {
  call_plain(std::bit_cast<Word>(&quick::object_item), op);
  code_.test(rax, rax);
  code_.jump_if(Condition::equal, slow_step(op));
  code_.mov(rax, qword[rax]);
  store(out(op), rax);
}

}  // namespace hostel::sst::native
