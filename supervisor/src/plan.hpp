#pragma once

#include "hostel/actor/process/seat.hpp"
#include "hostel/supervisor/child_spec.hpp"

namespace hostel {

struct Plan;
using PlanPtr = std::shared_ptr<const Plan>;

/// A child spec that has been checked, with the seat of that child. A supervisor that is restarted
/// starts from the same plan, so handles on its children outlast that too.
struct Plan {
  /// Fails with the first thing that is wrong in the whole tree.
  static Result<PlanPtr> of(Kernel& kernel, const ChildSpec& child);

  /// Vacates its seat, and those of all its descendants.
  void vacate() const;
  TimeLimit shutdown() const;

  ChildOptions options;
  Ref<Seat> seat;
  bool is_supervisor = false;
  Term argument;
  SupervisorOptions supervisor;
  std::vector<PlanPtr> children;
};

/// Whether a supervisor with these options may have this child.
Result<> check_fit(const SupervisorOptions& supervisor, const ChildOptions& child);

}  // namespace hostel
