// A host's start of a guest, alone or as part of a call.

#include "guest/launch.hpp"
#include "kernel.hpp"

namespace hostel {
namespace {

// `ignore` is no failure to a supervisor, but a host that gets no actor must be told so.
Result<Term> without_ignore(Result<Term>&& started) {
  if (!started || !started->is_null()) return std::move(started);
  return failure(errors::stopped, "init returned `ignore`, so there is no actor", "ignore");
}

// A call that starts its own callee, again each time that one exits without having seen it.
class StartingCall final : public Envelope {
 public:
  StartingCall(heap::Parcel request, Ref<Reply> caller, std::shared_ptr<const Launch> launch,
               std::string name, Term argument)
      : Envelope(Kind::call, std::move(request), std::move(caller)),
        launch_(std::move(launch)),
        name_(std::move(name)),
        argument_(std::move(argument)) {}

  void bounce(EnvelopePtr self) noexcept override {
    const Ref<Reply> caller = reply;
    if (auto sent = catch_fault([&] { send(self, caller); }); !sent)
      caller->finish(Failure(std::move(sent.error())));
  }

 private:
  void send(EnvelopePtr& self, const Ref<Reply>& caller) {
    while (!caller->finished()) {
      const Result<Ref<Endpoint>> callee = find_or_start();
      if (!callee && callee.error().is(errors::already_started)) continue;
      if (!callee) {
        caller->finish(Failure(callee.error()));
        return;
      }
      const Refusal refusal = (*callee)->post(self);
      if (refusal == Refusal::none) return;
      if (refusal != Refusal::noproc) caller->finish(to_failure(refusal));
    }
  }

  // An actor's start is answered before its unread messages bounce, so a failed `init` ends the
  // call that caused it and is not tried for ever.
  Result<Ref<Endpoint>> find_or_start() {
    if (Ref<Endpoint> found = launch_->tenant->find(name_)) return found;
    const Ref<Process> guest = make_guest(launch_);
    Ref<Reply> started = reply_to([caller = reply](Result<Term>&& result) {
      if (auto actor = without_ignore(std::move(result)); !actor) caller->finish(std::move(actor));
    });
    return spawn_guest(*guest, argument_, default_timeout, std::move(started), {.name = name_})
        .map([&] { return Ref<Endpoint>(guest); });
  }

  std::shared_ptr<const Launch> launch_;
  std::string name_;
  Term argument_;
};

}  // namespace

void begin_start(Kernel& kernel, const Spec& spec, const Program& program, const Term& argument,
                 const StartOptions& options, const Ref<Pending>& pending) {
  Result<> spawned =
      prepare_launch(kernel, spec, program).and_then([&](std::shared_ptr<const Launch> launch) {
        // Nobody would ever learn of an actor whose start was cancelled.
        Ref<Reply> started = reply_to([caller = pending](Result<Term>&& result) {
          Addressee* actor = result ? result->addressee() : nullptr;  // It is the one that calls.
          if (!caller->finish(without_ignore(std::move(result))) && actor != nullptr)
            Actor(endpoint_of(*actor)).kill();
        });
        return spawn_guest(*make_guest(std::move(launch)), argument, options.deadline,
                           std::move(started), {.name = options.name});
      });
  if (!spawned) pending->finish(Failure(std::move(spawned.error())));
}

void begin_call_or_start(Kernel& kernel, const std::string& name, const Spec& spec,
                         const Program& program, const Term& argument, const Term& request,
                         TimeLimit timeout, const Ref<Pending>& pending) {
  auto launch = name.empty() ? failure(errors::bad_argument, "call_or_start needs a name")
                             : prepare_launch(kernel, spec, program);
  auto parcel = launch.and_then([&](const std::shared_ptr<const Launch>& prepared) {
    return heap::Parcel::of(request, prepared->limits.message_words);
  });
  if (!parcel) {
    pending->finish(Failure(std::move(parcel.error())));
    return;
  }
  pending->expire_after(kernel, timeout);
  EnvelopePtr call = std::make_unique<StartingCall>(std::move(*parcel), pending, std::move(*launch),
                                                    name, argument);
  call->bounce(std::move(call));
}

}  // namespace hostel
