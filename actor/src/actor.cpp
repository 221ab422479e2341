#include "hostel/actor/actor.hpp"

#include "guest/guest.hpp"
#include "hostel/actor/process/watch.hpp"

namespace hostel {
namespace {

Result<> post(Endpoint* endpoint, Envelope::Kind kind, const Term& message, Ref<Reply> reply = {}) {
  if (endpoint == nullptr) return to_failure(Refusal::noproc);
  return catch_fault([&] {
    Meter free;
    auto envelope = std::make_unique<Envelope>(
        kind, heap::Parcel::copy(message.word(), endpoint->message_words(), Category::input, free),
        std::move(reply));
    const Refusal refusal = endpoint->post(envelope);
    return refusal == Refusal::none ? success() : to_failure(refusal);
  });
}

Ref<Process> life_of(const Actor& actor) { return actor ? actor.endpoint()->current() : nullptr; }

// Null, with `pending` finished, if there is none.
Ref<Guest> guest_of(const Actor& actor, Pending& pending) {
  const Ref<Process> process = life_of(actor);
  auto* guest = dynamic_cast<Guest*>(process.get());
  if (!process) pending.finish(to_failure(Refusal::noproc));
  if (process && guest == nullptr)
    pending.finish(failure(errors::bad_argument, "this actor is no local guest"));
  return guest;
}

}  // namespace

std::string_view name_of(ActorStatus status) {
  constexpr std::array names{"running", "restarting", "stopped"};
  return names.at(static_cast<std::size_t>(status));
}

Actor::Actor(Endpoint& endpoint) : addressee_(&endpoint) {}

Actor Actor::from(const Term& term) {
  return term.addressee() != nullptr ? Actor(endpoint_of(*term.addressee())) : Actor();
}

Endpoint* Actor::endpoint() const { return addressee_ ? &endpoint_of(*addressee_) : nullptr; }

void Actor::begin_call(const Term& request, TimeLimit timeout, const Ref<Pending>& pending) const {
  if (addressee_) pending->expire_after(endpoint()->kernel(), timeout);
  if (auto posted = post(endpoint(), Envelope::Kind::call, request, pending); !posted) {
    pending->finish(Failure(std::move(posted.error())));
  }
}

void Actor::begin_stop(const Term& reason, TimeLimit deadline, const Ref<Pending>& pending) const {
  const Ref<Process> process = life_of(*this);
  Result<heap::Parcel> parcel = process && !process->has_exited()
                                    ? heap::Parcel::of(reason, process->message_words())
                                    : to_failure(Refusal::noproc);
  if (!parcel) {
    pending->finish(Failure(std::move(parcel.error())));
    return;
  }
  const bool may_be_killed = reason == "killed" || deadline.time() <= Duration();
  const Ref<Watch> watch = make_watch(process, [pending, may_be_killed](const Exit& exit) {
    pending->finish(
        may_be_killed || exit.reason != "killed"
            ? Result<Term>()
            : failure(errors::timeout, "the actor did not stop in time, and was killed"));
  });
  pending->tie(watch);
  watch->start();
  process->stop(std::move(*parcel), deadline);
}

void Actor::begin_wait(TimeLimit timeout, const Ref<Pending>& pending) const {
  const Ref<Process> process = life_of(*this);
  if (!process) {
    pending->finish(Term("noproc"));
    return;
  }
  const Ref<Watch> watch =
      make_watch(process, [pending](const Exit& exit) { pending->finish(exit.reason); });
  pending->tie(watch);
  pending->expire_after(process->kernel(), timeout);
  watch->start();
}

void Actor::begin_upgrade(const Program& program, const Term& extra, TimeLimit deadline,
                          const Ref<Pending>& pending) const {
  const Ref<Guest> guest = guest_of(*this, *pending);
  if (!guest) return;
  Result<heap::Parcel> parcel = heap::Parcel::of(extra, guest->message_words());
  if (!parcel) {
    pending->finish(Failure(std::move(parcel.error())));
    return;
  }
  // At the deadline the guest must see that its `code_change` is no longer wanted.
  pending->tie(make_tie([guest] { guest->Process::wake(); }));
  pending->expire_after(guest->kernel(), deadline);
  guest->deliver(make_action(
      [program](Process& process, Envelope& envelope) {
        static_cast<Guest&>(process).begin_upgrade(envelope, program);
      },
      pending, std::move(*parcel)));
}

void Actor::begin_state(TimeLimit timeout, const Ref<Pending>& pending) const {
  const Ref<Guest> guest = guest_of(*this, *pending);
  if (!guest) return;
  pending->expire_after(guest->kernel(), timeout);
  guest->deliver(make_action(
      [](Process& process, Envelope&) { static_cast<Guest&>(process).report_state(); }, pending));
}

Result<Term> Actor::call(const Term& request, TimeLimit timeout) const {
  return wait_for([&](const Ref<Pending>& pending) { begin_call(request, timeout, pending); });
}

Result<> Actor::cast(const Term& message) const {
  return post(endpoint(), Envelope::Kind::cast, message);
}
Result<> Actor::send(const Term& message) const {
  return post(endpoint(), Envelope::Kind::info, message);
}

Result<> Actor::stop(const Term& reason, TimeLimit deadline) const {
  return without_value(
      wait_for([&](const Ref<Pending>& pending) { begin_stop(reason, deadline, pending); }));
}

void Actor::kill() const {
  if (const Ref<Process> process = life_of(*this)) process->kill();
}

Result<Term> Actor::wait(TimeLimit timeout) const {
  return wait_for([&](const Ref<Pending>& pending) { begin_wait(timeout, pending); });
}

Monitor Actor::monitor(const Actor& watcher) const {
  const Term ref = Term::adopt(heap::from_ref(unique_id()));
  const Ref<Process> process = life_of(*this);
  const auto tell = [watcher, ref,
                     who = process ? Term::actor_of(*process) : Term()](const Exit& exit) {
    std::ignore =
        post(watcher.endpoint(), Envelope::Kind::notice, list("down", ref, who, exit.reason))
            .or_else([&](const Error& error) {
              return post(watcher.endpoint(), Envelope::Kind::notice,
                          list("down", ref, who, error.reason));
            });
  };
  if (!process) {
    tell({"noproc"});
    return {ref, nullptr};
  }
  const Ref<Watch> watch = make_watch(process, tell);
  watch->start();
  return {ref, watch};
}

Result<> Actor::upgrade(const Program& program, const Term& extra, TimeLimit deadline) const {
  return without_value(wait_for(
      [&](const Ref<Pending>& pending) { begin_upgrade(program, extra, deadline, pending); }));
}

Result<Term> Actor::state(TimeLimit timeout) const {
  return wait_for([&](const Ref<Pending>& pending) { begin_state(timeout, pending); });
}

ActorInfo Actor::info() const { return addressee_ ? endpoint()->info() : ActorInfo(); }

bool Actor::is_alive() const {
  const Ref<Process> process = life_of(*this);
  return process && !process->has_exited();
}

Term Actor::term() const {
  const Ref<Process> process = life_of(*this);
  return process ? Term::actor_of(*process) : Term();
}

}  // namespace hostel
