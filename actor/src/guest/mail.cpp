// What the `actor` device does, for the callback that is running.

#include "guest/callback.hpp"
#include "guest/guest.hpp"
#include "hostel/actor/process/watch.hpp"
#include "hostel/core/heap/scalars.hpp"
#include "kernel.hpp"
#include "turn.hpp"

namespace hostel {
namespace {

using Expected = Expectations::Entry::Kind;

// Another actor chose the reply, and must not be able to fault this one with its size.
PushToStack<heap::Parcel> to_answer_pair(Result<Term>&& result, std::int64_t limit) {
  if (result && !heap::is_node(result->word())) {
    return heap::Parcel::pair(heap::short_string("ok"), heap::Parcel::unchecked(result->word()));
  }
  auto parcel =
      std::move(result).and_then([&](const Term& reply) { return heap::Parcel::of(reply, limit); });
  if (parcel) return heap::Parcel::pair(heap::short_string("ok"), std::move(*parcel));
  const Term reason(parcel.error().reason);
  return heap::Parcel::pair(heap::short_string("error"), heap::Parcel::unchecked(reason.word()));
}

}  // namespace

Addressee& Callback::self() { return guest_; }

Ref<Addressee> Callback::whereis(Word name) { return resolve(name); }

Ref<Process> Callback::resolve(Word to) {
  if (heap::kind_of(to) == Kind::actor) return endpoint_of(heap::addressee_of(to)).current();
  const Ref<Endpoint> named = guest_.tenant().find(heap::bytes_of(to));
  return named ? named->current() : nullptr;
}

// An actor term holds its own endpoint. A name's is put in `held`.
Endpoint* Callback::address(Word to, Ref<Process>& held) {
  if (heap::kind_of(to) == Kind::actor) return &endpoint_of(heap::addressee_of(to));
  return (held = resolve(to)).get();
}

bool Callback::post(Context& context, Delivery delivery, Word to, Word message) {
  Ref<Process> held;
  Endpoint* receiver = address(to, held);
  if (receiver == nullptr) return false;
  const auto kind = delivery == Delivery::cast ? Envelope::Kind::cast : Envelope::Kind::info;
  auto envelope = std::make_unique<Envelope>(kind, context.copy_out(message));
  list_call();
  Turn::current()->leave_host_code();
  return receiver->post(envelope) == Refusal::none;
}

void Callback::request(Context& context, Word to, Word message, Duration timeout,
                       TermCompletion completion) {
  const auto refuse = [&](ErrorCode code) { completion(to_answer_pair(failure(code, {}), 0)); };
  Ref<Process> held;
  Endpoint* callee = address(to, held);
  if (callee == nullptr) return refuse(errors::noproc);
  if (callee == &guest_) return refuse(errors::calling_self);
  heap::Parcel parcel = context.copy_out(message);
  list_call();
  Meter& meter = context.account.meter;
  if (meter.clock_is_running()) meter.stop_clock(now());

  const std::int64_t limit = context.around.budget->message_words;
  Ref<Pending> pending = pending_for([limit, done = std::move(completion)](Result<Term>&& result) {
    done(to_answer_pair(std::move(result), limit));
  });
  auto envelope = std::make_unique<Envelope>(Envelope::Kind::call, std::move(parcel), pending);
  Turn& turn = *Turn::current();
  turn.expire_later(pending, guest_.kernel(), timeout);
  turn.leave_host_code();
  request_ = std::move(pending);
  if (const Refusal refusal = callee->post(envelope); refusal != Refusal::none) {
    request_->finish(to_failure(refusal));
  }
}

void Callback::reply(Context& context, std::uint64_t call, Word value) {
  Term answer = context.copy_out(value).into_term();
  list_call();
  Turn::current()->leave_host_code();
  if (const Ref<Reply> caller = guest_.kernel().open_calls.take(call))
    caller->finish(std::move(answer));
}

std::uint64_t Callback::send_after(Context& context, Duration delay, Word message) {
  const std::uint64_t ref = unique_id();
  const Ref<Timer> timer = make_timer(
      guest_.kernel(), [guest = Ref<Guest>(&guest_), ref] { guest->fulfil(ref, Term()); });
  Expectations::Entry& entry =
      guest_.extras().expected.add(ref, Expected::timer, context.account.heap);
  entry.message = heap::retain(message);
  entry.tie = timer;
  timer->start_after(delay);
  return ref;
}

bool Callback::cancel_timer(Context& context, std::uint64_t timer) {
  return guest_.extras().expected.cancel(timer, Expected::timer, context.account.heap);
}

std::uint64_t Callback::monitor(Context& context, Word to) {
  const std::uint64_t ref = unique_id();
  const Ref<Process> target = resolve(to);
  const Term who = target ? Term::actor_of(*target) : context.copy_out(to).into_term();
  const auto tell = [guest = Ref<Guest>(&guest_), ref, who](const Exit& exit) {
    guest->fulfil(ref, list("down", Term::adopt(heap::from_ref(ref)), who, exit.reason));
  };
  // A name that nobody has is copied into the message, so it is counted meanwhile too.
  Expectations::Entry& entry =
      guest_.extras().expected.add(ref, Expected::monitor, context.account.heap);
  if (!target) {
    entry.message = heap::make_string(who.bytes(), context.account);
    tell({"noproc"});
    return ref;
  }
  const Ref<Watch> watch = make_watch(target, tell);
  entry.tie = watch;
  watch->start();
  return ref;
}

void Callback::demonitor(Context& context, std::uint64_t monitor) {
  guest_.extras().expected.cancel(monitor, Expected::monitor, context.account.heap);
}

Ref<Reply> Callback::expect(Context& context, std::uint64_t ref) {
  guest_.extras().expected.add(ref, Expected::completion, context.account.heap);
  return reply_to([guest = Ref<Guest>(&guest_), ref](Result<Term>&& result) {
    guest->fulfil(ref, std::move(result).map([&](Term&& value) {
      return list("done", Term::adopt(heap::from_ref(ref)), std::move(value));
    }));
  });
}

}  // namespace hostel
