#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "backend.hpp"
#include "guest/open_calls.hpp"
#include "hostel/actor/runtime.hpp"
#include "tenant.hpp"

namespace hostel {

struct Launch;
class TimerQueue;

/// All that a runtime's processes share. Handles keep it alive after its `Runtime`, which ends only
/// its threads and its actors. Thread-safe.
class Kernel : public std::enable_shared_from_this<Kernel> {
 public:
  static Result<std::shared_ptr<Kernel>> start(const RuntimeOptions& options);
  explicit Kernel(const RuntimeOptions& options);

  /// Stops every process, then the threads.
  void shut_down() noexcept;
  bool is_closing() const { return is_closing_; }
  static Failure closing_failure();

  /// Fails if the scope is closed or the runtime is going.
  Result<Ref<Tenant>> tenant_of(const Scope& scope);
  Ref<Tenant> find_tenant(const Scope& scope);
  void forget_tenant(const Scope& scope);
  std::vector<Ref<Tenant>> tenants();
  Ref<Tenant> system_tenant();

  /// The launch that this program last had, while any actor still has it.
  std::shared_ptr<const Launch> recent_launch(const Program& program);
  void remember_launch(const Program& program, const std::shared_ptr<const Launch>& launch);

  void record(CrashReport report);
  std::vector<CrashReport> recent_crashes();

  const CodePool pool;
  Scheduler scheduler;
  const std::shared_ptr<TimerQueue> timers;
  OpenCalls open_calls;
  /// There for as long as any process is `unfinished`.
  std::unique_ptr<Backend> backend;
  /// Processes that have been admitted and have not finished exiting.
  std::atomic<std::size_t> unfinished{0};

 private:
  const TimeLimit shutdown_;
  // Set before shutdown lists a tenant's processes under its lock, and read under that lock when a
  // process is admitted: so each is either listed or refused.
  std::atomic<bool> is_closing_{false};

  std::mutex mutex_;  // Guards all below.
  Ref<Tenant> system_;
  boost::unordered_flat_map<ScopeAccount*, Ref<Tenant>> tenants_;
  std::array<std::weak_ptr<const Launch>, 256> launches_;
  std::deque<CrashReport> crashes_;
};

/// Stops the processes with `shutdown`, kills those that are left at the deadline, and finishes
/// `done` when all have exited.
void stop_all(Kernel& kernel, std::vector<Ref<Process>> processes, TimeLimit deadline,
              Ref<Reply> done);

}  // namespace hostel
