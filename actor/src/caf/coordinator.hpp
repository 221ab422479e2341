#pragma once

#include <caf/detail/thread_safe_actor_clock.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>
#include <set>
#include <thread>

#include "scheduler.hpp"

namespace hostel {

/// CAF's scheduler module, on our `Scheduler`. It owns its threads itself, because CAF's generic
/// coordinator ends the process if one cannot be started.
class Coordinator final : public caf::scheduler::abstract_coordinator {
 public:
  Coordinator(caf::actor_system& system, Kernel& kernel);

  /// After the system has started. Throws `std::system_error`, after which `stop` is still safe.
  void start_threads();

  void enqueue(caf::resumable* job) override;
  caf::actor_clock& clock() noexcept override { return clock_; }
  Kernel& kernel() const { return kernel_; }

 private:
  class PlainJob;
  class Unit;

  // An exception from here would leave the system's constructor, which CAF does not survive.
  void start() override {}
  void stop() override;
  void work();
  void remember(caf::resumable* job);
  void end_actors();

  Kernel& kernel_;
  Ref<Lane> lane_;  // Of every job that is not a process.
  caf::detail::thread_safe_actor_clock clock_;
  std::thread clock_thread_;
  std::vector<std::thread> workers_;

  std::mutex mutex_;  // Guards all below, so that no job is queued after the workers have gone.
  bool is_stopping_ = false;
  bool has_stopped_ = false;
  std::set<caf::weak_actor_ptr> stock_actors_;  // CAF keeps no list of them.
  std::size_t sweep_at_ = 16;
  std::vector<caf::resumable*> unrun_;  // Jobs that came while stopping, each with a reference.
};

}  // namespace hostel
