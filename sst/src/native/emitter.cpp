#include "native/emitter.hpp"

#include "dialects/intrinsic.hpp"

namespace hostel::sst::native {

void Emitter::emit() {
  emit_entry();
  for (const Op& op : routine_.ops) {
    emit(op);
    if (after_op_) code_.bind(*std::exchange(after_op_, std::nullopt));
    if (code_.here() > image_.max_bytes) raise_code_too_large(image_.max_bytes);
  }
  if (shares_return_) {
    code_.bind(return_);
    emit_return(0);
  }
  for (; !cold_.empty(); cold_.pop_front()) {
    code_.bind(cold_.front().first);
    cold_.front().second();
    if (code_.here() > image_.max_bytes) raise_code_too_large(image_.max_bytes);
  }
  emit_call_out();
}

void Emitter::emit_entry() {
  while (code_.here() % 16 != 0) code_.int3();
  code_.bind(image_.entry_of(index_));
  code_.pop(home(0));
  for (const std::uint32_t slot : image_.unit.terms_of(frame_).subspan(frame_.term_parameters)) {
    code_.mov(home(slot), heap::null);
  }
  std::uint32_t parameters = 0;
  for (std::size_t i = 0; i < routine_.hot.size(); ++i) {
    if (routine_.hot[i] < frame_.first_parameter + frame_.parameters) parameters |= 1U << i;
  }
  reload(parameters);
  if (frame_.reach == frame_.size) return;
  const Label has_room = code_.new_labels();
  code_.lea(rax, home(frame_.reach));
  code_.cmp(rax, field::stack_end());
  code_.jump_if(Condition::above, cold([this, has_room] {
                  call_out(slow::grow_stack, frame_.reach, frame_.entry_site);
                  code_.jump(has_room);
                }));
  code_.bind(has_room);
}

void Emitter::emit(const Op& op) {
  switch (op.code) {
    case OpCode::label: return code_.bind(label(op.target));
    case OpCode::jump: return code_.jump(label(op.target));
    case OpCode::branch: return emit_branch(op);
    case OpCode::charge:
      code_.sub(r14, op.target);
      return code_.jump_if(Condition::less, cold([this, &op, next = after_op()] {
                             call_out(slow::refuel, 0, op.site);
                             code_.jump(next);
                           }));
    case OpCode::move:
      if (out(op).use != Use::bits) {
        acquire(rax, in(op));
        return put_result(out(op));
      }
      if (const Xmm* xmm = xmm_of(out(op))) return load(*xmm, in(op));
      if (const Reg64* reg = register_of(out(op))) return load(*reg, in(op));
      return pass(home(out(op).value), in(op));
    case OpCode::drop: return release_if_last(in(op));
    case OpCode::step:
      if (emit_scalar(op) || emit_term(op)) return;
      if (op.info->pure != nullptr) {
        call_plain(std::bit_cast<Word>(op.info->pure), op);
        return store(out(op), rax);
      }
      begin_step(op);
      return finish_step(op);
    case OpCode::new_node: return emit_new_node(op);
    case OpCode::call:
    case OpCode::call_indirect: return emit_call(op);
    case OpCode::ret: return emit_ret(op);
    case OpCode::halt: return call_out(slow::halt, 0, op.site);
  }
}

void Emitter::emit_branch(const Op& op) {
  if (is_comparison(op.info->intrinsic)) {
    const Condition holds = emit_comparison(op);
    return code_.jump_if(op.when ? holds : !holds, label(op.target));
  }
  emit_test(op, op.when ? after_op() : label(op.target));
  if (op.when) code_.jump(label(op.target));
}

void Emitter::emit_resolve_function(const Op& op) {
  const Listing& listing = image_.listing;
  const Label slow = slow_step(op);
  load(rax, in(op));
  code_.cmp(rax, static_cast<std::uint32_t>(listing.function_table.size()));
  code_.jump_if(Condition::above_or_equal, slow);
  code_.mov(rcx, std::bit_cast<Word>(listing.function_table.data()));
  code_.mov(eax, dword[rcx + rax * sizeof(std::uint32_t)]);
  code_.imul(rdx, rax, sizeof(Function));
  code_.mov(rcx, std::bit_cast<Word>(&listing.functions.front().signature));
  code_.cmp(dword[rcx + rdx], static_cast<std::uint32_t>(in(op, 1).value));
  code_.jump_if(Condition::not_equal, slow);
  store(out(op), rax);
}

void Emitter::emit_call(const Op& op) {
  const bool is_direct = op.code == OpCode::call;
  const std::uint32_t count = is_direct ? op.inputs : op.inputs - 1;
  const std::uint32_t first = frame_.size + first_parameter(op.outputs);
  for (std::uint32_t i = 0; i < count; ++i) pass(home(first + i), in(op, i));
  if (!is_direct) {
    code_.load_address_in_rcx(image_.entry_table);
    code_.lea(rcx, ptr[rcx + in_register(in(op, count), rax) * 4 + 4]);
    code_.movsxd(rax, dword[rcx - 4]);
    code_.add(rax, rcx);
  }
  spill(op.live);
  code_.add(rbp, 8 * frame_.size);
  if (is_direct) {
    code_.call_label(image_.entry_of(op.target));
  } else {
    code_.call(rax);
  }
  image_.return_points.push_back({code_.here(), op.site});
  code_.sub(rbp, 8 * frame_.size);
  reload(op.live);
  for (std::uint32_t i = 0; i < op.outputs; ++i) {
    if (i > 0) code_.mov(rax, home(frame_.size + i));
    put_result(routine_.outputs(op)[i]);
  }
}

void Emitter::emit_ret(const Op& op) {
  if (op.inputs > 0) acquire(rax, in(op));
  for (std::uint32_t i = 1; i < op.inputs; ++i) pass(home(i), in(op, i));
  constexpr std::uint32_t most_own_releases = 3;
  if (frame_.term_locals - std::popcount(op.target) <= most_own_releases)
    return emit_return(op.target);
  shares_return_ = true;
  code_.jump(return_);
}

void Emitter::emit_return(std::uint32_t empty) {
  for (const std::uint32_t slot : image_.unit.terms_of(frame_).first(frame_.term_locals)) {
    if ((std::exchange(empty, empty >> 1) & 1) != 0) continue;
    code_.mov(rcx, home(slot));
    release_rcx();
  }
  code_.push(home(0));
  code_.ret();
}

// Takes the function in rax and its argument in rcx. Guest code runs with the host's stack eight
// bytes off alignment, so it is aligned in here.
void Emitter::emit_call_out() {
  const Label proceed = code_.new_labels();
  const Label stop = code_.new_labels();
  const Label resume = code_.new_labels();
  code_.bind(call_out_);
  spill(clobbered_);
  code_.mov(field::fuel(), r14);
  code_.mov(field::frame(), rbp);
  code_.mov(rdi, r15);
  code_.mov(rsi, rcx);
  code_.call(rax);
  code_.test(eax, eax);
  code_.jump_if(Condition::not_equal, stop);
  code_.mov(r14, field::fuel());
  code_.mov(rbp, field::frame());
  code_.bind(proceed);
  reload(clobbered_);
  code_.ret();

  code_.bind(stop);
  spill(~clobbered_);
  code_.pop(field::resume_at());
  code_.load_address_in_rcx(resume);
  code_.mov(field::resume_via(), rcx);
  code_.jump(image_.leave);
  code_.bind(resume);
  reload(~clobbered_);
  code_.push(field::resume_at());
  code_.jump(proceed);

  if (destroys_) emit_destroy();
}

void Emitter::begin_step(const Op& op) {
  for (std::uint32_t i = 0; i < op.inputs; ++i) pass(field::io(i), in(op, i));
  call_out(op.info->step, std::bit_cast<Word>(op.bound), op.site);
}

void Emitter::finish_step(const Op& op) {
  for (const Arg& arg : routine_.inputs(op)) release_if_last(arg);
  for (std::uint32_t i = 0; i < op.outputs; ++i) {
    code_.mov(rax, field::io(i));
    put_result(routine_.outputs(op)[i]);
  }
}

void Emitter::call_out_to(Word function, Word argument, std::uint32_t site) {
  code_.mov(rax, function);
  if (argument != 0) code_.mov(rcx, argument);
  code_.call_label(call_out_);
  image_.return_points.push_back({code_.here(), site});
}

// The inputs are kept too, for a slow path after it.
void Emitter::call_plain(Word function, const Op& op) {
  std::uint32_t kept = op.live;
  for (std::size_t i = 0; i < routine_.hot.size(); ++i) {
    for (const Arg& arg : routine_.inputs(op)) kept |= arg.is_slot(routine_.hot[i]) ? 1U << i : 0;
  }
  spill(kept & clobbered_);
  if (op.inputs > 1) load(rcx, in(op, 1));
  if (op.inputs > 0) load(rdi, in(op));
  code_.mov(rsi, rcx);
  code_.mov(rdx, r15);
  code_.mov(rax, function);
  code_.push(rax);  // Aligns the stack.
  code_.call(rax);
  code_.pop(rcx);
  reload(kept & clobbered_);
}

Label Emitter::label(std::uint32_t index) const {
  return static_cast<Label>(static_cast<std::uint32_t>(first_label_) + index);
}

Label Emitter::cold(std::function<void()> body) {
  return cold_.emplace_back(code_.new_labels(), std::move(body)).first;
}

Label Emitter::after_op() {
  if (!after_op_) after_op_ = code_.new_labels();
  return *after_op_;
}

Label Emitter::slow_step(const Op& op) {
  return cold([this, &op, next = after_op()] {
    begin_step(op);
    finish_step(op);
    code_.jump(next);
  });
}

}  // namespace hostel::sst::native
