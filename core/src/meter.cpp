#include "hostel/core/meter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hostel/core/fault.hpp"

namespace hostel {

void Meter::refuel() {
  const std::int64_t spent = reductions();
  if (spent > budget_->reductions) {
    granted_ = budget_->reductions;
    fuel_ = 0;
    if (budget_->reductions_are_ceiling) {
      raise_fault(errors::ceiling, "the guest has spent its ceiling of reductions; raise ceiling");
    }
    raise_fault(errors::max_reductions,
                fmt::format("the guest needs more than {} reductions; do less in one callback or "
                            "raise max_reductions",
                            budget_->reductions));
  }
  fuel_ = std::min(budget_->quantum, budget_->reductions - spent);
  granted_ = spent + fuel_;
  if (overseer_->should_suspend(check_clock(), spent)) suspension_due_ = true;
}

void Meter::start_clock() {
  if (!clock_is_running()) since_ = overseer_->now();
}

void Meter::stop_clock(TimePoint at) noexcept {
  if (clock_is_running() && at > since_) elapsed_ += at - since_;
  since_ = {};
}

TimePoint Meter::check_clock() {
  const TimePoint now = overseer_->now();
  stop_clock(now);
  since_ = now;
  if (elapsed_ >= budget_->wall) {
    const std::chrono::duration<double, std::milli> limit = budget_->wall;
    raise_fault(errors::wall_ms,
                fmt::format("the guest needs more than {} ms; do less in one callback or raise "
                            "wall_ms",
                            limit.count()));
  }
  return now;
}

TimePoint Meter::deadline() {
  start_clock();
  return after(since_, budget_->wall - elapsed_);
}

}  // namespace hostel
