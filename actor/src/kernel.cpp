#include "kernel.hpp"

#include <fmt/core.h>

#include <future>

#include "hostel/actor/process/watch.hpp"
#include "hostel/codepool/grant.hpp"
#include "timer_queue.hpp"

namespace hostel {
namespace {

constexpr std::size_t most_workers = 1'024;
constexpr std::size_t crashes_kept = 50;

// It waits in real time, whatever the runtime's clock, and allows for the mere number of actors.
void stop_and_wait(Kernel& kernel, const std::vector<Ref<Process>>& processes, TimeLimit deadline) {
  std::promise<void> stopped;
  const std::future<void> all_stopped = stopped.get_future();
  stop_all(
      kernel, processes, unlimited,
      reply_to([promise = std::move(stopped)](Result<Term>&&) mutable { promise.set_value(); }));
  const Duration allowance =
      std::chrono::microseconds(20) * static_cast<std::int64_t>(kernel.unfinished);
  if (!deadline.is_unlimited() &&
      all_stopped.wait_for(deadline.time() + allowance) == std::future_status::timeout) {
    for (const Ref<Process>& process : processes) process->kill();
  }
  all_stopped.wait();
}

}  // namespace

void stop_all(Kernel& kernel, std::vector<Ref<Process>> processes, TimeLimit deadline,
              Ref<Reply> done) {
  // Each watch holds this, so it ends when the last process has.
  struct Countdown {
    ~Countdown() {
      timer->cancel();
      reply->finish(Term());
    }
    Ref<Timer> timer;
    Ref<Reply> reply;
  };
  const auto countdown = std::make_shared<Countdown>();
  countdown->reply = std::move(done);
  for (const Ref<Process>& process : processes) {
    make_watch(process, [countdown](const Exit&) {})->start();
    process->stop(heap::Parcel::unchecked(Term("shutdown").word()), unlimited);
  }
  countdown->timer = make_timer(kernel, [left = std::move(processes)] {
    for (const Ref<Process>& process : left) process->kill();
  });
  if (!deadline.is_unlimited()) countdown->timer->start_after(deadline.time());
}

Kernel::Kernel(const RuntimeOptions& options)
    : pool(options.pool, options.logger, options.clock),
      scheduler(options.workers ? *options.workers : std::min(usable_cpus(), most_workers)),
      timers(std::make_shared<TimerQueue>(pool.clock())),
      shutdown_(options.shutdown) {}

Result<std::shared_ptr<Kernel>> Kernel::start(const RuntimeOptions& options) {
  if (options.workers == 0 || options.workers > most_workers) {
    return failure(errors::bad_spec, "`workers` must be 1 to 1,024");
  }
  if (auto sound = options.pool.check(); !sound) return Failure(std::move(sound.error()));
  std::shared_ptr<Kernel> kernel;
  Result<std::unique_ptr<Backend>> backend;
  try {
    kernel = std::make_shared<Kernel>(options);
    kernel->system_ = kernel->system_tenant();
    kernel->timers->start();
    backend = Backend::start(*kernel, options);
  } catch (const std::exception& exception) {
    backend = failure(errors::out_of_memory,
                      fmt::format("the runtime cannot start its threads: {}", exception.what()));
  }
  if (!backend) {
    if (kernel) kernel->shut_down();
    return Failure(std::move(backend.error()));
  }
  kernel->backend = std::move(*backend);
  return kernel;
}

// Supervisors go first, each stopping its own children in order, while the actors that those may
// need in `terminate` are still there.
void Kernel::shut_down() noexcept {
  is_closing_ = true;
  if (backend) {
    std::vector<Ref<Process>> roots = system_tenant()->live_processes();
    std::erase_if(roots, [](const Ref<Process>& each) { return each->is_supervised(); });
    stop_and_wait(*this, roots, shutdown_);
    std::vector<Ref<Process>> rest;
    for (const Ref<Tenant>& tenant : tenants()) {
      for (Ref<Process>& process : tenant->live_processes()) rest.push_back(std::move(process));
    }
    stop_and_wait(*this, rest, shutdown_);
    while (unfinished > 0) std::this_thread::yield();
  }
  backend.reset();
  timers->stop();
  const std::lock_guard lock(mutex_);
  tenants_.clear();
  system_.reset();
}

Failure Kernel::closing_failure() {
  return failure(errors::shutting_down, "the runtime is shutting down");
}

Result<Ref<Tenant>> Kernel::tenant_of(const Scope& scope) {
  const std::lock_guard lock(mutex_);
  if (is_closing_) return closing_failure();
  if (scope.account()->is_closed) return scope_closed_failure(scope);
  if (const auto found = tenants_.find(scope.account().get()); found != tenants_.end()) {
    return found->second;
  }
  const Ref<Tenant> made = make_ref<Tenant>(shared_from_this(), scope, false);
  return tenants_[scope.account().get()] = made;
}

Ref<Tenant> Kernel::find_tenant(const Scope& scope) {
  const std::lock_guard lock(mutex_);
  const auto found = tenants_.find((scope ? scope : pool.default_scope()).account().get());
  return found == tenants_.end() ? nullptr : found->second;
}

void Kernel::forget_tenant(const Scope& scope) {
  const Ref<Tenant> freed_after_lock = find_tenant(scope);
  const std::lock_guard lock(mutex_);
  tenants_.erase(scope.account().get());
}

std::vector<Ref<Tenant>> Kernel::tenants() {
  const std::lock_guard lock(mutex_);
  std::vector<Ref<Tenant>> all;
  for (const auto& [account, tenant] : tenants_) all.push_back(tenant);
  return all;
}

// After shutdown it is not kept, since it keeps the kernel. It then admits no process anyway.
Ref<Tenant> Kernel::system_tenant() {
  const std::lock_guard lock(mutex_);
  if (system_) return system_;
  const ScopeOptions no_limits{unlimited, unlimited, unlimited, {}, Priority::normal};
  const Scope own(std::make_shared<ScopeAccount>("(runtime)", no_limits, pool.id()));
  return make_ref<Tenant>(shared_from_this(), own, true);
}

namespace {
std::size_t place_of(const Program& program) {
  return (program.hash()[0] * 37U + program.hash()[1]) % 256;
}
}  // namespace

std::shared_ptr<const Launch> Kernel::recent_launch(const Program& program) {
  const std::lock_guard lock(mutex_);
  return launches_[place_of(program)].lock();
}

void Kernel::remember_launch(const Program& program, const std::shared_ptr<const Launch>& launch) {
  const std::lock_guard lock(mutex_);
  launches_[place_of(program)] = launch;
}

void Kernel::record(CrashReport report) {
  const std::lock_guard lock(mutex_);
  crashes_.push_front(std::move(report));
  if (crashes_.size() > crashes_kept) crashes_.pop_back();
}

std::vector<CrashReport> Kernel::recent_crashes() {
  const std::lock_guard lock(mutex_);
  return {crashes_.begin(), crashes_.end()};
}

}  // namespace hostel
