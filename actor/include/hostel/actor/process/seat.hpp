#pragma once

#include <mutex>

#include "hostel/actor/process/process.hpp"
#include "hostel/codepool/pin.hpp"

namespace hostel {

struct Launch;

/// The place of a supervised child, which outlasts its lives. It holds the child's name, its pin
/// between lives, and the host's calls that no life has seen yet. Thread-safe.
class Seat final : public Endpoint {
 public:
  /// After which exits the child comes back, and so keeps its pin.
  enum class Returns : std::uint8_t { always, after_crash, never };

  /// Without a launch it is a supervisor's seat.
  Seat(Kernel& kernel, std::shared_ptr<const Launch> launch, std::string child_id,
       std::string name);
  ~Seat() override;

  Refusal post(EnvelopePtr& envelope) noexcept override;
  Ref<Process> current() override;
  ActorInfo info() override;
  std::int64_t message_words() const override { return limits_.message_words; }
  Kernel& kernel() const override;
  void wake() noexcept override {}

  // For its supervisor.

  /// A life is coming: takes the name, and lets calls wait. Fails with `api/already_started`.
  Result<> open(Returns returns);
  /// None is coming: frees the name and the pin, and fails the calls that wait.
  void vacate();
  void set_returns(Returns returns);
  void count_restart();
  ActorStatus status();
  std::int64_t restarts() const { return restarts_; }
  bool is_scope_closed() const;

  // For its occupant.

  /// The parts of an `ActorInfo` that last from life to life.
  ActorInfo describe() const;
  void occupy(Process& process);
  /// Closes the occupant's mailbox, keeps the calls that follow the seat, and returns the rest.
  EnvelopeQueue leave(Process& process) noexcept;
  /// The program to start is the one that it was last upgraded to.
  std::shared_ptr<const Launch> launch();
  void set_launch(std::shared_ptr<const Launch> launch);
  /// Takes the pin if the child comes back after such an exit.
  void keep(Pin& pin, const Exit& exit);
  Pin take_pin();

 private:
  Refusal hold(EnvelopePtr& envelope) noexcept;

  const Ref<Tenant> tenant_;
  const std::string child_id_;
  const std::string name_;
  const MailboxLimits limits_;
  std::atomic<std::int64_t> restarts_{0};

  // Guards all below. A life's mailbox is closed under it, so a call cannot fall between two lives
  // or overtake an earlier one.
  std::mutex mutex_;
  std::shared_ptr<const Launch> launch_;
  Ref<Process> current_;
  bool is_open_ = false;
  Returns returns_ = Returns::never;
  Pin pin_;
  EnvelopeQueue waiting_;
  std::int64_t waiting_messages_ = 0;
  std::int64_t waiting_words_ = 0;
};

}  // namespace hostel
