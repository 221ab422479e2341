#pragma once

#include <cstdint>

#include "hostel/core/reply.hpp"
#include "hostel/core/vm/component.hpp"

namespace hostel {

/// Resumes an instruction that waits for one term.
using TermCompletion = Completion<PushToStack<heap::Parcel>>;

/// What the `actor` device asks of the actor that runs it. Terms are words of that actor's heap,
/// `to` is an actor or a name, and refs are ids. Any call may raise a fault.
class Mail {
 public:
  enum class Delivery : std::uint8_t { cast, info };

  virtual Addressee& self() = 0;
  virtual Ref<Addressee> whereis(Word name) = 0;
  virtual bool post(Context& context, Delivery delivery, Word to, Word message) = 0;
  /// Completes with `[ok, reply]` or `[error, reason]`.
  virtual void request(Context& context, Word to, Word message, Duration timeout,
                       TermCompletion completion) = 0;
  virtual void reply(Context& context, std::uint64_t from, Word value) = 0;
  virtual std::uint64_t send_after(Context& context, Duration delay, Word message) = 0;
  virtual bool cancel_timer(Context& context, std::uint64_t timer) = 0;
  virtual std::uint64_t monitor(Context& context, Word to) = 0;
  virtual void demonitor(Context& context, std::uint64_t monitor) = 0;
  /// A reply whose term comes to `handle_info` as `[done, ref, term]`, and whose error is a fault.
  virtual Ref<Reply> expect(Context& context, std::uint64_t ref) = 0;

 protected:
  ~Mail() = default;
};

}  // namespace hostel
