#pragma once

#include <functional>

#include "hostel/actor/process/process.hpp"

namespace hostel {

/// An actor whose messages go to a host's callback.
class Inbox final : public Process {
 public:
  Inbox(Tenant& tenant, const MailboxLimits& limits, std::function<void(Term)> receiver)
      : Process(tenant, limits), receiver_(std::move(receiver)) {}

  bool calls_host() const override { return true; }

 private:
  Next work(Turn& turn) override;
  void die(Term reason) override;

  std::function<void(Term)> receiver_;
};

}  // namespace hostel
