#pragma once

#include <list>
#include <mutex>
#include <unordered_map>

#include "hostel/actor/process/timer.hpp"
#include "hostel/supervisor/supervisor.hpp"
#include "plan.hpp"

namespace hostel {

/// What a supervisor knows of one child. Only the supervisor's own turn touches the mutable part.
struct Child {
  const PlanPtr plan;
  const bool is_from_spec;  ///< Not added by `start_child`, so a restarted supervisor has it again.
  Ref<Process> life;        ///< Until the supervisor has dealt with its exit.
  /// Stands for the restart that is due; one that was overtaken finds another number here.
  std::uint64_t awaited_restart = 0;
  Ref<Timer> delay;
  Duration last_delay{};
  TimePoint started_at{};
  bool is_listed = true;
};

using ChildPtr = std::shared_ptr<Child>;

/// A supervisor's children, in the order of starting, at constant cost each. The supervisor changes
/// it; `seat_of`, `peek` and `counts` are for any thread.
class Children {
 public:
  ChildPtr add(PlanPtr plan, bool is_from_spec);
  void remove(Child& child);
  void clear();
  void set_life(Child& child, Ref<Process> life);

  ChildPtr find(std::string_view id) const;
  const std::list<ChildPtr>& all() const { return order_; }
  /// This child and all after it.
  std::vector<ChildPtr> from(const Child& child) const;

  Ref<Seat> seat_of(std::string_view id) const;
  std::pair<std::vector<ChildInfo>, std::size_t> peek(std::size_t limit) const;
  ChildCounts counts() const;

 private:
  mutable std::mutex mutex_;  // Guards all below, against readers on other threads.
  std::list<ChildPtr> order_;
  std::unordered_map<std::string_view, std::list<ChildPtr>::const_iterator> by_id_;
  std::size_t active_ = 0;
  std::size_t supervisors_ = 0;
};

}  // namespace hostel
