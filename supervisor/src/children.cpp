#include "children.hpp"

namespace hostel {

ChildPtr Children::add(PlanPtr plan, bool is_from_spec) {
  auto child = std::make_shared<Child>(Child{std::move(plan), is_from_spec});
  std::list<ChildPtr> added{child};
  const std::lock_guard lock(mutex_);
  by_id_.emplace(child->plan->options.id, added.begin());
  order_.splice(order_.end(), added);
  if (child->plan->is_supervisor) ++supervisors_;
  return child;
}

void Children::remove(Child& child) {
  if (!std::exchange(child.is_listed, false)) return;
  std::list<ChildPtr> freed_after_lock;
  const std::lock_guard lock(mutex_);
  if (child.life) --active_;
  if (child.plan->is_supervisor) --supervisors_;
  freed_after_lock.splice(freed_after_lock.end(), order_,
                          by_id_.extract(child.plan->options.id).mapped());
}

void Children::clear() {
  std::list<ChildPtr> freed_after_lock;
  const std::lock_guard lock(mutex_);
  by_id_.clear();
  for (const ChildPtr& child : order_) child->is_listed = false;
  order_.swap(freed_after_lock);
  active_ = supervisors_ = 0;
}

void Children::set_life(Child& child, Ref<Process> life) {
  child.life.swap(life);
  const std::lock_guard lock(mutex_);
  if (child.is_listed && child.life) ++active_;
  if (child.is_listed && life) --active_;
}

ChildCounts Children::counts() const {
  const std::lock_guard lock(mutex_);
  return {order_.size(), active_, supervisors_, order_.size() - supervisors_};
}

ChildPtr Children::find(std::string_view id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : *found->second;
}

std::vector<ChildPtr> Children::from(const Child& child) const {
  return {by_id_.at(child.plan->options.id), order_.cend()};
}

Ref<Seat> Children::seat_of(std::string_view id) const {
  const std::lock_guard lock(mutex_);
  const ChildPtr child = find(id);
  return child ? child->plan->seat : nullptr;
}

std::pair<std::vector<ChildInfo>, std::size_t> Children::peek(std::size_t limit) const {
  std::vector<ChildInfo> found;
  const std::lock_guard lock(mutex_);
  for (auto each = order_.begin(); each != order_.end() && found.size() < limit; ++each) {
    const Plan& plan = *(*each)->plan;
    found.push_back({plan.options.id, plan.seat->status(), plan.seat->restarts(),
                     plan.is_supervisor, Actor(*plan.seat)});
  }
  return {std::move(found), order_.size()};
}

}  // namespace hostel
