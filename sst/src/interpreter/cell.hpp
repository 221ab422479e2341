#pragma once

// The interpreter's code is an array of cells, each with the function that runs it. A cell ends by
// calling the next one, which an optimizing compiler makes a jump, or by returning to the loop in
// `Interpreted::run`. Jumps, calls and every so many cells return, so the host's stack stays small
// in any build.

#include "engine.hpp"

namespace hostel::sst::interpreter {

struct Cell;

/// Where to go on. A null cell stops, with the status in `Fiber::resume_via`.
struct Next {
  const Cell* cell;
  Word* frame;
};

/// `last` is the result of the cell before, for a cell that was told to expect it.
using Handler = Next (*)(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept;

/// What entering and leaving a routine takes.
struct Layout {
  std::uint32_t reach;
  std::span<const std::uint32_t> cleared;
  std::span<const std::uint32_t> released;
  const Cell* entry = nullptr;
  const Layout* all = nullptr;  ///< Of each routine, for indirect calls.
};

struct Cell {
  Handler run = nullptr;
  std::uint32_t out = 0;   ///< The slot of its first result.
  std::uint32_t slot = 0;  ///< One scalar operand.
  Word other = 0;          ///< The other, a slot or a constant.
  /// Where it jumps or calls to: past the charge there, if that has become its `toll`.
  const Cell* target = nullptr;
  std::uint32_t toll = 0;
  std::uint32_t site = 0;
  const Op* op = nullptr;
  const Arg* args = nullptr;
  const Layout* layout = nullptr;
};

inline Next go_on(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  return cell[1].run(cell + 1, frame, fiber, last);
}

inline Next jump(const Cell* cell, Word* frame, Fiber& fiber, Word /*last*/ = 0) noexcept {
  std::int64_t& fuel = fiber.account.meter.fuel();
  if (fuel < cell->toll) [[unlikely]] {
    return {cell->toll > 0 ? cell->target - 1 : cell->target, frame};
  }
  fuel -= cell->toll;
  return {cell->target, frame};
}

inline Word read(const Arg& arg, const Word* frame) {
  return arg.is_constant ? arg.value : frame[arg.value];
}

inline Word acquire(const Arg& arg, Word* frame) {
  if (arg.use != Use::own) return read(arg, frame);
  return arg.is_last ? std::exchange(frame[arg.value], heap::null) : heap::retain(frame[arg.value]);
}

inline void write(const Arg& arg, Word word, Word* frame, Fiber& fiber) {
  const Word old = std::exchange(frame[arg.value], word);
  if (arg.use == Use::replace) fiber.account.heap.release(old);
}

inline void release_if_last(const Arg& arg, Word* frame, Fiber& fiber) {
  if (arg.is_last && arg.use == Use::borrow) {
    fiber.account.heap.release(std::exchange(frame[arg.value], heap::null));
  }
}

// control_cells.cpp
Next enter_routine(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept;
/// Runs any instruction, through its `execute`.
Next step(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept;
void finish_step(const Cell& cell, Word* frame, Fiber& fiber) noexcept;
Handler control_handler(const Op& op);

/// Sets the handler and operands of a cell on scalars, if it is one. `last` is the slot that the
/// cell before has written, or `none`.
bool make_scalar_cell(Cell& cell, std::uint32_t last);
/// Null if the instruction has none but `step`.
Handler term_handler(const Op& op, const Arg* args);

}  // namespace hostel::sst::interpreter
