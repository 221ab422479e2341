#include "caf/shell.hpp"

#include <caf/sec.hpp>
#include <caf/system_messages.hpp>

#include "caf/errors.hpp"
#include "caf/foreign_actor.hpp"
#include "tenant.hpp"
#include "turn.hpp"

namespace hostel {
namespace {

// An answer to a CAF request.
class Response final : public Pending {
 public:
  Response(caf::strong_actor_ptr from, const caf::mailbox_element& request)
      : from_(std::move(from)), to_(request.sender), stages_(request.stages), id_(request.mid) {}

 private:
  void complete(Result<Term>&& result) noexcept override {
    const caf::strong_actor_ptr from = std::move(from_);
    const caf::strong_actor_ptr to = std::move(to_);
    const auto stages = std::move(stages_);
    // In a composition of actors, the answer is the next one's request.
    const bool goes_on = result && !stages.empty();
    caf::mailbox_element_ptr element;
    insist([&] {
      caf::message answer =
          result ? caf::make_message(*result) : caf::make_message(to_caf(result.error()));
      element = goes_on ? caf::make_mailbox_element(to, id_, {stages.begin(), stages.end() - 1},
                                                    std::move(answer))
                        : caf::make_mailbox_element(from, id_.response_id(), {}, std::move(answer));
    });
    (goes_on ? stages.back() : to)->enqueue(std::move(element), nullptr);
  }

  caf::strong_actor_ptr from_;
  caf::strong_actor_ptr to_;
  caf::mailbox_element::forwarding_stack stages_;
  caf::message_id id_;
};

// CAF does not say how long its caller will wait, and an unanswered call must not be kept for ever.
constexpr std::chrono::minutes longest_request{10};

}  // namespace

caf::strong_actor_ptr ProcessShell::of(Process& process) {
  const std::lock_guard lock(process.tenant().mutex);
  return process.shell != nullptr ? static_cast<ProcessShell*>(process.shell)->ctrl() : nullptr;
}

void ProcessShell::enqueue(caf::mailbox_element_ptr element, caf::execution_unit*) {
  if (auto* foreign = dynamic_cast<ForeignActor*>(process_.get()))
    return foreign->hear(std::move(element));
  const caf::type_erased_tuple& content = element->content();
  const Actor actor(*process_);
  if (element->mid.is_request() && element->sender) {
    const auto response = make_ref<Response>(ctrl(), *element);
    if (content.match_elements<Term>()) {
      actor.begin_call(content.get_as<Term>(0), longest_request, response);
    } else {
      response->finish(failure(errors::bad_argument, "a request to a guest is one hostel::Term"));
    }
  } else if (content.match_elements<caf::exit_msg>()) {
    on_exit_message(content.get_as<caf::exit_msg>(0).reason);
  } else if (content.match_elements<Term>()) {
    std::ignore = actor.send(content.get_as<Term>(0));
  } else if (content.match_elements<caf::atom_value, Term>() &&
             content.get_as<caf::atom_value>(0) == cast_atom::value) {
    std::ignore = actor.cast(content.get_as<Term>(1));
  }
}

void ProcessShell::on_exit_message(const caf::error& reason) {
  if (reason == caf::exit_reason::kill) return process_->kill();
  if (!reason) return;  // A linked actor's normal exit.
  auto parcel = heap::Parcel::of(reason_of(reason), process_->message_words());
  process_->stop(parcel ? std::move(*parcel) : heap::Parcel(), default_timeout);
}

caf::resumable::resume_result ProcessShell::resume(caf::execution_unit*, std::size_t) {
  return process_->run(*Turn::current()) ? resume_later : awaiting_message;
}

void ProcessShell::close(const Exit& exit) noexcept {
  insist(
      [&] { cleanup(exit.reason == "normal" ? caf::error() : exit_error(exit.reason), nullptr); });
  intrusive_ptr_release(ctrl());
}

}  // namespace hostel
