#pragma once

#include <map>

#include "backend.hpp"
#include "hostel/actor/caf.hpp"

namespace hostel {

/// CAF leaves a reference to its logger with a thread that makes a system or an actor, and a
/// system's destructor waits until no thread has one. This gives up the calling thread's.
struct LoggerRelease {
  ~LoggerRelease() { caf::logger::set_current_actor_system(nullptr); }
};

/// A runtime's CAF actor system.
class System final : public Backend {
 public:
  System(Kernel& kernel, const RuntimeOptions& options);

  static System& of(Kernel& kernel);
  /// Null for a system that is not a runtime's.
  static Kernel* kernel_of(caf::actor_system& system);

  Shell& make_shell(Process& process) override;

  caf::actor_system& caf() { return *system_; }
  const std::optional<NetworkOptions>& network() const { return network_; }

  /// The process that is, or stands in for, a CAF actor. Null when the runtime is going.
  Ref<Process> process_of(const caf::strong_actor_ptr& actor);
  void forget(const caf::strong_actor_ptr& foreign);

 private:
  Kernel& kernel_;
  std::optional<NetworkOptions> network_;
  std::mutex mutex_;  // Guards `foreign_`.
  std::map<const caf::actor_control_block*, Ref<Process>> foreign_;
  caf::actor_system_config config_;
  std::unique_ptr<caf::actor_system> system_;
};

/// Checks the options, since CAF would end the process over a bad certificate.
Result<> check_network(const NetworkOptions& network);
void add_network(const NetworkOptions& network, caf::actor_system_config& config);
void start_network(const NetworkOptions& network, caf::actor_system& system);

}  // namespace hostel
