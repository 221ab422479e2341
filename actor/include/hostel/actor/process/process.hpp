#pragma once

#include <boost/intrusive/list_hook.hpp>

#include "hostel/actor/process/endpoint.hpp"

namespace spdlog {
class logger;
}

namespace hostel {

class Lane;
class Seat;
class Shell;
class Tenant;
class Turn;
class Watch;

/// How an actor ended.
struct Exit {
  /// `normal`, `shutdown` or `[shutdown, x]`.
  bool is_orderly() const noexcept;

  Term reason;
};

/// Something that a worker can run.
struct Job {
  Job* next_job = nullptr;
  Lane* lane = nullptr;
  Shell* shell = nullptr;  ///< Its side in CAF.
};

/// How a process comes to be known.
struct Registration {
  std::string_view name;
  Seat* seat = nullptr;    ///< A supervised child's, which then holds its name.
  EnvelopePtr first;       ///< Comes before any other message.
  Watch* watch = nullptr;  ///< Is started before the process can run.
};

/// The base of every actor: one life, with a mailbox, that runs on one thread at a time. A subclass
/// writes `work`, and needs nothing of CAF.
class Process : public Endpoint,
                public Job,
                public boost::intrusive::list_base_hook<
                    boost::intrusive::link_mode<boost::intrusive::normal_link>> {
 public:
  ~Process() override;

  /// Makes it live. Fails with `api/already_started` or a `busy` error.
  Result<> spawn(Registration registration);

  // Any thread.

  Refusal post(EnvelopePtr& envelope) noexcept final;
  /// For what always gets in. An envelope that is too late is bounced.
  void deliver(EnvelopePtr envelope) noexcept;
  /// Makes it run `work` again.
  void wake() noexcept override;
  virtual void kill() noexcept;
  /// Asks it to stop after its earlier messages, and kills it at the deadline.
  void stop(heap::Parcel reason, TimeLimit deadline);
  bool has_exited() const noexcept { return has_exited_.load(std::memory_order_acquire); }
  bool is_supervised() const noexcept { return seat_ != nullptr; }
  std::int64_t mailbox_length() const noexcept { return mailbox_.length(); }

  Ref<Process> current() final { return this; }
  ActorInfo info() override;
  std::int64_t message_words() const final { return mailbox_.limits().message_words; }
  Kernel& kernel() const final;
  Tenant& tenant() const { return *tenant_; }

  /// For the scheduler: runs it for part of a turn. Returns whether it has more to do. If not,
  /// it may already be running elsewhere, or be gone.
  bool run(Turn& turn) noexcept;
  /// Whether it can run the host's own code, which must not happen on a thread that only helps.
  virtual bool calls_host() const { return false; }

 protected:
  Process(Tenant& tenant, const MailboxLimits& limits);
  /// One of the runtime's own, in no scope.
  explicit Process(Kernel& kernel);

  enum class Next : std::uint8_t { wait, again };

  /// Does what it can until its turn is over or it has exited. It is called again whenever a
  /// message or a `wake` has come since it was last called.
  virtual Next work(Turn& turn) = 0;
  /// Exits as soon as it can, without guest code. It is called after `kill`, and with the reason
  /// `enomem` whenever it or `work` has run out of memory.
  virtual void die(Term reason) { exit({std::move(reason)}); }
  /// Casts and sends that it never read.
  virtual void note_dropped(std::int64_t) {}

  Mailbox& mailbox() { return mailbox_; }
  /// The next message, or null.
  EnvelopePtr receive();
  bool is_killed() const noexcept { return is_killed_.load(std::memory_order_relaxed); }
  bool is_dying() const noexcept { return is_dying_; }
  Seat* seat() const { return seat_.get(); }
  /// Counts a message's worth of work, and says whether the turn is over.
  bool is_over(Turn& turn) const;
  TimePoint now() const;
  spdlog::logger& logger() const;

  /// Frees its name, tells its watchers, gives `answer` to `asker`, and bounces its unread
  /// messages, in that order.
  void exit(const Exit& exit, const Ref<Reply>& asker = {}, Result<Term>&& answer = {}) noexcept;

 private:
  friend class Seat;
  friend class Watch;

  Mailbox mailbox_;  // First, so that its senders share no cache line with what the reader uses.
  Ref<Tenant> tenant_;
  Ref<Seat> seat_;
  // These two are guarded by the tenant's lock, as is `shell` for other threads.
  const std::string* name_ = nullptr;  // The key in the tenant's table.
  Watch* watches_ = nullptr;
  std::atomic<bool> is_killed_{false};  // The `wake` that follows it gives the order.
  std::atomic<bool> has_exited_{false};
  bool is_dying_ = false;
  bool has_starved_ = false;
};

}  // namespace hostel
