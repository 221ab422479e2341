// The cells of everything but particular instructions: charges, calls, moves and the general step.

#include "interpreter/cell.hpp"

namespace hostel::sst::interpreter {
namespace {

Next stop(const Cell* cell, Word* frame, Fiber& fiber, Status status) {
  fiber.frame = frame;
  fiber.resume_at = std::bit_cast<Word>(cell);
  fiber.resume_via = static_cast<Word>(status);
  return {nullptr, nullptr};
}

[[gnu::noinline]] Next refuel(const Cell* cell, Word* frame, Fiber& fiber) noexcept {
  const Status status = slow::refuel(fiber, 0);
  return status == Status::done ? Next{cell + 1, frame} : stop(cell, frame, fiber, status);
}

Next charge(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  if ((fiber.account.meter.fuel() -= static_cast<std::int64_t>(cell->other)) < 0) [[unlikely]] {
    return refuel(cell, frame, fiber);
  }
  return go_on(cell, frame, fiber, last);
}

[[gnu::noinline]] Next grow_stack(const Cell* cell, Word* frame, Fiber& fiber) noexcept {
  fiber.frame = frame;
  const Status status = slow::grow_stack(fiber, cell->layout->reach);
  return status == Status::done ? Next{cell + 1, fiber.frame}
                                : stop(cell, fiber.frame, fiber, status);
}

Next move(const Cell* cell, Word* frame, Fiber& fiber, Word) noexcept {
  const Word word = acquire(cell->args[0], frame);
  write(cell->args[1], word, frame, fiber);
  return go_on(cell, frame, fiber, word);
}

Next drop(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  release_if_last(cell->args[0], frame, fiber);
  return go_on(cell, frame, fiber, last);
}

Next branch(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  const Op& op = *cell->op;
  const bool holds = op.info->pure(read(cell->args[0], frame), read(cell->args[1], frame)) != 0;
  return holds == op.when ? jump(cell, frame, fiber) : go_on(cell, frame, fiber, last);
}

Next new_node(const Cell* cell, Word* frame, Fiber& fiber, Word) noexcept {
  const std::uint32_t count = cell->op->inputs;
  const Status status = slow::allocate(fiber, heap::header_words + count);
  if (status != Status::done) return stop(cell, frame, fiber, status);
  auto* node = new (std::bit_cast<heap::Block*>(fiber.io[0]))
      heap::Node(new_node_header(static_cast<Kind>(cell->op->target), count));
  for (std::uint32_t i = 0; i < count; ++i) node->slots()[i] = acquire(cell->args[i], frame);
  write(cell->args[count], heap::from_node(*node), frame, fiber);
  return go_on(cell, frame, fiber, heap::from_node(*node));
}

template <bool IsDirect>
Next call(const Cell* cell, Word* frame, Fiber&, Word) noexcept {
  const std::uint32_t count = cell->op->inputs - (IsDirect ? 0 : 1);
  const Cell* entry =
      IsDirect ? cell->target : cell->layout->all[read(cell->args[count], frame)].entry;
  Word* next = frame + cell->other;
  Word* parameters = next + first_parameter(cell->op->outputs);
  for (std::uint32_t i = 0; i < count; ++i) parameters[i] = acquire(cell->args[i], frame);
  next[0] = std::bit_cast<Word>(cell);
  return {entry, next};
}

template <bool HasOneResult>
Next ret(const Cell* cell, Word* frame, Fiber& fiber, Word) noexcept {
  const std::uint32_t count = HasOneResult ? 1 : cell->op->inputs;
  const Word first = count > 0 ? acquire(cell->args[0], frame) : 0;
  for (std::uint32_t i = 1; i < count; ++i) frame[i] = acquire(cell->args[i], frame);
  for (const std::uint32_t slot : cell->layout->released) fiber.account.heap.release(frame[slot]);
  const auto* caller = std::bit_cast<const Cell*>(frame[0]);
  if (caller == nullptr) {
    fiber.io[0] = first;
    return stop(cell, frame, fiber, Status::done);
  }
  Word* outer = frame - caller->other;
  for (std::uint32_t i = 0; i < count; ++i) {
    write(caller->args[caller->op->inputs + i], i == 0 ? first : frame[i], outer, fiber);
  }
  return {caller + 1, outer};
}

Next halt(const Cell* cell, Word* frame, Fiber& fiber, Word) noexcept {
  return stop(cell, frame, fiber, Status::halted);
}

}  // namespace

Next enter_routine(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  for (const std::uint32_t slot : cell->layout->cleared) frame[slot] = heap::null;
  if (fiber.stack_end - frame < cell->layout->reach) [[unlikely]] {
    return grow_stack(cell, frame, fiber);
  }
  return go_on(cell, frame, fiber, last);
}

void finish_step(const Cell& cell, Word* frame, Fiber& fiber) noexcept {
  for (const Arg& arg : std::span(cell.args, cell.op->inputs)) release_if_last(arg, frame, fiber);
  for (std::uint32_t i = 0; i < cell.op->outputs; ++i) {
    write(cell.args[cell.op->inputs + i], fiber.io[i], frame, fiber);
  }
}

Next step(const Cell* cell, Word* frame, Fiber& fiber, Word) noexcept {
  const Op& op = *cell->op;
  for (std::uint32_t i = 0; i < op.inputs; ++i) fiber.io[i] = acquire(cell->args[i], frame);
  const Status status = op.info->step(fiber, op.bound);
  if (status != Status::done) return stop(cell, frame, fiber, status);
  finish_step(*cell, frame, fiber);
  return go_on(cell, frame, fiber, frame[cell->out]);
}

Handler control_handler(const Op& op) {
  switch (op.code) {
    case OpCode::jump: return jump;
    case OpCode::branch: return branch;
    case OpCode::charge: return charge;
    case OpCode::move: return move;
    case OpCode::drop: return drop;
    case OpCode::step: return step;
    case OpCode::new_node: return new_node;
    case OpCode::call: return call<true>;
    case OpCode::call_indirect: return call<false>;
    case OpCode::ret: return op.inputs == 1 ? ret<true> : ret<false>;
    default: return halt;
  }
}

}  // namespace hostel::sst::interpreter
