#include "caf/system.hpp"

#include <caf/make_actor.hpp>

#include "caf/coordinator.hpp"
#include "caf/foreign_actor.hpp"
#include "caf/shell.hpp"
#include "kernel.hpp"

namespace hostel {

Result<std::unique_ptr<Backend>> Backend::start(Kernel& kernel, const RuntimeOptions& options) {
  return (options.network ? check_network(*options.network) : Result<>()).map([&] {
    return std::unique_ptr<Backend>(std::make_unique<System>(kernel, options));
  });
}

System::System(Kernel& kernel, const RuntimeOptions& options)
    : kernel_(kernel), network_(options.network) {
  config_.add_message_type<Term>("hostel::Term");
  if (network_) add_network(*network_, config_);
  if (options.caf && options.caf->configure) options.caf->configure(config_);
  config_.module_factories.emplace_back(
      [&kernel](caf::actor_system& system) { return new Coordinator(system, kernel); });
  const LoggerRelease release;
  system_ = std::make_unique<caf::actor_system>(config_);
  system_->await_actors_before_shutdown(false);
  static_cast<Coordinator&>(system_->scheduler()).start_threads();
  if (network_) start_network(*network_, *system_);
}

System& System::of(Kernel& kernel) { return static_cast<System&>(*kernel.backend); }

Kernel* System::kernel_of(caf::actor_system& system) {
  auto* coordinator = dynamic_cast<Coordinator*>(&system.scheduler());
  return coordinator != nullptr ? &coordinator->kernel() : nullptr;
}

// The reference that this leaves is the process's, which `close` gives up.
Shell& System::make_shell(Process& process) {
  caf::actor_config config;
  auto actor = caf::make_actor<ProcessShell, caf::strong_actor_ptr>(
      system_->next_actor_id(), system_->node(), system_.get(), config, process);
  return static_cast<ProcessShell&>(*actor.release()->get());
}

Ref<Process> System::process_of(const caf::strong_actor_ptr& actor) {
  if (auto* own = dynamic_cast<ProcessShell*>(actor->get())) return &own->process();
  const std::lock_guard lock(mutex_);
  if (const auto found = foreign_.find(actor.get()); found != foreign_.end()) return found->second;
  const Ref<Process> made = make_ref<ForeignActor>(kernel_, actor);
  return made->spawn({}) ? foreign_[actor.get()] = made : nullptr;
}

void System::forget(const caf::strong_actor_ptr& foreign) {
  const std::lock_guard lock(mutex_);
  foreign_.erase(foreign.get());
}

caf::actor_system& caf_system(const Runtime& runtime) {
  return System::of(*runtime.kernel()).caf();
}

caf::actor to_caf(const Actor& actor) {
  const Ref<Process> process = actor ? actor.endpoint()->current() : nullptr;
  if (!process) return nullptr;
  auto* foreign = dynamic_cast<ForeignActor*>(process.get());
  return caf::actor_cast<caf::actor>(foreign != nullptr ? foreign->target()
                                                        : ProcessShell::of(*process));
}

Actor from_caf(const Runtime& runtime, const caf::actor& actor) {
  if (!actor) return {};
  const auto process =
      System::of(*runtime.kernel()).process_of(caf::actor_cast<caf::strong_actor_ptr>(actor));
  return process ? Actor(*process) : Actor();
}

}  // namespace hostel
