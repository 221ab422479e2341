#include "tenant.hpp"

#include <fmt/core.h>

namespace hostel {

Ref<Endpoint> Tenant::find(std::string_view name) {
  const std::lock_guard lock(mutex);
  const auto found = names.find(name);
  return found == names.end() ? nullptr : found->second;
}

Result<const std::string*> Tenant::take_name(std::string_view name, Endpoint& endpoint) {
  const auto [found, is_new] = names.emplace(name, &endpoint);
  if (is_new) return &found->first;
  return failure(errors::already_started,
                 fmt::format("the scope `{}` already has an actor named `{}`",
                             printable(scope.name()), printable(name)));
}

std::vector<Ref<Process>> Tenant::live_processes() {
  const std::lock_guard lock(mutex);
  std::vector<Ref<Process>> all;
  all.reserve(live.size());
  for (Process& process : live) all.emplace_back(&process);
  return all;
}

ProgramTally& Tenant::tally_of(const std::string& program) {
  constexpr std::size_t most_names = 256;
  const std::lock_guard lock(mutex);
  return tallies[tallies.size() < most_names || tallies.contains(program) ? program : "(other)"];
}

}  // namespace hostel
