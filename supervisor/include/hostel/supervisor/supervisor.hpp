#pragma once

#include <limits>

#include "hostel/actor/runtime.hpp"
#include "hostel/supervisor/child_spec.hpp"

namespace hostel {

struct ChildInfo {
  std::string id;
  ActorStatus status = ActorStatus::stopped;
  std::int64_t restarts = 0;
  bool is_supervisor = false;
  Actor actor;
};

struct ChildCounts {
  std::size_t specs = 0;
  std::size_t active = 0;
  std::size_t supervisors = 0;
  std::size_t workers = 0;
};

/// A handle on a supervisor, with the guarantees of `Actor`. It lives until it is stopped or gives
/// up, whatever becomes of its handles. An operation on one that has gone fails with `call/noproc`.
class Supervisor {
 public:
  Supervisor() = default;
  /// For the handle of a child that is a supervisor.
  explicit Supervisor(Actor actor) : actor_(std::move(actor)) {}

  /// Checks every spec, then starts the children in order. If one fails, those before it are
  /// stopped in reverse, and this fails with that child's error.
  static Result<Supervisor> start(const Runtime& runtime, const SupervisorOptions& options = {},
                                  const std::vector<ChildSpec>& children = {});

  /// A handle that stays valid across restarts, and is empty if there is no such child. A call that
  /// one life never saw goes to the next. Neither of these blocks.
  Actor child(std::string_view id) const;
  Supervisor supervisor(std::string_view id) const { return Supervisor(child(id)); }

  /// Adds a child after the others. Fails with `api/already_started` or `api/already_present` if
  /// the id is taken, and then as `Runtime::start` does, which adds nothing.
  Result<Actor> start_child(const ChildSpec& child) const;
  /// Stops a child and keeps its spec, unless it is temporary. Fails with `api/not_found`.
  Result<> terminate_child(std::string_view id) const;
  /// Starts a stopped child. Fails with `api/not_found` or `api/running`.
  Result<Actor> restart_child(std::string_view id) const;
  /// Forgets a stopped child. Fails likewise.
  Result<> delete_child(std::string_view id) const;
  /// Both at once.
  Result<> remove_child(std::string_view id) const;

  /// In the order of starting, once the supervisor has dealt with all that happened before.
  Result<std::vector<ChildInfo>> which_children() const;
  Result<ChildCounts> count_children() const;
  /// The first children as they are right now, without waiting, and how many there are.
  std::pair<std::vector<ChildInfo>, std::size_t> peek(
      std::size_t limit = std::numeric_limits<std::size_t>::max()) const;

  /// Stops its children in reverse, each within its own `shutdown`, and then itself.
  Result<> stop() const { return actor_.stop("shutdown", unlimited); }
  /// To monitor it, wait for it or kill it.
  const Actor& actor() const { return actor_; }

  // These need <hostel/supervisor/asio.hpp>.
  template <class Token>
  static auto async_start(const Runtime& runtime, SupervisorOptions options,
                          std::vector<ChildSpec> children, Token&& token);
  template <class Token>
  auto async_start_child(ChildSpec child, Token&& token) const;
  template <class Token>
  auto async_terminate_child(std::string id, Token&& token) const;
  template <class Token>
  auto async_restart_child(std::string id, Token&& token) const;
  template <class Token>
  auto async_delete_child(std::string id, Token&& token) const;
  template <class Token>
  auto async_remove_child(std::string id, Token&& token) const;
  template <class Token>
  auto async_which_children(Token&& token) const;
  template <class Token>
  auto async_stop(Token&& token) const;

  // What both forms are made of.
  enum class Command : std::uint8_t { terminate, restart, forget, remove, settle };
  static void begin_start(Kernel& kernel, const SupervisorOptions& options,
                          const std::vector<ChildSpec>& children, const Ref<Pending>& pending);
  void begin_start_child(const ChildSpec& child, const Ref<Pending>& pending) const;
  void begin(Command command, std::string_view id, const Ref<Pending>& pending) const;

 private:
  Result<Term> run(Command command, std::string_view id) const;

  Actor actor_;
};

inline Result<Supervisor> as_supervisor(Result<Term>&& result) {
  return as_actor(std::move(result)).map([](Actor actor) { return Supervisor(std::move(actor)); });
}

}  // namespace hostel
