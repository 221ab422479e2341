#include "caf/foreign_actor.hpp"

#include <caf/default_attachable.hpp>
#include <caf/sec.hpp>
#include <caf/system_messages.hpp>

#include "caf/errors.hpp"
#include "caf/shell.hpp"
#include "caf/system.hpp"
#include "kernel.hpp"

namespace hostel {

caf::strong_actor_ptr ForeignActor::target() {
  const std::lock_guard lock(tenant().mutex);
  return target_;
}

void ForeignActor::hear(caf::mailbox_element_ptr element) {
  deliver(make_action([heard = std::move(element)](Process& process, Envelope&) {
    static_cast<ForeignActor&>(process).handle(*heard);
  }));
}

Process::Next ForeignActor::work(Turn& turn) {
  if (!std::exchange(is_watching_, true)) {
    target_->get()->attach(caf::default_attachable::make_monitor(
        target_->address(), ProcessShell::of(*this)->address()));
  }
  while (const EnvelopePtr envelope = has_exited() ? nullptr : receive()) {
    forward(*envelope);
    if (!has_exited() && mailbox().front() != nullptr && is_over(turn)) return Next::again;
  }
  return Next::wait;
}

void ForeignActor::forward(Envelope& envelope) {
  using enum Envelope::Kind;
  if (envelope.kind == action) return envelope.run(*this);
  Term message = std::move(envelope.message).into_term();
  if (envelope.kind == stop) {
    // This runtime's end is not the other actor's.
    if (kernel().is_closing()) return die("shutdown");
    send({}, caf::make_message(caf::exit_msg{nullptr, exit_error(message)}));
  } else if (envelope.kind == cast) {
    send({}, caf::make_message(cast_atom::value, std::move(message)));
  } else if (envelope.kind != call) {
    send({}, caf::make_message(std::move(message)));
  } else if (!envelope.reply->finished()) {
    if (calls_.size() >= sweep_at_) {
      std::erase_if(calls_, [](const auto& each) { return each.second.reply->finished(); });
      sweep_at_ = 2 * calls_.size() + 16;
    }
    calls_.emplace(++last_call_, Call{envelope.reply});
    send(caf::make_message_id(last_call_), caf::make_message(std::move(message)));
  }
}

void ForeignActor::send(caf::message_id id, caf::message content) {
  target_->enqueue(ProcessShell::of(*this), id, std::move(content), nullptr);
}

void ForeignActor::handle(const caf::mailbox_element& element) {
  const caf::type_erased_tuple& content = element.content();
  if (!element.mid.is_response()) {
    if (!content.match_elements<caf::down_msg>()) return;
    const caf::error& reason = content.get_as<caf::down_msg>(0).reason;
    const Error error = from_caf(reason);
    return end(error, reason_of(reason));
  }
  auto call = calls_.extract(element.mid.request_id().integer_value());
  if (call.empty()) return;
  auto& [reply, has_bounced] = call.mapped();
  const bool is_error = content.match_elements<caf::error>();
  if (is_error && content.get_as<caf::error>(0) == caf::sec::request_receiver_down) {
    // CAF says no more than this of an actor that is gone, and its `down_msg` will say why. It says
    // the same if the request was passed on to one, so we ask what any live actor answers.
    if (!std::exchange(has_bounced, true)) {
      send(caf::make_message_id(call.key()),
           caf::make_message(caf::sys_atom::value, caf::get_atom::value, "info"));
    }
    calls_.insert(std::move(call));
  } else if (has_bounced) {
    reply->finish(failure(errors::noproc, "the request was passed to an actor that has exited"));
  } else if (is_error) {
    reply->finish(Failure(from_caf(content.get_as<caf::error>(0))));
  } else if (content.empty() || content.match_elements<Term>()) {
    reply->finish(content.empty() ? Term() : content.get_as<Term>(0));
  } else {
    reply->finish(failure(errors::bad_return, "a CAF actor must answer with one hostel::Term"));
  }
}

void ForeignActor::die(Term reason) {
  if (kernel().is_closing()) return end(Kernel::closing_failure().value(), "noconnection");
  send({}, caf::make_message(caf::exit_msg{nullptr, caf::exit_reason::kill}));
  end(from_caf(exit_error(reason)), reason);
}

void ForeignActor::end(const Error& error, const Term& reason) {
  System::of(kernel()).forget(target_);
  caf::strong_actor_ptr freed_after_lock;
  {
    const std::lock_guard lock(tenant().mutex);
    target_.swap(freed_after_lock);
  }
  for (const auto& [id, call] : std::exchange(calls_, {})) call.reply->finish(Failure(error));
  freed_after_lock = nullptr;
  exit({reason});
}

}  // namespace hostel
