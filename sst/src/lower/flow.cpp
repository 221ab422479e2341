#include "lower/passes.hpp"

namespace hostel::sst {
namespace {

constexpr std::size_t longest_loop_test = 5;
constexpr std::uint32_t largest_merged_charge = 2'048;

// Whether `label` is among those that stand at `index`.
bool stands_at(const std::vector<Op>& ops, std::size_t index, std::uint32_t label) {
  for (std::size_t end = std::min(ops.size(), index + 4); index < end; ++index) {
    if (ops[index].code != OpCode::label) return false;
    if (ops[index].target == label) return true;
  }
  return false;
}

// A jump back to a short test becomes a copy of that test, so a loop takes one branch a turn.
void copy_loop_tests(Routine& routine) {
  const std::vector<Op> ops = std::exchange(routine.ops, {});
  routine.ops.reserve(ops.size());
  std::vector<std::size_t> places(routine.labels, ops.size());
  for (std::size_t index = 0; index < ops.size(); ++index) {
    const Op& op = ops[index];
    if (op.code == OpCode::label) places[op.target] = index;
    const std::size_t first = op.code == OpCode::jump ? places[op.target] + 1 : index;
    std::size_t last = first;
    while (last < index && last - first < longest_loop_test &&
           (ops[last].code == OpCode::charge || ops[last].code == OpCode::step)) {
      ++last;
    }
    if (last + 1 >= index || ops[last].code != OpCode::branch ||
        ops[last + 1].code != OpCode::jump) {
      routine.ops.push_back(op);
      continue;
    }
    for (const Op& copied : std::span(ops).subspan(first, last + 2 - first)) {
      const auto args =
          std::span(routine.args).subspan(copied.first_arg, copied.inputs + copied.outputs);
      const std::vector<Arg> own(args.begin(), args.end());
      routine.emit(copied, std::span(own).first(copied.inputs),
                   std::span(own).last(copied.outputs));
    }
  }
}

void remove_needless_jumps(std::vector<Op>& ops) {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < ops.size(); ++index) {
    const Op op = ops[index];
    if (op.code == OpCode::jump && stands_at(ops, index + 1, op.target)) continue;
    if (op.code == OpCode::jump && kept > 0 && ops[kept - 1].code == OpCode::branch &&
        stands_at(ops, index + 1, ops[kept - 1].target)) {
      ops[kept - 1].target = op.target;
      ops[kept - 1].when = !ops[kept - 1].when;
      continue;
    }
    ops[kept++] = op;
  }
  ops.resize(kept);
}

void merge_charges(Routine& routine) {
  std::vector<Op>& ops = routine.ops;
  std::vector<bool> is_used(routine.labels);
  for (const Op& op : ops) {
    if (op.jumps()) is_used[op.target] = true;
  }
  std::size_t kept = 0;
  Op* open = nullptr;  // A charge from which every path leads here.
  for (const Op op : ops) {
    if (op.code == OpCode::label && !is_used[op.target]) continue;
    if (op.code == OpCode::charge && op.target == 0) continue;
    if (op.code == OpCode::charge && open != nullptr &&
        open->target + op.target <= largest_merged_charge) {
      open->target += op.target;
      continue;
    }
    if (op.code == OpCode::charge) open = &ops[kept];
    if (op.code == OpCode::label || op.jumps() || op.ends_path()) open = nullptr;
    ops[kept++] = op;
  }
  ops.resize(kept);
}

}  // namespace

void simplify_flow(Routine& routine) {
  if (routine.labels > 0) {
    copy_loop_tests(routine);
    remove_needless_jumps(routine.ops);
  }
  merge_charges(routine);
}

}  // namespace hostel::sst
