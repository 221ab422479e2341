#pragma once

#include <stop_token>

#include "alarm.hpp"
#include "guest/callback.hpp"
#include "guest/obligations.hpp"
#include "guest/returns.hpp"

namespace hostel {

/// A guest program as an actor: OTP's `gen_server` loop over its callbacks.
///
/// Between messages it is its state and little else. A callback in progress is `callback_`, and
/// whatever only some guests need is in `extras_`.
class Guest final : public Process {
 public:
  explicit Guest(std::shared_ptr<const Launch> launch);
  ~Guest() override;

  // Any thread.

  void wake() noexcept override;
  void kill() noexcept override;
  ActorInfo info() override;
  bool calls_host() const override { return calls_host_.load(std::memory_order_relaxed); }
  std::int64_t reductions() const { return ledger_.reductions.load(std::memory_order_relaxed); }
  /// With its tenant's lock held.
  const Launch& launch() const { return *launch_; }
  /// Sends the message of a timer, a monitor or an async binding. An error faults the guest.
  void fulfil(std::uint64_t ref, Result<Term>&& message);

  // Actions, on its own turn.

  void begin_init(Envelope& envelope, TimeLimit deadline);
  void begin_upgrade(Envelope& envelope, const Program& program);
  void report_state();

 private:
  friend class Callback;
  using Progress = Activation::Progress;

  struct Upgrade {
    std::shared_ptr<const Launch> launch;
    Pin pin;
    std::unique_ptr<MachineState> machine;  // Only if the machine changes.
  };

  /// How it will exit, once `terminate` has run.
  struct Ending {
    Exit exit;
    Result<Term> answer;  ///< For `asker_`.
    bool is_fault = false;
  };

  struct Extras {
    Alarm alarm;
    Word continuation = heap::absent;
    unsigned continuations_past_stop = 0;
    TimePoint idle_until = TimePoint::max();
    Ref<Timer> init_deadline;
    Expectations expected;
    DeferredCalls deferred;
    std::unique_ptr<Upgrade> upgrade;
    std::unique_ptr<Ending> ending;
  };

  // guest.cpp: from message to callback.
  Next work(Turn& turn) override;
  bool has_due_work();
  void take_next();
  void handle(Envelope& envelope);
  void handle_expected(std::uint64_t ref, Result<Term>&& message);
  /// Returns null, having begun to stop if it must, when the hook is not exported.
  Callback* prepare(Hook hook);
  /// Runs a hook that takes one term, which is in its heap, and the state.
  void run_hook(Hook hook, Word first);
  void start(std::initializer_list<Word> arguments);
  Word lend_state();
  void wait_until(TimePoint time);
  Extras& extras();
  bool must_abort() const;
  std::stop_token stop_token();
  Result<Pin> pin(const Launch& launch);

  // conclude.cpp: from a callback's end to what follows it.
  void conclude();
  void apply(const Return& returned, Term reply, Term reason);
  void conclude_with_fault(Error error);
  void commit_upgrade(Word state);
  void answer(Result<Term>&& result) { std::exchange(asker_, nullptr)->finish(std::move(result)); }
  void set_state(Word state);

  // ending.cpp: how it stops.
  void die(Term reason) override;
  void note_dropped(std::int64_t count) override;
  void crash(Error error, bool runs_terminate);
  void end(Ending ending, bool runs_terminate);
  void report(const Error& error);
  std::string title();
  static Error stopped_error(const Term& reason);

  std::shared_ptr<const Launch> launch_;  // Written under the tenant's lock.
  Pin pin_;
  std::unique_ptr<MachineState> machine_;
  Ledger ledger_;
  Word state_ = heap::null;
  std::unique_ptr<Extras> extras_;
  Ref<Reply> asker_;  // Who waits for the current call, start or upgrade.
  std::unique_ptr<Callback> callback_;
  Progress progress_{};
  std::stop_source stop_{std::nostopstate};  // Guarded by the tenant's lock.
  std::atomic<TimePoint> woken_at_{};        // Ordered by the `wake` that follows it.
  std::atomic<bool> calls_host_;             // A hint for the scheduler.
};

}  // namespace hostel
