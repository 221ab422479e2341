#include "caf/coordinator.hpp"

#include <pthread.h>

#include <caf/execution_unit.hpp>
#include <caf/scheduled_actor.hpp>

#include "caf/shell.hpp"
#include "kernel.hpp"
#include "turn.hpp"

namespace hostel {
namespace {

// CAF's actors cannot be preempted, so they give way after this many messages.
constexpr std::size_t messages_in_a_turn = 64;

class PlainLane final : public Lane {
  bool is_urgent() const override { return false; }
  bool is_system() const override { return false; }
};

caf::scheduled_actor* as_stock_actor(caf::resumable* job) {
  return job->subtype() == caf::resumable::scheduled_actor ? static_cast<caf::scheduled_actor*>(job)
                                                           : nullptr;
}

}  // namespace

// One scheduling of a CAF actor that is not ours.
class Coordinator::PlainJob final : public Job, public Runnable {
 public:
  PlainJob(Coordinator& owner, caf::resumable* job)
      : Job{nullptr, owner.lane_.get(), this}, owner_(owner), job_(job) {}

  resume_result resume(caf::execution_unit* unit, std::size_t max_throughput) override {
    std::unique_lock lock(owner_.mutex_);
    const bool is_stopping = owner_.is_stopping_;
    lock.unlock();
    Turn::current()->enter_host_code();
    if (is_stopping || job_->resume(unit, max_throughput) == resume_later) {
      owner_.enqueue(job_);
    } else {
      job_->intrusive_ptr_release_impl();
    }
    return done;
  }

  // Only the worker that runs it holds it.
  void intrusive_ptr_add_ref_impl() override {}
  void intrusive_ptr_release_impl() override { delete this; }
  void close(const Exit&) noexcept override {}

 private:
  Coordinator& owner_;
  caf::resumable* job_;
};

class Coordinator::Unit final : public caf::execution_unit {
 public:
  explicit Unit(Coordinator& owner) : caf::execution_unit(&owner.system()), owner_(owner) {}
  void exec_later(caf::resumable* job) override { owner_.enqueue(job); }

 private:
  Coordinator& owner_;
};

Coordinator::Coordinator(caf::actor_system& system, Kernel& kernel)
    : abstract_coordinator(system), kernel_(kernel), lane_(make_ref<PlainLane>()) {}

void Coordinator::start_threads() {
  const auto spawn = [this](const char* name, auto body) {
    return std::thread([this, name, body] {
      pthread_setname_np(pthread_self(), name);
      system().thread_started();
      body();
      system().thread_terminates();
    });
  };
  try {
    abstract_coordinator::start();  // Its actor for `aout`, on a thread of its own.
  } catch (const std::system_error&) {
    system().dec_detached_threads();  // CAF counted that thread first, and would wait for it.
    throw;
  }
  workers_.reserve(kernel_.scheduler.threads());
  clock_thread_ = spawn("hostel.cafclock", [this] { clock_.run_dispatch_loop(); });
  while (workers_.size() < kernel_.scheduler.threads()) {
    workers_.push_back(spawn("hostel.worker", [this] { work(); }));
  }
}

void Coordinator::work() {
  Unit unit(*this);
  Turn turn(kernel_.scheduler);
  while (Job* job = turn.next_job()) {
    auto& runnable = static_cast<Runnable&>(*job->shell);
    const auto result = runnable.resume(&unit, messages_in_a_turn);
    if (result == caf::resumable::resume_later) turn.requeue(*job);
    // A process holds its own shell, and never says `done`.
    if (result == caf::resumable::done) runnable.intrusive_ptr_release_impl();
  }
}

void Coordinator::enqueue(caf::resumable* job) {
  std::unique_lock lock(mutex_);
  if (!is_stopping_) {
    remember(job);
    return kernel_.scheduler.enqueue(*new PlainJob(*this, job));
  }
  if (!has_stopped_) return unrun_.push_back(job);
  lock.unlock();
  cleanup_and_release(job);
}

void Coordinator::remember(caf::resumable* job) {
  caf::scheduled_actor* actor = as_stock_actor(job);
  if (actor == nullptr) return;
  if (stock_actors_.size() >= sweep_at_) {
    std::erase_if(stock_actors_, [](const auto& each) { return each->strong_refs == 0; });
    sweep_at_ = 2 * stock_actors_.size() + 16;
  }
  stock_actors_.insert(caf::weak_actor_ptr(actor->ctrl()));
}

// CAF expects its actors to have ended before its system does. One that ends later still uses the
// clock, whose queue nobody empties by then, or which is gone. Only this thread runs actors now.
void Coordinator::end_actors() {
  Unit unit(*this);
  std::unique_lock lock(mutex_);
  for (const caf::weak_actor_ptr& each : std::exchange(stock_actors_, {})) {
    if (caf::strong_actor_ptr alive = each.lock())
      unrun_.push_back(static_cast<caf::scheduled_actor*>(alive.release()->get()));
  }
  while (!unrun_.empty()) {
    caf::resumable* job = unrun_.back();
    unrun_.pop_back();
    lock.unlock();
    caf::scheduled_actor* actor = as_stock_actor(job);
    if (actor != nullptr && !actor->getf(caf::abstract_actor::is_cleaned_up_flag)) {
      actor->context(&unit);
      actor->quit(caf::exit_reason::user_shutdown);
      actor->finalize();  // Unlike `cleanup`, this destroys its state.
    }
    cleanup_and_release(job);
    lock.lock();
  }
  has_stopped_ = true;
}

void Coordinator::stop() {
  if (printer()) stop_actors();
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  kernel_.scheduler.stop();
  if (workers_.empty()) work();
  for (std::thread& worker : workers_) worker.join();
  end_actors();
  if (!clock_thread_.joinable()) return;
  clock_.cancel_dispatch_loop();
  clock_thread_.join();
}

}  // namespace hostel
