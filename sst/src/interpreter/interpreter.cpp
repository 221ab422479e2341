// Runs routines as they are. It knows no instruction: it calls each one's `pure` or `step`.

#include "engine.hpp"

namespace hostel::sst {
namespace {

// The commonest operations have forms of their own, with their operands at hand.
enum class Form : std::uint8_t {
  charge,
  jump,
  copy_slot,
  copy_constant,
  pure_of_slots,
  pure_of_constant,
  branch_on_slots,
  branch_on_constant,
  entry,
  general,
};

struct Cell {
  Form form = Form::general;
  bool when = true;
  std::uint32_t out = 0;   // A slot, or for a jump the index of a cell.
  std::uint32_t left = 0;  // A slot, or the routine of an entry or a general cell.
  std::uint32_t site = 0;
  Word right = 0;  // A slot or a constant.
  PureFunction pure = nullptr;
  const Op* op = nullptr;
  const Arg* args = nullptr;
};

Word read(const Arg& arg, const Word* frame) {
  return arg.is_constant ? arg.value : frame[arg.value];
}

Word acquire(const Arg& arg, Word* frame) {
  if (arg.use != Use::own) return read(arg, frame);
  return arg.is_last ? std::exchange(frame[arg.value], heap::null) : heap::retain(frame[arg.value]);
}

void write(const Arg& arg, Word word, Word* frame, heap::Heap& heap) {
  const Word old = std::exchange(frame[arg.value], word);
  if (arg.use == Use::replace) heap.release(old);
}

void release_borrowed(const Cell& cell, Word* frame, heap::Heap& heap) {
  for (const Arg& arg : std::span(cell.args, cell.op->inputs)) {
    if (arg.use == Use::borrow && arg.is_last)
      heap.release(std::exchange(frame[arg.value], heap::null));
  }
}

void finish_step(const Cell& cell, Word* frame, Fiber& fiber) {
  release_borrowed(cell, frame, fiber.account.heap);
  for (std::uint32_t i = 0; i < cell.op->outputs; ++i) {
    write(cell.args[cell.op->inputs + i], fiber.io[i], frame, fiber.account.heap);
  }
}

class Interpreted final : public Code {
 public:
  Interpreted(const Module& given, Unit& given_unit, std::vector<Routine> routines)
      : Code(given, std::move(given_unit)), routines_(std::move(routines)) {
    for (std::uint32_t index = 0; index < routines_.size(); ++index) decode(index);
  }

  Status enter(Fiber& fiber, std::uint32_t function) const noexcept override {
    fiber.frame[0] = 0;
    return run(fiber, &cells_[entries_[function]]);
  }

  Status resume(Fiber& fiber) const noexcept override {
    const auto* cell = std::bit_cast<const Cell*>(fiber.resume_at);
    if (cell->form == Form::general) finish_step(*cell, fiber.frame, fiber);
    return run(fiber, cell + 1);
  }

  std::uint32_t site_of(Word resume_at) const noexcept override {
    return std::bit_cast<const Cell*>(resume_at)->site;
  }
  Engine engine() const override { return Engine::interpreter; }
  std::size_t bytes() const override { return bytes_; }

 private:
  void decode(std::uint32_t index) {
    const Routine& routine = routines_[index];
    const std::size_t first = entries_.emplace_back(cells_.size());
    cells_.push_back({.form = Form::entry, .left = index, .site = unit.frames[index].entry_site});
    std::vector<std::uint32_t> places(routine.labels);
    for (const Op& op : routine.ops) {
      if (op.code == OpCode::label) {
        places[op.target] = static_cast<std::uint32_t>(cells_.size());
      } else {
        cells_.push_back(decode(op, routine.args.data() + op.first_arg, index));
      }
    }
    for (Cell& cell : std::span(cells_).subspan(first + 1)) {
      if (cell.op->jumps()) cell.out = places[cell.op->target];
    }
    bytes_ += routine.ops.size() * (sizeof(Op) + sizeof(Cell)) + routine.args.size() * sizeof(Arg);
  }

  static Cell decode(const Op& op, const Arg* args, std::uint32_t routine) {
    Cell cell{.when = op.when, .left = routine, .site = op.site, .op = &op, .args = args};
    if (op.outputs > 0) cell.out = args[op.inputs].slot();
    if (op.code == OpCode::jump) cell.form = Form::jump;
    if (op.code == OpCode::charge) {
      cell.form = Form::charge;
      cell.right = op.target;
    } else if (op.code == OpCode::move && args[1].use == Use::bits) {
      cell.form = args[0].is_constant ? Form::copy_constant : Form::copy_slot;
      cell.right = args[0].value;
    } else if (op.info != nullptr && op.info->pure != nullptr && op.inputs > 0 &&
               !args[0].is_constant) {
      const Arg right = op.inputs > 1 ? args[1] : Arg::constant(0);
      const bool branches = op.code == OpCode::branch;
      cell.form = right.is_constant ? (branches ? Form::branch_on_constant : Form::pure_of_constant)
                                    : (branches ? Form::branch_on_slots : Form::pure_of_slots);
      cell.left = args[0].slot();
      cell.right = right.value;
      cell.pure = op.info->pure;
    }
    return cell;
  }

  Status run(Fiber& fiber, const Cell* cell) const noexcept {
    Word* frame = fiber.frame;
    std::int64_t& fuel = fiber.account.meter.fuel();
    const Cell* const cells = cells_.data();
    Status status = Status::done;
    for (;;) {
      switch (cell->form) {
        case Form::charge:
          if ((fuel -= static_cast<std::int64_t>(cell->right)) >= 0) break;
          status = slow::refuel(fiber, 0);
          if (status != Status::done) return stop(fiber, cell, frame, status);
          break;
        case Form::jump: cell = cells + cell->out; continue;
        case Form::copy_slot: frame[cell->out] = frame[cell->right]; break;
        case Form::copy_constant: frame[cell->out] = cell->right; break;
        case Form::pure_of_slots:
          frame[cell->out] = cell->pure(frame[cell->left], frame[cell->right]);
          break;
        case Form::pure_of_constant:
          frame[cell->out] = cell->pure(frame[cell->left], cell->right);
          break;
        case Form::branch_on_slots:
          if ((cell->pure(frame[cell->left], frame[cell->right]) != 0) != cell->when) break;
          cell = cells + cell->out;
          continue;
        case Form::branch_on_constant:
          if ((cell->pure(frame[cell->left], cell->right) != 0) != cell->when) break;
          cell = cells + cell->out;
          continue;
        case Form::entry:
          status = prepare_frame(unit.frames[cell->left], frame, fiber);
          if (status != Status::done) return stop(fiber, cell, frame, status);
          break;
        case Form::general:
          if (const Cell* next = run_general(cell, frame, fiber, status)) {
            cell = next;
            continue;
          }
          return stop(fiber, cell, frame, status);
      }
      ++cell;
    }
  }

  static Status stop(Fiber& fiber, const Cell* cell, Word* frame, Status status) {
    fiber.frame = frame;
    fiber.resume_at = std::bit_cast<Word>(cell);
    return status;
  }

  Status prepare_frame(const Frame& layout, Word*& frame, Fiber& fiber) const {
    for (const std::uint32_t slot : unit.terms_of(layout).subspan(layout.term_parameters)) {
      frame[slot] = heap::null;
    }
    if (fiber.stack_end - frame >= layout.reach) return Status::done;
    fiber.frame = frame;
    const Status status = slow::grow_stack(fiber, layout.reach);
    frame = fiber.frame;
    return status;
  }

  // Returns the next cell, or null with the `status` to stop with.
  [[gnu::always_inline]] const Cell* run_general(const Cell* cell, Word*& frame, Fiber& fiber,
                                                 Status& status) const {
    const Op& op = *cell->op;
    const Arg* args = cell->args;
    heap::Heap& heap = fiber.account.heap;
    switch (op.code) {
      case OpCode::branch:
        if ((op.info->pure(read(args[0], frame), read(args[1], frame)) != 0) != op.when) break;
        return &cells_[cell->out];
      case OpCode::move: write(args[1], acquire(args[0], frame), frame, heap); break;
      case OpCode::drop: release_borrowed(*cell, frame, heap); break;
      case OpCode::step:
        for (std::uint32_t i = 0; i < op.inputs; ++i) fiber.io[i] = acquire(args[i], frame);
        status = op.info->step(fiber, op.bound);
        if (status != Status::done) return nullptr;
        finish_step(*cell, frame, fiber);
        break;
      case OpCode::new_node: {
        status = slow::allocate(fiber, heap::header_words + op.inputs);
        if (status != Status::done) return nullptr;
        auto* node = new (std::bit_cast<heap::Block*>(fiber.io[0]))
            heap::Node(new_node_header(static_cast<Kind>(op.target), op.inputs));
        for (std::uint32_t i = 0; i < op.inputs; ++i) node->slots()[i] = acquire(args[i], frame);
        write(args[op.inputs], heap::from_node(*node), frame, heap);
        break;
      }
      case OpCode::call:
      case OpCode::call_indirect: return call(cell, frame);
      case OpCode::ret: status = Status::done; return ret(cell, frame, fiber);
      default: status = Status::halted; return nullptr;
    }
    return cell + 1;
  }

  [[gnu::always_inline]] const Cell* call(const Cell* cell, Word*& frame) const {
    const Op& op = *cell->op;
    const bool is_direct = op.code == OpCode::call;
    const std::uint32_t count = is_direct ? op.inputs : op.inputs - 1;
    const Word callee = is_direct ? op.target : read(cell->args[count], frame);
    Word* next = frame + unit.frames[cell->left].size;
    Word* parameters = next + first_parameter(op.outputs);
    for (std::uint32_t i = 0; i < count; ++i) parameters[i] = acquire(cell->args[i], frame);
    next[0] = std::bit_cast<Word>(cell);
    frame = next;
    return &cells_[entries_[callee]];
  }

  [[gnu::always_inline]] const Cell* ret(const Cell* cell, Word*& frame, Fiber& fiber) const {
    const std::uint32_t count = cell->op->inputs;
    const Word first = count > 0 ? acquire(cell->args[0], frame) : 0;
    for (std::uint32_t i = 1; i < count; ++i) frame[i] = acquire(cell->args[i], frame);
    const Frame& layout = unit.frames[cell->left];
    for (const std::uint32_t slot : unit.terms_of(layout).first(layout.term_locals)) {
      fiber.account.heap.release(frame[slot]);
    }
    const auto* call = std::bit_cast<const Cell*>(frame[0]);
    if (call == nullptr) {
      fiber.io[0] = first;
      return nullptr;
    }
    const Word* results = frame;
    frame -= unit.frames[call->left].size;
    for (std::uint32_t i = 0; i < count; ++i) {
      write(call->args[call->op->inputs + i], i == 0 ? first : results[i], frame,
            fiber.account.heap);
    }
    return call + 1;
  }

  std::vector<Routine> routines_;
  std::vector<Cell> cells_;
  std::vector<std::size_t> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::shared_ptr<const Code> make_interpreted(const Module& module, Unit& unit,
                                             std::vector<Routine> routines) {
  return std::make_shared<const Interpreted>(module, unit, std::move(routines));
}

}  // namespace hostel::sst
