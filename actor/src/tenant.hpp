#pragma once

#include <boost/intrusive/list.hpp>
#include <map>

#include "hostel/codepool/scope_account.hpp"
#include "program_tally.hpp"
#include "scheduler.hpp"

namespace hostel {

/// A scope's part of a runtime: its lane, its names and its live processes. Thread-safe.
class Tenant final : public Lane {
 public:
  Tenant(std::shared_ptr<Kernel> owner, Scope given, bool is_system)
      : kernel(std::move(owner)), scope(std::move(given)), is_system_(is_system) {}

  bool is_urgent() const override { return account().priority == Priority::latency; }
  bool is_system() const override { return is_system_; }
  ScopeAccount& account() const { return *scope.account(); }

  Ref<Endpoint> find(std::string_view name);
  /// With `mutex` held. Gives the name as the table keeps it, or fails with `api/already_started`.
  Result<const std::string*> take_name(std::string_view name, Endpoint& endpoint);
  std::vector<Ref<Process>> live_processes();
  /// It lasts as long as the tenant.
  ProgramTally& tally_of(const std::string& program);

  const std::shared_ptr<Kernel> kernel;
  const Scope scope;

  /// Guards the three below, and its processes' watches, names and launches.
  std::mutex mutex;
  boost::intrusive::list<Process> live;
  std::map<std::string, Ref<Endpoint>, std::less<>> names;
  std::map<std::string, ProgramTally, std::less<>> tallies;

 private:
  bool is_system_;
};

}  // namespace hostel
