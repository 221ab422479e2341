#pragma once

#include "hostel/codepool/grant.hpp"
#include "hostel/core/vm/host_calls.hpp"
#include "hostel/sst/fiber.hpp"

namespace hostel {

/// For the runtime: marks a stretch of code on this thread in which blocking calls are refused.
class NoBlocking {
 public:
  NoBlocking() noexcept;
  NoBlocking(const NoBlocking&) = delete;
  NoBlocking& operator=(const NoBlocking&) = delete;
  ~NoBlocking();

  static bool is_active() noexcept;
  static Failure refusal();
};

/// For the runtime: one callback or run under a grant. It keeps every limit of the policy and the
/// scope, and calls the spec's bindings. A subclass says who is running it.
class Activation : public Overseer, public HostCalls {
 public:
  struct Progress {
    enum class State : std::uint8_t {
      finished,
      faulted,
      yielded,  ///< It can go on at once.
      waiting,  ///< Until it is woken, or until `until`.
    };

    State state;
    TimePoint until = TimePoint::max();
  };

  /// All of these must outlive it.
  Activation(const Grant& grant, const sst::Code& code, Ledger& ledger, MachineState* machine,
             Mail* mail);
  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;
  virtual ~Activation();

  Progress start(std::uint32_t function, std::span<const Word> arguments);
  /// May be called at any time after `yielded` or `waiting`. `woken_at` is when its waker was last
  /// woken, which is when a wait for the host stopped counting.
  Progress resume(TimePoint woken_at);

  sst::Fiber& fiber() { return fiber_; }
  /// After `faulted`.
  Error take_error() { return fiber_.take_error(grant_.program.name()); }

  /// Until when a guest that has overspent its rate must wait to start a callback, if at all.
  static std::optional<TimePoint> held_until(const Grant& grant, Ledger& ledger);

  TimePoint now() const final { return grant_.pool.clock().now(); }
  std::int64_t reserve_heap(std::int64_t words) final;
  void report_host_fault(std::string_view what) noexcept final;

 protected:
  /// Called at each quantum: whether to give the thread back. May raise a fault.
  virtual bool should_yield(TimePoint now) = 0;
  virtual Term actor() = 0;
  virtual std::stop_token stop_token() = 0;

  const Grant& grant() const { return grant_; }

 private:
  class Call;

  bool should_suspend(TimePoint now, std::int64_t reductions) final;
  std::optional<Term> call(Context& context, Door door, std::string_view name,
                           std::span<const Term> arguments, Later& later) final;
  Progress after(Status status);
  /// Books the reductions so far, and returns whether a rate now holds the guest.
  bool book(std::int64_t reductions, TimePoint now);

  const Grant& grant_;
  Ledger& ledger_;
  Budget budget_;
  std::int64_t booked_ = 0;
  bool is_parked_ = false;
  sst::Fiber fiber_;
};

}  // namespace hostel
