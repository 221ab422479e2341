#include "inbox.hpp"

#include <spdlog/logger.h>

#include "turn.hpp"

namespace hostel {

Process::Next Inbox::work(Turn& turn) {
  while (const EnvelopePtr envelope = is_killed() ? nullptr : receive()) {
    Term message = std::move(envelope->message).into_term();
    if (envelope->kind == Envelope::Kind::stop) {
      die(std::move(message));
      break;
    }
    if (envelope->reply) {
      envelope->reply->finish(
          failure(errors::missing_function, "an inbox takes no calls; use cast or send"));
    } else {
      turn.enter_host_code();
      try {
        receiver_(std::move(message));
      } catch (const std::exception& exception) {
        logger().error("an inbox's callback threw: {}", printable(exception.what()));
      } catch (...) {
        logger().error("an inbox's callback threw an exception of an unknown type");
      }
      turn.leave_host_code();
    }
    if (mailbox().front() != nullptr && is_over(turn)) return Next::again;
  }
  return Next::wait;
}

void Inbox::die(Term reason) {
  receiver_ = nullptr;
  exit({std::move(reason)});
}

}  // namespace hostel
