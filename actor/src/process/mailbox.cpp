#include "hostel/actor/process/mailbox.hpp"

#include <algorithm>
#include <bit>

#include "hostel/codepool/scope_account.hpp"

namespace hostel {
namespace {

// `head_` is the newest envelope or null, perhaps with `notified`; or one of the other three.
constexpr std::uintptr_t notified = 1;
constexpr std::uintptr_t idle = 2;
constexpr std::uintptr_t closed = 4;
constexpr std::uintptr_t vacant = 6;  // Idle, with nothing collected.

bool is_idle(std::uintptr_t head) { return head == idle || head == vacant; }

constexpr int word_bits = 38;
constexpr std::uint64_t one_message = std::uint64_t{1} << word_bits;

std::int64_t messages_of(std::uint64_t load) {
  return static_cast<std::int64_t>(load >> word_bits);
}
std::int64_t words_of(std::uint64_t load) { return static_cast<std::int64_t>(load % one_message); }

// What a mailbox costs its scope, envelopes included. In steps, so that most messages leave the
// scope's shared count alone.
std::int64_t cost_of(std::uint64_t load) {
  return (words_of(load) + 8 * messages_of(load)) / 64 * 64;
}

Envelope* stack_of(std::uintptr_t head) {
  return is_idle(head) ? nullptr : std::bit_cast<Envelope*>(head & ~notified);
}

}  // namespace

Failure to_failure(Refusal refusal) {
  switch (refusal) {
    case Refusal::too_large:
      return failure(errors::input_too_large,
                     "the message is larger than the actor's message_words");
    case Refusal::mailbox_full:
      return failure(errors::mailbox_full, "the actor's mailbox is full; try again later");
    case Refusal::scope_full:
      return failure(errors::scope_heap_words, "the actor's scope has no memory left for messages");
    default: return failure(errors::noproc, "there is no such actor, so it never saw this");
  }
}

void Envelope::bounce(EnvelopePtr self) noexcept {
  if (!self->reply || self->reply->finished()) return;
  insist([&] { self->reply->finish(to_failure(Refusal::noproc)); });
}

// The caps leave room in each half of the packed count for senders that race past the limit.
MailboxLimits::MailboxLimits(const Policy& policy)
    : words(std::min(policy.mailbox_words.count(), heap::max_heap_words)),
      message_words(policy.message_words.count()),
      messages(static_cast<std::int32_t>(
          std::min<std::int64_t>(policy.mailbox_messages.count(), 1 << 25))) {}

Mailbox::Mailbox(const MailboxLimits& limits, ScopeAccount& scope)
    : limits_(limits),
      scope_(scope),
      batch_words_(static_cast<std::uint32_t>(limits.words / 1024)),
      batch_messages_(static_cast<std::uint16_t>(limits.messages / 1024)) {}

bool Mailbox::hand_over(EnvelopePtr& envelope) noexcept {
  const std::int64_t words = envelope->message.words();
  const std::uint64_t load = one_message + words;
  std::uintptr_t head = head_.load(std::memory_order_relaxed);
  if (head != vacant || !envelope->is_counted() || cost_of(load) != 0 ||
      words > std::min(limits_.words, limits_.message_words) ||
      !head_.compare_exchange_strong(head, 0, std::memory_order_acq_rel)) {
    return false;
  }
  handed_load_.store(load, std::memory_order_relaxed);
  was_handed_ = true;
  collected_.push(std::move(envelope));
  return true;
}

Refusal Mailbox::admit(std::int64_t words) noexcept {
  if (words > limits_.message_words) return Refusal::too_large;
  if (words > limits_.words) return Refusal::mailbox_full;
  const std::uint64_t before = load_.fetch_add(one_message + words, std::memory_order_relaxed);
  const std::uint64_t after = before + one_message + words;
  const std::int64_t cost = cost_of(after) - cost_of(before);
  if (cost != 0) scope_.add_heap(cost);
  const std::uint64_t all = after + handed_load_.load(std::memory_order_relaxed);
  const bool is_full = messages_of(all) > limits_.messages || words_of(all) > limits_.words;
  if (!is_full && (cost == 0 || scope_.has_heap_for(0))) return Refusal::none;
  dismiss(words);
  return is_full ? Refusal::mailbox_full : Refusal::scope_full;
}

void Mailbox::dismiss(std::int64_t words) noexcept { unload(one_message + words); }

void Mailbox::unload(std::uint64_t load) noexcept {
  const std::uint64_t before = load_.fetch_sub(load, std::memory_order_relaxed);
  if (const std::int64_t cost = cost_of(before - load) - cost_of(before)) scope_.add_heap(cost);
}

Mailbox::Pushed Mailbox::push(EnvelopePtr& envelope) noexcept {
  std::uintptr_t head = head_.load(std::memory_order_acquire);
  do {
    if (head == closed) return Pushed::closed;
    envelope->next = stack_of(head);
  } while (!head_.compare_exchange_weak(head, std::bit_cast<std::uintptr_t>(envelope.get()),
                                        std::memory_order_acq_rel, std::memory_order_acquire));
  std::ignore = envelope.release();
  return is_idle(head) ? Pushed::woke : Pushed::queued;
}

bool Mailbox::notify() noexcept {
  std::uintptr_t head = head_.load(std::memory_order_relaxed);
  while (head != closed && !head_.compare_exchange_weak(head, is_idle(head) ? 0 : head | notified,
                                                        std::memory_order_acq_rel)) {
  }
  return is_idle(head);
}

std::int64_t Mailbox::length() const noexcept {
  return messages_of(load_.load(std::memory_order_relaxed) +
                     handed_load_.load(std::memory_order_relaxed));
}

bool Mailbox::is_closed() const noexcept { return head_.load(std::memory_order_acquire) == closed; }

void Mailbox::take(std::uintptr_t replacement) noexcept {
  Envelope* const newest = stack_of(head_.exchange(replacement, std::memory_order_acq_rel));
  Envelope* oldest = nullptr;
  for (Envelope* each = newest; each != nullptr;) {
    has_stop_ |= each->kind == Envelope::Kind::stop;
    each = std::exchange(each->next, std::exchange(oldest, each));
  }
  if (newest != nullptr) collected_.append(oldest, newest);
}

// Senders write `load_` too, so the reader takes its messages off in batches: too small a part of
// the limits to matter.
EnvelopePtr Mailbox::pop() noexcept {
  EnvelopePtr envelope = collected_.pop();
  if (const Envelope* next = collected_.front();
      next != nullptr && heap::is_node(next->message.word())) {
    __builtin_prefetch(&heap::node_of(next->message.word()), 1);
  }
  if (std::exchange(was_handed_, false)) {
    handed_load_.store(0, std::memory_order_relaxed);
    return envelope;
  }
  if (envelope && envelope->is_counted()) popped_ += one_message + envelope->message.words();
  if (popped_ != 0 && (collected_.front() == nullptr || messages_of(popped_) > batch_messages_ ||
                       words_of(popped_) > batch_words_)) {
    unload(std::exchange(popped_, 0));
  }
  return envelope;
}

bool Mailbox::try_idle() noexcept {
  std::uintptr_t empty = 0;
  return head_.compare_exchange_strong(empty, collected_.front() == nullptr ? vacant : idle,
                                       std::memory_order_acq_rel);
}

EnvelopeQueue Mailbox::close() noexcept {
  take(closed);
  EnvelopeQueue unread;
  while (EnvelopePtr envelope = pop()) unread.push(std::move(envelope));
  return unread;
}

}  // namespace hostel
