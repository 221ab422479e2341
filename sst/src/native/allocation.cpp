// Taking nodes from the thread's cache of blocks and giving them back, in machine code.

#include "native/emitter.hpp"

namespace hostel::sst::native {

using namespace node;

void Emitter::allocate(std::size_t words, Label otherwise) {
  const std::size_t list = heap::class_of(words) * sizeof(heap::FreeList);
  static_assert(heap::class_of(heap::header_words + heap::fanout) < heap::block_classes);
  code_.mov(rdx, field::blocks());
  code_.mov(rax, qword[rdx + list + offsetof(heap::FreeList, head)]);
  code_.test(rax, rax);
  code_.jump_if(Condition::equal, otherwise);
  code_.mov(rcx, field::heap_used());
  code_.add(rcx, static_cast<std::uint32_t>(words));
  code_.cmp(rcx, field::heap_room());
  code_.jump_if(Condition::greater, otherwise);
  code_.mov(field::heap_used(), rcx);
  code_.mov(rcx, qword[rax]);
  code_.mov(qword[rdx + list + offsetof(heap::FreeList, head)], rcx);
  code_.inc(qword[rdx + list + offsetof(heap::FreeList, room)]);
}

// Takes in rcx a term whose last reference has gone, and keeps rax. It lets go of the slots from
// the last to the first, so that at any point C++ can take over what is left.
void Emitter::emit_destroy() {
  const Label slow = code_.new_labels();
  const Label next_slot = code_.new_labels();
  const Label emptied = code_.new_labels();
  code_.bind(destroy_);
  code_.push(rax);
  for (const Kind other : {Kind::string, Kind::actor}) {
    code_.cmp(kind(rcx), static_cast<int>(other));
    code_.jump_if(Condition::equal, slow);
  }
  code_.movzx(edx, count(rcx));
  code_.bind(next_slot);
  code_.sub(edx, 1);
  code_.jump_if(Condition::below, emptied);
  code_.mov(rax, qword[rcx + rdx * 8 + first_slot]);
  code_.test(al, 1);
  code_.jump_if(Condition::equal, next_slot);
  code_.dec(refs(rax));
  code_.jump_if(Condition::not_equal, next_slot);
  code_.inc(refs(rax));
  code_.inc(edx);
  code_.mov(count(rcx), dl);
  code_.jump(slow);

  code_.bind(emptied);
  code_.mov(count(rcx), 0);
  code_.movzx(eax, capacity(rcx));
  code_.add(eax, heap::header_words);
  static_assert(heap::class_of(7) * sizeof(heap::FreeList) == std::size_t{7 & ~1} * 8);
  code_.mov(edx, eax);
  code_.and_(edx, ~1);
  code_.shl(edx, 3);
  code_.add(rdx, field::blocks());
  code_.cmp(qword[rdx + offsetof(heap::FreeList, room)], 0);
  code_.jump_if(Condition::less_or_equal, slow);
  code_.dec(qword[rdx + offsetof(heap::FreeList, room)]);
  code_.sub(field::heap_used(), rax);
  code_.dec(rcx);
  code_.mov(rax, qword[rdx + offsetof(heap::FreeList, head)]);
  code_.mov(qword[rcx], rax);
  code_.mov(qword[rdx + offsetof(heap::FreeList, head)], rcx);
  code_.pop(rax);
  code_.ret();

  code_.bind(slow);
  code_.mov(rax, std::bit_cast<Word>(&slow::destroy));
  code_.call_label(call_out_);
  code_.pop(rax);
  code_.ret();
}

}  // namespace hostel::sst::native
