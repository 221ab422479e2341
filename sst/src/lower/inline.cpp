#include "lower/passes.hpp"

namespace hostel::sst {
namespace {

constexpr std::size_t largest_callee = 32;
constexpr std::size_t most_callee_slots = 16;

bool is_inlinable(const Routine& routine, const Frame& frame) {
  return routine.ops.size() <= largest_callee && routine.slots.size() <= most_callee_slots &&
         frame.first_parameter == 1 &&
         std::none_of(routine.slots.begin(), routine.slots.end(), holds_terms) &&
         std::none_of(routine.ops.begin(), routine.ops.end(),
                      [](const Op& op) { return op.code == OpCode::halt; });
}

class Inliner {
 public:
  Inliner(const Routine& original, Unit& unit) : original_(original), unit_(unit) {
    result_.slots = original.slots;
    result_.labels = original.labels;
  }

  void keep(const Op& op) { result_.emit(op, original_.inputs(op), original_.outputs(op)); }

  void expand(const Op& call, const Routine& callee) {
    // Two expansions never run at once, so those of one callee share their slots.
    const auto [found, is_new] = bases_.try_emplace(call.target, result_.slots.size() - 1);
    if (is_new)
      result_.slots.insert(result_.slots.end(), callee.slots.begin() + 1, callee.slots.end());
    places_.clear();
    for (std::uint32_t slot = 0; slot < callee.slots.size(); ++slot) {
      places_.push_back(Arg::in_slot(found->second + slot));
    }
    // A parameter that the callee never writes is read where the caller has it.
    for (std::uint32_t i = 0; i < call.inputs; ++i) {
      const Arg argument = original_.inputs(call)[i];
      if (writes(callee, 1 + i)) {
        move(places_[1 + i], argument);
      } else {
        places_[1 + i] = argument;
      }
    }
    const std::uint32_t first_label = result_.labels;
    const std::uint32_t end = first_label + callee.labels;
    result_.labels = end + 1;
    for (Op op : callee.ops) {
      const std::vector<Arg> in = place(callee.inputs(op));
      if (op.code == OpCode::ret) {
        if (call.outputs > 0) move(original_.outputs(call)[0], in[0]);
        result_.emit({.code = OpCode::jump, .target = end});
        continue;
      }
      if (op.jumps() || op.code == OpCode::label) op.target += first_label;
      if (op.code > OpCode::branch && op.code != OpCode::move)
        op.site = inlined_site(op.site, call.site);
      result_.emit(op, in, place(callee.outputs(op)));
    }
    result_.emit({.code = OpCode::label, .target = end});
  }

  Routine finish() {
    simplify_flow(result_);
    return std::move(result_);
  }

 private:
  static bool writes(const Routine& routine, std::uint32_t slot) {
    return std::any_of(routine.ops.begin(), routine.ops.end(), [&](const Op& op) {
      const auto out = routine.outputs(op);
      return std::any_of(out.begin(), out.end(), [&](const Arg& arg) { return arg.is_slot(slot); });
    });
  }

  std::vector<Arg> place(std::span<const Arg> args) const {
    std::vector<Arg> placed;
    for (const Arg& arg : args) placed.push_back(arg.is_constant ? arg : places_[arg.slot()]);
    return placed;
  }

  void move(Arg to, Arg from) { result_.emit({OpCode::move}, std::array{from}, std::array{to}); }

  std::uint32_t inlined_site(std::uint32_t site, std::uint32_t caller) {
    unit_.sites.push_back(
        {unit_.sites[caller].routine, unit_.sites[site].function, unit_.sites[site].at, caller});
    return static_cast<std::uint32_t>(unit_.sites.size() - 1);
  }

  const Routine& original_;
  Unit& unit_;
  Routine result_;
  std::map<std::uint32_t, std::uint32_t> bases_;
  std::vector<Arg> places_;
};

}  // namespace

void inline_calls(std::vector<Routine>& routines, Unit& unit) {
  std::vector<bool> is_small(routines.size());
  std::size_t growth_left = 2'000;
  for (std::size_t i = 0; i < routines.size(); ++i) {
    is_small[i] = is_inlinable(routines[i], unit.frames[i]);
    growth_left += routines[i].ops.size() / 2;
  }
  // A constant term can pass through a function that has no slot for it.
  const auto is_expanded = [&](const Routine& routine, const Op& op) {
    return op.code == OpCode::call && is_small[op.target] &&
           routines[op.target].ops.size() <= growth_left &&
           (op.outputs == 0 || routine.outputs(op)[0].use == Use::bits);
  };
  std::vector<std::pair<std::size_t, Routine>> expanded;
  for (std::size_t i = 0; i < routines.size(); ++i) {
    const Routine& routine = routines[i];
    const auto expands = [&](const Op& op) { return is_expanded(routine, op); };
    if (std::none_of(routine.ops.begin(), routine.ops.end(), expands)) continue;
    Inliner inliner(routine, unit);
    for (const Op& op : routine.ops) {
      if (!expands(op)) {
        inliner.keep(op);
        continue;
      }
      growth_left -= routines[op.target].ops.size();
      inliner.expand(op, routines[op.target]);
    }
    expanded.emplace_back(i, inliner.finish());
  }
  for (auto& [index, routine] : expanded) routines[index] = std::move(routine);
}

}  // namespace hostel::sst
