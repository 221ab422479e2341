#pragma once

#include <caf/actor_config.hpp>
#include <caf/monitorable_actor.hpp>
#include <caf/resumable.hpp>

#include "backend.hpp"

namespace hostel {

/// What a worker runs for a job.
class Runnable : public Shell, public caf::resumable {};

/// The lean CAF actor of a process. It has none of a stock actor's behaviour stack, time-outs and
/// streams: it is an identity that CAF can address, monitor and link with, and that workers resume.
class ProcessShell final : public caf::monitorable_actor, public Runnable {
 public:
  ProcessShell(caf::actor_config& config, Process& process)
      : caf::monitorable_actor(config), process_(&process) {}

  /// Null if the process has exited.
  static caf::strong_actor_ptr of(Process& process);
  Process& process() const { return *process_; }

  using caf::monitorable_actor::enqueue;
  void enqueue(caf::mailbox_element_ptr element, caf::execution_unit* unit) override;
  const char* name() const override { return "hostel.actor"; }

  resume_result resume(caf::execution_unit* unit, std::size_t max_throughput) override;
  void intrusive_ptr_add_ref_impl() override { intrusive_ptr_add_ref(ctrl()); }
  void intrusive_ptr_release_impl() override { intrusive_ptr_release(ctrl()); }

  void close(const Exit& exit) noexcept override;

 private:
  void on_exit_message(const caf::error& reason);

  const Ref<Process> process_;
};

}  // namespace hostel
