// The members of `Runtime` that look over all its actors.

#include <algorithm>

#include "guest/guest.hpp"
#include "kernel.hpp"

namespace hostel {
namespace {

// With the tenant's lock held, so `visit` must be quick.
template <class Visit>
void for_each_guest(Tenant& tenant, Visit visit) {
  for (Process& process : tenant.live) {
    if (typeid(process) == typeid(Guest)) visit(static_cast<Guest&>(process));
  }
}

template <class Endpoints>
std::vector<ActorInfo> describe(const Endpoints& endpoints) {
  std::vector<ActorInfo> all;
  all.reserve(endpoints.size());
  for (const auto& endpoint : endpoints) all.push_back(endpoint->info());
  return all;
}

}  // namespace

std::vector<ActorInfo> Runtime::named_actors(const Scope& scope, std::string_view after,
                                             std::size_t limit) const {
  std::vector<Ref<Endpoint>> found;
  if (const Ref<Tenant> tenant = kernel_->find_tenant(scope)) {
    const std::lock_guard lock(tenant->mutex);
    for (auto each = tenant->names.upper_bound(after);
         each != tenant->names.end() && found.size() < limit; ++each) {
      found.push_back(each->second);
    }
  }
  return describe(found);
}

std::vector<ActorInfo> Runtime::busiest_actors(std::size_t limit) const {
  std::multimap<std::int64_t, Ref<Guest>> busiest;
  for (const Ref<Tenant>& tenant : kernel_->tenants()) {
    std::vector<Ref<Guest>> freed_after_lock;
    const std::lock_guard lock(tenant->mutex);
    for (const auto& [reductions, guest] : busiest) freed_after_lock.push_back(guest);
    for_each_guest(*tenant, [&](Guest& guest) {
      const std::int64_t reductions = guest.reductions();
      if (busiest.size() >= limit && (limit == 0 || reductions <= busiest.begin()->first)) return;
      busiest.emplace(reductions, &guest);
      if (busiest.size() > limit) busiest.erase(busiest.begin());
    });
  }
  std::vector<Ref<Guest>> in_order;
  for (auto each = busiest.rbegin(); each != busiest.rend(); ++each)
    in_order.push_back(each->second);
  return describe(in_order);
}

std::vector<ProgramStats> Runtime::program_stats() const {
  std::vector<ProgramStats> all;
  for (const Ref<Tenant>& tenant : kernel_->tenants()) {
    boost::unordered_flat_map<const ProgramTally*, std::size_t> places;
    const std::lock_guard lock(tenant->mutex);
    for (const auto& [program, tally] : tenant->tallies) {
      places[&tally] = all.size();
      tally.report(all.emplace_back(ProgramStats{tenant->scope.name(), program}));
    }
    for_each_guest(*tenant, [&](const Guest& guest) {
      ProgramStats& stats = all[places[guest.launch().tally]];
      ++stats.actors;
      stats.mailbox += guest.mailbox_length();
    });
  }
  std::sort(all.begin(), all.end(), [](const ProgramStats& left, const ProgramStats& right) {
    return std::tie(left.scope, left.program) < std::tie(right.scope, right.program);
  });
  return all;
}

}  // namespace hostel
