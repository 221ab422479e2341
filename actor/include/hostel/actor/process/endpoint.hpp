#pragma once

#include "hostel/actor/actor.hpp"
#include "hostel/actor/process/mailbox.hpp"

namespace hostel {

/// What an `Actor` handle or a name leads to: a process, or a supervised child's seat. Thread-safe.
class Endpoint : public Addressee {
 public:
  /// Takes the envelope, or says why not and leaves it.
  virtual Refusal post(EnvelopePtr& envelope) noexcept = 0;
  /// The life that is there now, if any. It may already have exited.
  virtual Ref<Process> current() = 0;
  virtual ActorInfo info() = 0;
  virtual std::int64_t message_words() const = 0;
  virtual Kernel& kernel() const = 0;
};

/// Every addressee is an endpoint.
inline Endpoint& endpoint_of(Addressee& addressee) { return static_cast<Endpoint&>(addressee); }

}  // namespace hostel
