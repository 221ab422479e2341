#pragma once

#include <array>
#include <atomic>

#include "hostel/actor/process/envelope.hpp"
#include "hostel/codepool/policy.hpp"

namespace hostel {

/// Why a message was not taken.
enum class Refusal : std::uint8_t { none, noproc, too_large, mailbox_full, scope_full };

Failure to_failure(Refusal refusal);

struct MailboxLimits {
  explicit MailboxLimits(const Policy& policy);

  std::int64_t words;
  std::int64_t message_words;
  std::int32_t messages;
};

/// A queue with many senders and one reader, which also says who runs the reader: whoever moves it
/// out of the idle state must schedule it, and it runs until it has put itself back.
///
/// Senders push on a stack, which the reader takes whole and reverses. Every change to `head_`
/// acquires and releases, since it hands over both the envelopes and the reader's own state.
class Mailbox {
 public:
  enum class Pushed : std::uint8_t { queued, woke, closed };

  /// It starts out not idle.
  Mailbox(const MailboxLimits& limits, ScopeAccount& scope);

  // Any thread.

  /// The short way in, for a small message to a reader that is idle and has none: the sender
  /// becomes the reader for a moment, and must then schedule it. Otherwise leaves the envelope.
  bool hand_over(EnvelopePtr& envelope) noexcept;
  /// Counts a message against the limits and its scope's memory, if it fits.
  Refusal admit(std::int64_t words) noexcept;
  /// Undoes `admit`.
  void dismiss(std::int64_t words) noexcept;
  /// Takes the envelope unless it is closed.
  Pushed push(EnvelopePtr& envelope) noexcept;
  /// Makes the reader look again. Returns whether that woke it.
  bool notify() noexcept;
  std::int64_t length() const noexcept;
  bool is_closed() const noexcept;
  const MailboxLimits& limits() const { return limits_; }

  // The reader.

  /// Comes before all that is pushed. It must not be one that counts.
  void put_first(EnvelopePtr envelope) noexcept { collected_.push(std::move(envelope)); }
  /// Brings in what has been pushed.
  void collect() noexcept {
    if (head_.load(std::memory_order_relaxed) != 0) take(0);
  }
  const Envelope* front() const { return collected_.front(); }
  EnvelopePtr pop() noexcept;
  /// Whether a stop has been collected.
  bool has_stop() const { return has_stop_; }
  /// Fails if anything was pushed or notified since `collect`.
  bool try_idle() noexcept;
  /// Refuses all later messages, and returns the unread ones.
  EnvelopeQueue close() noexcept;

 private:
  void take(std::uintptr_t replacement) noexcept;
  void unload(std::uint64_t load) noexcept;

  MailboxLimits limits_;
  ScopeAccount& scope_;
  // Loads are messages and words, packed. They are counts that need no order.
  std::atomic<std::uintptr_t> head_{0};
  std::atomic<std::uint64_t> load_{0};
  std::atomic<std::uint64_t> handed_load_{0};  // Only the reader writes it.
  // Keeps what follows, which the reader uses for each message, out of the senders' cache line.
  [[maybe_unused]] std::array<std::byte, 56> gap_;
  EnvelopeQueue collected_;
  std::uint64_t popped_ = 0;   // What the reader has yet to take off `load_`.
  std::uint32_t batch_words_;  // These three repeat, for the reader, what the senders' line has.
  std::uint16_t batch_messages_;
  bool was_handed_ = false;  // The first of `collected_`.
  bool has_stop_ = false;
};

}  // namespace hostel
