// Liveness is tracked for at most 64 slots of a routine, the busiest, so that a set is one word and
// the analysis stays linear. Any other slot counts as always live: it is only slower.

#include <numeric>

#include "lower/passes.hpp"

namespace hostel::sst {
namespace {

using Set = std::uint64_t;

// How often each slot is used, where each enclosing loop counts eightfold.
std::vector<std::uint64_t> weigh(const Routine& routine) {
  std::vector<int> depth_change(routine.ops.size() + 1);
  std::vector<std::size_t> places(routine.labels, none);
  for (std::size_t index = 0; index < routine.ops.size(); ++index) {
    const Op& op = routine.ops[index];
    if (op.code == OpCode::label) places[op.target] = index;
    if (!op.jumps() || places[op.target] == none) continue;
    ++depth_change[places[op.target]];
    --depth_change[index + 1];
  }
  std::vector<std::uint64_t> weights(routine.slots.size());
  int depth = 0;
  for (std::size_t index = 0; index < routine.ops.size(); ++index) {
    const Op& op = routine.ops[index];
    depth += depth_change[index];
    for (const Arg& arg : std::span(routine.args).subspan(op.first_arg, op.inputs + op.outputs)) {
      if (!arg.is_constant) weights[arg.slot()] += std::uint64_t{1} << (3 * std::min(depth, 10));
    }
  }
  return weights;
}

class Liveness {
 public:
  explicit Liveness(Routine& routine) : routine_(routine), bits_(routine.slots.size()) {
    const std::vector<std::uint64_t> weights = weigh(routine);
    track(SlotKind::integer, hot_integers, weights);
    track(SlotKind::floating, hot_floats, weights);
    routine.hot = tracked_;
    track(SlotKind::term_local, 64 - tracked_.size(), weights);
  }

  void run(const Frame& frame) {
    solve();
    for (std::size_t index = 0; index < routine_.ops.size(); ++index) mark(index);
    if (tracked_.size() > routine_.hot.size()) mark_empty(solve_held(frame));
    std::erase_if(routine_.ops, [&](const Op& op) {
      return (op.code == OpCode::drop && !routine_.inputs(op)[0].is_last) ||
             (op.code == OpCode::move && op.outputs == 0);
    });
  }

 private:
  void track(SlotKind kind, std::size_t most, const std::vector<std::uint64_t>& weights) {
    std::vector<std::uint32_t> slots;
    for (std::uint32_t slot = 0; slot < weights.size(); ++slot) {
      if (routine_.slots[slot] == kind && weights[slot] > 0) slots.push_back(slot);
    }
    const auto end = slots.begin() + static_cast<std::ptrdiff_t>(std::min(most, slots.size()));
    std::partial_sort(slots.begin(), end, slots.end(),
                      [&](std::uint32_t left, std::uint32_t right) {
                        return std::pair(weights[right], left) < std::pair(weights[left], right);
                      });
    for (auto slot = slots.begin(); slot != end; ++slot) {
      bits_[*slot] = Set{1} << tracked_.size();
      tracked_.push_back(*slot);
    }
  }

  Set set_of(std::span<const Arg> args) const {
    Set set = 0;
    for (const Arg& arg : args) set |= arg.is_constant ? 0 : bits_[arg.slot()];
    return set;
  }

  Set live_after(std::size_t index) const {
    const Op& op = routine_.ops[index];
    return (op.ends_path() ? 0 : live_before_[index + 1]) |
           (op.jumps() ? live_before_[places_[op.target]] : 0);
  }

  // A set only grows, at most 64 times, and each time only its predecessors are looked at again.
  void solve() {
    const std::vector<Op>& ops = routine_.ops;
    live_before_.resize(ops.size() + 1);
    places_.resize(routine_.labels);
    std::vector<std::uint32_t> first_jump(routine_.labels, none);
    std::vector<std::uint32_t> next_jump(ops.size(), none);
    std::vector<std::uint32_t> pending(ops.size());
    for (std::uint32_t index = 0; index < ops.size(); ++index) {
      pending[index] = index;
      if (ops[index].code == OpCode::label) places_[ops[index].target] = index;
      if (ops[index].jumps())
        next_jump[index] = std::exchange(first_jump[ops[index].target], index);
    }
    while (!pending.empty()) {
      const std::uint32_t index = pending.back();
      pending.pop_back();
      const Op& op = ops[index];
      const Set live =
          (live_after(index) & ~set_of(routine_.outputs(op))) | set_of(routine_.inputs(op));
      if (live == std::exchange(live_before_[index], live)) continue;
      if (index > 0) pending.push_back(index - 1);
      if (op.code != OpCode::label) continue;
      for (auto jump = first_jump[op.target]; jump != none; jump = next_jump[jump]) {
        pending.push_back(jump);
      }
    }
  }

  void mark(std::size_t index) {
    Op& op = routine_.ops[index];
    const Set written = set_of(routine_.outputs(op));
    const Set kept = live_after(index) & ~written;
    op.live = static_cast<std::uint32_t>(kept & ((Set{1} << routine_.hot.size()) - 1));
    if (op.code == OpCode::move && routine_.outputs(op)[0].use == Use::bits && written != 0 &&
        (live_after(index) & written) == 0) {
      op.outputs = 0;
    }

    Set seen = 0;
    Set repeated = 0;
    for (const Arg& arg : routine_.inputs(op)) {
      repeated |= seen & set_of({&arg, 1});
      seen |= set_of({&arg, 1});
    }
    for (Arg& arg : routine_.inputs(op)) {
      if (arg.use == Use::bits || routine_.slots[arg.slot()] != SlotKind::term_local) continue;
      arg.is_last = (bits_[arg.slot()] & ~kept & ~repeated) != 0;
      if (arg.is_last && op.outputs == 1 && routine_.outputs(op)[0].is_slot(arg.slot())) {
        routine_.outputs(op)[0].use = Use::fresh;
      }
    }
  }

  Set held_after(const Op& op, Set held) const {
    for (const Arg& arg : routine_.inputs(op)) {
      if (arg.is_last) held &= ~bits_[arg.slot()];
    }
    return held | set_of(routine_.outputs(op));
  }

  // Before each operation, the term locals that may hold a reference. As in `solve`, a set only
  // grows.
  std::vector<Set> solve_held(const Frame& frame) const {
    const std::vector<Op>& ops = routine_.ops;
    const Set term_locals = ~Set{0} << routine_.hot.size();
    std::vector<Set> held(ops.size() + 1);
    for (std::uint32_t i = 0; i < frame.parameters; ++i)
      held[0] |= bits_[frame.first_parameter + i];
    std::vector<std::uint32_t> pending(ops.size());
    std::iota(pending.rbegin(), pending.rend(), 0);
    while (!pending.empty()) {
      const std::uint32_t index = pending.back();
      pending.pop_back();
      const Set after = held_after(ops[index], held[index]) & term_locals;
      const auto pass_to = [&](std::uint32_t next) {
        if ((after & ~held[next]) != 0 && next < ops.size()) pending.push_back(next);
        held[next] |= after;
      };
      if (!ops[index].ends_path()) pass_to(index + 1);
      if (ops[index].jumps()) pass_to(places_[ops[index].target]);
    }
    return held;
  }

  // A local that is known to hold nothing needs no release when it is written, or at a return.
  void mark_empty(const std::vector<Set>& held) {
    std::vector<Set> first_locals;
    for (std::uint32_t slot = 0; slot < bits_.size() && first_locals.size() < 32; ++slot) {
      if (routine_.slots[slot] == SlotKind::term_local) first_locals.push_back(bits_[slot]);
    }
    for (std::size_t index = 0; index < routine_.ops.size(); ++index) {
      Op& op = routine_.ops[index];
      for (Arg& arg : routine_.outputs(op)) {
        if (arg.use == Use::replace && (bits_[arg.slot()] & ~held[index]) != 0)
          arg.use = Use::fresh;
      }
      if (op.code != OpCode::ret) continue;
      const Set left = held_after(op, held[index]);
      for (std::size_t i = 0; i < first_locals.size(); ++i) {
        if ((first_locals[i] & ~left) != 0) op.target |= 1U << i;
      }
    }
  }

  Routine& routine_;
  std::vector<Set> bits_;  // By slot; zero if it is not tracked.
  std::vector<std::uint32_t> tracked_;
  std::vector<Set> live_before_;
  std::vector<std::uint32_t> places_;  // Of each label.
};

}  // namespace

void analyze_liveness(Routine& routine, const Frame& frame) { Liveness(routine).run(frame); }

}  // namespace hostel::sst
