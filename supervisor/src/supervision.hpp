#pragma once

#include <deque>
#include <functional>

#include "children.hpp"

namespace hostel {

/// The process of a supervisor.
///
/// OTP's supervisor blocks while a child starts or stops. This one cannot, so each event becomes an
/// agenda of steps. While a step waits for its child, further events stay in the mailbox, in order,
/// just as they would behind OTP's blocked receive.
class Supervision final : public Process {
 public:
  /// `started` gets its actor term once its children have started, or else their error after it
  /// has exited.
  Supervision(Kernel& kernel, PlanPtr plan, Ref<Reply> started);

  /// For any thread.
  const Children& children() const { return children_; }

  // commands.cpp: actions, on its own turn.
  /// Whom the next of these is to answer.
  void expect_answer(Ref<Reply> asker) { asker_ = std::move(asker); }
  void start_child(PlanPtr plan);
  void obey(Supervisor::Command command, std::string_view id);

 private:
  using Step = std::function<void()>;
  using OnStarted = std::function<void(Result<Term>&&)>;
  struct Awaited;

  // supervision.cpp: the agenda, and starting and stopping one child.
  Next work(Turn& turn) override;
  void die(Term reason) override;
  void begin();
  void start(const ChildPtr& child, OnStarted on_started);
  void stop(const ChildPtr& child, bool will_return, std::function<void()> on_stopped = {});
  /// Waits for a reply that the caller must arrange, and then calls `then` with it.
  Ref<Reply> await(OnStarted then);
  /// The child has stopped and will not come back by itself.
  void retire(Child& child);
  void set_life(Child& child, Ref<Process> life);
  bool answer(Result<Term>&& result);
  static void cancel_restart(Child& child);
  void shut_down(Term reason, Result<Term> owed = {});

  // restarts.cpp: what follows a child's exit.
  void on_exit(const ChildPtr& child, std::uint64_t life, const Exit& exit);
  std::vector<ChildPtr> group_of(const ChildPtr& child) const;
  void restart(const ChildPtr& child);
  void restart_all(const std::vector<ChildPtr>& group);
  /// Takes `step` as a new event, at `due` if that is set, unless the child is started or stopped
  /// first.
  void later(const ChildPtr& child, TimePoint due, Step step);
  void abandon_group(const ChildPtr& child);
  bool is_past_limit();
  Duration next_delay(Child& child);

  PlanPtr plan_;
  Ref<Reply> asker_;  // Of the start or the command that the agenda is for.
  Children children_;
  std::deque<Step> agenda_;
  Ref<Awaited> awaited_;
  OnStarted then_;
  std::deque<TimePoint> restarts_;
  std::size_t significant_lives_ = 0;
  bool has_begun_ = false;
};

}  // namespace hostel
