#pragma once

#include "hostel/codepool/activation.hpp"

namespace hostel {

/// For the runtime: a one-shot run, which a thread or an actor takes forward step by step.
class Run {
 public:
  /// Whoever takes it forward.
  class Driver {
   public:
    virtual bool should_yield(TimePoint now) = 0;
    virtual Ref<Waker> waker() = 0;
    virtual void before_host_code() {}
    virtual void before_compile() {}

   protected:
    ~Driver() = default;
  };

  Run(Grant grant, std::string function, std::vector<Value> arguments, RunOptions options,
      Driver& driver);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// As `Activation::resume`. After `finished` or `faulted` the outcome is ready.
  Activation::Progress advance(TimePoint woken_at);
  Result<RunResult> take_outcome() { return std::move(outcome_); }

 private:
  class Active;

  Result<Activation::Progress> start();
  Result<> prepare_code();
  RunResult collect();

  Grant grant_;
  std::string function_;
  std::vector<Value> arguments_;
  RunOptions options_;
  Driver& driver_;
  std::stop_source stop_{std::nostopstate};
  Ledger ledger_;
  Pin pin_;
  std::shared_ptr<const sst::Code> traced_code_;
  std::unique_ptr<MachineState> machine_;
  std::unique_ptr<Active> active_;
  Result<RunResult> outcome_;
};

}  // namespace hostel
