#include <spdlog/logger.h>

#include "guest/guest.hpp"
#include "hostel/actor/process/seat.hpp"
#include "kernel.hpp"

namespace hostel {

Error Guest::stopped_error(const Term& reason) {
  if (reason == "enomem") return out_of_memory_error();
  return {errors::stopped, "the actor stopped without answering; the detail is its reason", reason};
}

std::string Guest::title() {
  const ActorInfo about = info();
  const std::string& name = about.name.empty() ? about.child_id : about.name;
  return fmt::format("actor {} ({}, scope {})",
                     name.empty() ? fmt::format("#{}", id()) : "`" + printable(name) + "`",
                     printable(about.program), printable(about.scope));
}

void Guest::report(const Error& error) {
  launch_->tally->add_fault(error.category);
  ActorInfo about = Process::info();
  CrashReport crash{std::chrono::system_clock::now(),
                    std::move(about.name.empty() ? about.child_id : about.name),
                    std::move(about.scope), launch_->grant.program.name(), error};
  crash.error.detail.reset();
  if (logger().should_log(spdlog::level::err)) {
    logger().error("{} crashed: {}", title(), to_string(crash.error));
  }
  kernel().record(std::move(crash));
}

void Guest::note_dropped(std::int64_t count) {
  launch_->tally->add(ProgramTally::dropped_casts, count);
  logger().warn("{} exited with {} messages unread, which are dropped", title(), count);
}

void Guest::crash(Error error, bool runs_terminate) {
  report(error);
  Exit exit{list("fault", name_of(error.category), error.reason)};
  if (!extras_ || !extras_->ending) {
    return end({std::move(exit), Failure(std::move(error)), true}, runs_terminate);
  }
  // It was `terminate` that faulted. The caller still gets what it was due.
  const std::unique_ptr<Ending> ending = std::move(extras_->ending);
  if (!ending->is_fault) ending->exit = std::move(exit);
  end(std::move(*ending), false);
}

void Guest::die(Term reason) {
  const bool is_late = extras_ && extras_->init_deadline && !extras_->init_deadline->cancel();
  Ending ending{{reason},
                is_late ? failure(errors::timeout, "init did not return by its deadline")
                        : Failure(stopped_error(reason))};
  if (extras_ && extras_->ending) ending.answer = std::move(extras_->ending->answer);
  callback_.reset();
  end(std::move(ending), false);
}

void Guest::end(Ending ending, bool runs_terminate) {
  if (runs_terminate && launch_->function_of(Hook::terminate)) {
    auto reason = heap::Parcel::of(ending.exit.reason, Budget::no_limit);
    extras().ending = std::make_unique<Ending>(std::move(ending));
    Callback& callback = *prepare(Hook::terminate);
    return start({callback.adopt(reason ? std::move(*reason) : heap::Parcel()), lend_state()});
  }

  // All that it holds goes before anyone can see that it has exited.
  heap::Heap heap{.used = ledger_.heap_used};
  heap.release(std::exchange(state_, heap::null));
  const std::unique_ptr<Extras> extras = std::move(extras_);
  if (extras) {
    heap.release(extras->continuation);
    extras->expected.clear(heap);
    extras->alarm.clear();
    extras->upgrade.reset();
  }
  ledger_.heap_used = heap.used;
  ledger_.trim(tenant().account(), true);
  machine_.reset();
  if (seat() != nullptr) seat()->keep(pin_, ending.exit);
  pin_ = {};
  if (stop_.stop_possible()) stop_.request_stop();

  exit(ending.exit, std::exchange(asker_, nullptr), std::move(ending.answer));
  if (extras)
    extras->deferred.fail_all([&] { return stopped_error(ending.exit.reason); },
                              kernel().open_calls);
  // A handle or a term may keep this object for long, but not its spec's callables.
  std::shared_ptr<const Launch> freed_after_lock;
  const std::lock_guard lock(tenant().mutex);
  launch_.swap(freed_after_lock);
}

}  // namespace hostel
