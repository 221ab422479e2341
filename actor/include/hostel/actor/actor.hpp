#pragma once

#include <optional>
#include <string>

#include "hostel/actor/pending.hpp"
#include "hostel/codepool/program.hpp"
#include "hostel/core/convert.hpp"

namespace hostel {

class Endpoint;

inline constexpr std::chrono::seconds default_timeout{5};

enum class ActorStatus : std::uint8_t { running, restarting, stopped };

std::string_view name_of(ActorStatus status);

/// A report that holds no state, message or spec.
struct ActorInfo {
  std::string name;
  std::string scope;
  std::string program;
  std::string hash;
  ActorStatus status = ActorStatus::stopped;
  std::int64_t mailbox = 0;
  std::int64_t heap_words = 0;
  std::int64_t reductions = 0;
  std::int64_t restarts = 0;
  std::string child_id;  ///< If it is supervised.
};

/// Ends a monitor when told to. Destroying it does not.
class Monitor {
 public:
  Monitor() = default;
  Monitor(Term ref, Ref<Tie> watch) : ref_(std::move(ref)), watch_(std::move(watch)) {}

  /// The `ref` of its `[down, ref, actor, reason]`.
  const Term& ref() const { return ref_; }
  /// Returns whether that kept the message from being sent.
  bool cancel() const { return watch_ && watch_->cancel(); }

 private:
  Term ref_;
  Ref<Tie> watch_;
};

/// A handle on an actor: on one life of it, or, from a supervisor or by name, on a supervised child
/// through all its restarts. Cheap to copy, and safe on any thread and after the runtime has gone.
/// An empty handle acts as an actor that has exited.
///
/// A blocking operation may run the actor, and so its bindings, on the calling thread, and fails
/// with `api/would_block` inside a binding or on a runtime thread. The `async_` forms never run
/// guest code on the calling thread; they need <hostel/actor/asio.hpp>.
class Actor {
 public:
  Actor() = default;
  explicit Actor(Endpoint& endpoint);
  /// Empty unless the term is an actor.
  static Actor from(const Term& term);

  explicit operator bool() const { return addressee_ != nullptr; }

  /// Asks `handle_call`. It always ends: with the reply; the guest's fault; `call/stopped` if the
  /// guest saw the call and exited without answering; `call/noproc` if it never saw it, so that a
  /// retry is safe; `call/timeout`; `busy/mailbox_full`; or an `input` error.
  Result<Term> call(const Term& request, TimeLimit timeout = default_timeout) const;
  /// To `handle_cast`. Success means that it is queued: it is dropped if the actor exits first.
  Result<> cast(const Term& message) const;
  /// To `handle_info`, likewise.
  Result<> send(const Term& message) const;

  /// Stops it after the messages before this, runs `terminate`, and waits until it has exited.
  /// Past the deadline it is killed, and this fails with `call/timeout`.
  Result<> stop(const Term& reason = "normal", TimeLimit deadline = default_timeout) const;
  /// Ends it at once, with the reason `killed` and without `terminate`. Does not wait.
  void kill() const;
  /// Waits until its current life ends, and gives the reason. That is `noproc` if it has none.
  Result<Term> wait(TimeLimit timeout = unlimited) const;
  /// When its current life ends, `watcher` is sent `[down, ref, actor, reason]`, even if its
  /// mailbox is full. An inbox makes that a callback.
  Monitor monitor(const Actor& watcher) const;

  /// Runs the new program's `code_change` between two callbacks, and then goes on with that
  /// program. On any failure it goes on with its old code and state. A refusal by the guest is
  /// `runtime/fail` with its reason as the detail.
  Result<> upgrade(const Program& program, const Term& extra = {},
                   TimeLimit deadline = default_timeout) const;
  /// A copy of its state, between two callbacks.
  Result<Term> state(TimeLimit timeout = default_timeout) const;

  ActorInfo info() const;
  bool is_alive() const;
  /// The actor term of its current life, or null.
  Term term() const;

  bool operator==(const Actor&) const = default;

  // Each completes with the `Result` of its blocking form, on the token's executor, which must
  // outlive the operation. Cancelling one completes it with `call/cancelled`.
  template <class Token>
  auto async_call(Term request, TimeLimit timeout, Token&& token) const;
  template <class Token>
  auto async_call(Term request, Token&& token) const;
  template <class Token>
  auto async_stop(Term reason, TimeLimit deadline, Token&& token) const;
  template <class Token>
  auto async_stop(Token&& token) const;
  template <class Token>
  auto async_wait(Token&& token) const;
  template <class Token>
  auto async_upgrade(Program program, Term extra, Token&& token) const;
  template <class Token>
  auto async_state(Token&& token) const;

  // What both forms are made of.
  void begin_call(const Term& request, TimeLimit timeout, const Ref<Pending>& pending) const;
  void begin_stop(const Term& reason, TimeLimit deadline, const Ref<Pending>& pending) const;
  void begin_wait(TimeLimit timeout, const Ref<Pending>& pending) const;
  void begin_upgrade(const Program& program, const Term& extra, TimeLimit deadline,
                     const Ref<Pending>& pending) const;
  void begin_state(TimeLimit timeout, const Ref<Pending>& pending) const;

  /// For the runtime. Null if the handle is empty.
  Endpoint* endpoint() const;

 private:
  Ref<Addressee> addressee_;
};

template <>
struct Convert<Actor> {
  static Term to(const Actor& actor) { return actor.term(); }
  static Result<Actor> from(const Term& term) {
    if (term.kind() != Kind::actor) return conversion_failure("an actor", term);
    return Actor::from(term);
  }
};

/// For operations whose result is an actor.
inline Result<Actor> as_actor(Result<Term>&& result) { return std::move(result).map(Actor::from); }

}  // namespace hostel
