// A one-shot run on the workers, as a process of its scope that takes no messages.

#include "alarm.hpp"
#include "hostel/codepool/run.hpp"
#include "kernel.hpp"
#include "turn.hpp"

namespace hostel {
namespace {

class Runner final : public Process, private Run::Driver {
 public:
  Runner(Tenant& tenant, Grant grant, std::string function, std::vector<Value> arguments,
         std::shared_ptr<RunResult> result, Ref<Reply> asker)
      : Process(tenant, MailboxLimits(grant.spec.policy)),
        run_(std::make_unique<Run>(std::move(grant), std::move(function), std::move(arguments),
                                   RunOptions(), static_cast<Run::Driver&>(*this))),
        result_(std::move(result)),
        asker_(std::move(asker)) {}

  bool calls_host() const override { return true; }

  void wake() noexcept override {
    woken_at_.store(now(), std::memory_order_relaxed);
    Process::wake();
  }

 private:
  Next work(Turn& turn) override {
    using enum Activation::Progress::State;
    if (mailbox().has_stop()) {
      die("shutdown");
      return Next::wait;
    }
    patience_ = {};
    const auto [state, until] = run_->advance(woken_at_.load(std::memory_order_relaxed));
    turn.leave_host_code();
    if (state == yielded) return Next::again;
    if (state == waiting) {
      alarm_.set(*this, until);
    } else {
      finish("normal", run_->take_outcome().map([&](RunResult&& outcome) {
        *result_ = std::move(outcome);
        return Term();
      }));
    }
    return Next::wait;
  }

  void die(Term reason) override {
    finish(std::move(reason), kernel().is_closing()          ? Kernel::closing_failure()
                              : tenant().account().is_closed ? scope_closed_failure(tenant().scope)
                                                             : Failure(out_of_memory_error()));
  }

  void finish(Term reason, Result<Term>&& answer) {
    alarm_.clear();
    run_.reset();
    exit({std::move(reason)}, std::exchange(asker_, nullptr), std::move(answer));
  }

  bool should_yield(TimePoint) override {
    if (is_killed()) raise_fault(errors::cancelled, "the run was cut short");
    return patience_.should_yield();
  }
  Ref<Waker> waker() override { return this; }
  void before_host_code() override { Turn::current()->enter_host_code(); }
  void before_compile() override { Turn::current()->overrun(); }

  std::unique_ptr<Run> run_;
  std::shared_ptr<RunResult> result_;
  Ref<Reply> asker_;
  Alarm alarm_;
  Patience patience_;
  std::atomic<TimePoint> woken_at_{};  // Ordered by the `wake` that follows it.
};

}  // namespace

void begin_run(Kernel& kernel, const Spec& spec, const Program& program, std::string function,
               std::vector<Value> arguments, std::shared_ptr<RunResult> result,
               const Ref<Pending>& pending) {
  Result<Grant> grant = Grant::of(kernel.pool, spec, program);
  Result<> spawned =
      grant.and_then([&](const Grant& granted) { return kernel.tenant_of(granted.scope); })
          .and_then([&](const Ref<Tenant>& tenant) {
            const auto runner = make_ref<Runner>(*tenant, std::move(*grant), std::move(function),
                                                 std::move(arguments), std::move(result), pending);
            // A run that nobody waits for is not worth finishing.
            pending->tie(make_tie([runner] { runner->kill(); }));
            return runner->spawn({});
          });
  if (!spawned) pending->finish(Failure(std::move(spawned.error())));
}

}  // namespace hostel
