#pragma once

#include <memory>

#include "hostel/core/heap/parcel.hpp"
#include "hostel/core/reply.hpp"

namespace hostel {

class Process;

/// A message in a mailbox.
struct Envelope : heap::Pooled {
  enum class Kind : std::uint8_t {
    // These count towards the mailbox's limits.
    call,
    cast,
    info,
    // These always get in.
    notice,  ///< As `info`.
    stop,    ///< Its message is the reason.
    action,  ///< Of a subclass, which overrides `run`.
  };

  explicit Envelope(Kind given, heap::Parcel parcel = {}, Ref<Reply> asker = {})
      : kind(given), message(std::move(parcel)), reply(std::move(asker)) {}
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;
  virtual ~Envelope() = default;

  bool is_counted() const { return kind <= Kind::info; }

  /// An action, on the receiver's turn.
  virtual void run(Process&) {}
  /// The receiver exited without seeing it, and it has no seat to wait at.
  virtual void bounce(std::unique_ptr<Envelope> self) noexcept;

  Envelope* next = nullptr;
  Kind kind;
  bool follows_seat = false;  ///< Whether it may go to the next life of a supervised child.
  heap::Parcel message;
  Ref<Reply> reply;
};

using EnvelopePtr = std::unique_ptr<Envelope>;

/// An envelope that calls `function(Process&, Envelope&)` in its turn. If it is never seen, its
/// `reply` fails with `call/noproc`.
template <class Function>
EnvelopePtr make_action(Function function, Ref<Reply> reply = {}, heap::Parcel message = {}) {
  struct Action final : Envelope {
    Action(Function&& given, Ref<Reply>&& asker, heap::Parcel&& parcel)
        : Envelope(Kind::action, std::move(parcel), std::move(asker)), call(std::move(given)) {}
    void run(Process& process) override { call(process, *this); }
    Function call;
  };
  return std::make_unique<Action>(std::move(function), std::move(reply), std::move(message));
}

/// Envelopes in order, for one thread at a time.
class EnvelopeQueue {
 public:
  EnvelopeQueue() = default;
  EnvelopeQueue(EnvelopeQueue&& other) noexcept
      : first_(std::exchange(other.first_, nullptr)), last_(other.last_) {}
  EnvelopeQueue& operator=(EnvelopeQueue&& other) noexcept {
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
    return *this;
  }
  ~EnvelopeQueue() {
    while (pop()) {
    }
  }

  const Envelope* front() const { return first_; }

  void push(EnvelopePtr envelope) {
    Envelope* added = envelope.release();
    added->next = nullptr;
    append(added, added);
  }
  /// Takes a chain of envelopes.
  void append(Envelope* first, Envelope* last) {
    (first_ == nullptr ? first_ : last_->next) = first;
    last_ = last;
  }
  /// Null if there is none.
  EnvelopePtr pop() {
    return EnvelopePtr(first_ == nullptr ? nullptr : std::exchange(first_, first_->next));
  }

 private:
  Envelope* first_ = nullptr;
  Envelope* last_ = nullptr;
};

}  // namespace hostel
