#pragma once

#include <caf/mailbox_element.hpp>
#include <map>

#include "hostel/actor/process/process.hpp"

namespace hostel {

/// Stands in for a CAF actor that is not one of this runtime's, here or on another node. It passes
/// its messages on and exits when that does, so calls and monitors need nothing else to work.
class ForeignActor final : public Process {
 public:
  ForeignActor(Kernel& kernel, caf::strong_actor_ptr target)
      : Process(kernel), target_(std::move(target)) {}

  /// Null once it has exited. Thread-safe.
  caf::strong_actor_ptr target();
  /// A response or a `down_msg` has come for it. Thread-safe.
  void hear(caf::mailbox_element_ptr element);

 private:
  struct Call {
    Ref<Reply> reply;
    bool has_bounced = false;
  };

  Next work(Turn& turn) override;
  void die(Term reason) override;

  void forward(Envelope& envelope);
  void send(caf::message_id id, caf::message content);
  void handle(const caf::mailbox_element& element);
  void end(const Error& error, const Term& reason);

  caf::strong_actor_ptr target_;  // Written under the tenant's lock.
  bool is_watching_ = false;
  std::map<std::uint64_t, Call> calls_;
  std::uint64_t last_call_ = 0;
  std::size_t sweep_at_ = 16;
};

}  // namespace hostel
