// Turns routines into cells, and runs them.

#include "interpreter/cell.hpp"

namespace hostel::sst {
namespace {

using namespace interpreter;

// The most cells that call one another without returning to the loop.
constexpr std::size_t longest_chain = 48;

Next return_to_loop(const Cell* cell, Word* frame, Fiber&, Word) noexcept {
  return {cell + 1, frame};
}

class Interpreted final : public Code {
 public:
  Interpreted(const Module& given, Unit& given_unit, std::vector<Routine> routines)
      : Code(given, std::move(given_unit)),
        routines_(std::move(routines)),
        layouts_(routines_.size()),
        cells_(routines_.size()) {
    for (std::size_t index = 0; index < routines_.size(); ++index) decode(index);
    for (std::vector<Cell>& cells : cells_) {
      for (Cell& cell : cells) {
        if (cell.op != nullptr && cell.op->code == OpCode::call) {
          cell.target = layouts_[cell.op->target].entry;
        }
      }
    }
  }

  Status enter(Fiber& fiber, std::uint32_t function) const noexcept override {
    fiber.frame[0] = 0;
    return run(fiber, layouts_[function].entry, 0);
  }

  Status resume(Fiber& fiber) const noexcept override {
    const auto* cell = std::bit_cast<const Cell*>(fiber.resume_at);
    if (cell->op->code == OpCode::step) finish_step(*cell, fiber.frame, fiber);
    return run(fiber, cell + 1, fiber.frame[cell->out]);
  }

  std::uint32_t site_of(Word resume_at) const noexcept override {
    return std::bit_cast<const Cell*>(resume_at)->site;
  }
  Engine engine() const override { return Engine::interpreter; }
  std::size_t bytes() const override { return bytes_; }

 private:
  static Status run(Fiber& fiber, const Cell* cell, Word last) noexcept {
    Next next = cell->run(cell, fiber.frame, fiber, last);
    while (next.cell != nullptr) next = next.cell->run(next.cell, next.frame, fiber, 0);
    return static_cast<Status>(fiber.resume_via);
  }

  void decode(std::size_t index) {
    const Routine& routine = routines_[index];
    const Frame& frame = unit.frames[index];
    std::vector<Cell>& cells = cells_[index];
    Layout& layout = layouts_[index];
    cells.reserve(routine.ops.size() + routine.ops.size() / (longest_chain - 1) + 2);
    cells.push_back({.run = enter_routine, .site = frame.entry_site, .layout = &layout});
    std::vector<std::size_t> places(routine.labels);
    std::uint32_t last = none;
    for (const Op& op : routine.ops) {
      if (cells.size() % longest_chain == 0) {
        cells.push_back({.run = return_to_loop});
        last = none;
      }
      if (op.code == OpCode::label) {
        places[op.target] = cells.size();
      } else {
        cells.push_back(decode(op, routine.args.data() + op.first_arg, frame, last));
        cells.back().layout = &layout;
      }
      last = op.outputs > 0 && !op.calls() ? cells.back().out : none;
    }
    for (Cell& cell : cells) {
      if (cell.op != nullptr && cell.op->jumps()) aim(cell, cells[places[cell.op->target]]);
    }
    const auto terms = unit.terms_of(frame);
    layout = {frame.reach, terms.subspan(frame.term_parameters), terms.first(frame.term_locals),
              cells.data(), layouts_.data()};
    bytes_ += routine.ops.size() * (sizeof(Op) + sizeof(Cell)) + routine.args.size() * sizeof(Arg);
  }

  static Cell decode(const Op& op, const Arg* args, const Frame& frame, std::uint32_t last) {
    Cell cell{.site = op.site, .op = &op, .args = args};
    if (op.outputs > 0) cell.out = args[op.inputs].slot();
    if (make_scalar_cell(cell, last)) return cell;
    if (op.inputs > 0) cell.slot = args[0].slot();
    cell.other = op.calls() ? frame.size : op.target;
    cell.run = term_handler(op, args);
    if (cell.run == nullptr) cell.run = control_handler(op);
    return cell;
  }

  static void aim(Cell& jump, const Cell& target) {
    if (target.op != nullptr && target.op->code == OpCode::charge) jump.toll = target.op->target;
    jump.target = jump.toll > 0 ? &target + 1 : &target;
  }

  std::vector<Routine> routines_;
  std::vector<Layout> layouts_;
  std::vector<std::vector<Cell>> cells_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::shared_ptr<const Code> make_interpreted(const Module& module, Unit& unit,
                                             std::vector<Routine> routines) {
  return std::make_shared<const Interpreted>(module, unit, std::move(routines));
}

}  // namespace hostel::sst
