#pragma once

#include <functional>
#include <memory>

#include "hostel/actor/actor.hpp"
#include "hostel/actor/reports.hpp"
#include "hostel/codepool/code_pool.hpp"

namespace hostel {

struct CafOptions;

/// Lets a runtime reach other nodes. See <hostel/actor/node.hpp>.
struct NetworkOptions {
  /// PEM files. Each side must show a certificate that the other's authority has signed.
  struct Tls {
    std::string certificate;
    std::string key;
    std::string authority;
  };

  std::optional<Tls> tls;  ///< Without it, only loopback addresses are allowed.
  /// At most an hour, and the same on every node. One that is silent for ten of these is lost.
  std::chrono::milliseconds heartbeat{1'000};
};

struct RuntimeOptions {
  /// How many guests run at once. By default, the CPUs that the process may use.
  std::optional<std::size_t> workers;
  PoolOptions pool;
  std::shared_ptr<spdlog::logger> logger;  ///< By default, one that writes to stderr.
  std::shared_ptr<const Clock> clock;      ///< By default the real one.
  /// How long its supervisors, and then its other actors, have to stop when it is destroyed.
  TimeLimit shutdown = default_timeout;
  std::optional<NetworkOptions> network;
  std::shared_ptr<const CafOptions> caf;  ///< See <hostel/actor/caf.hpp>.
};

struct StartOptions {
  std::string name;                      ///< In the actor's scope. Empty for none.
  TimeLimit deadline = default_timeout;  ///< For `init`, after which it is killed.
};

/// Workers, timers and a code pool, and the actors that run on them. All its members may be called
/// from any thread; see `Actor` on blocking and `async_` forms.
///
/// Destroying it stops every actor, which ends every call. That must not happen inside one of its
/// own bindings or inboxes.
class Runtime {
 public:
  /// Throws `tl::bad_expected_access<Error>` where `create` would fail.
  explicit Runtime(const RuntimeOptions& options = {});
  /// Fails with `api/bad_spec`, or `heap/out_of_memory` if threads or memory are refused.
  static Result<Runtime> create(const RuntimeOptions& options = {});
  Runtime(Runtime&&) noexcept = default;
  Runtime& operator=(Runtime&&) = delete;
  ~Runtime();

  // These are the code pool's.
  const CodePool& pool() const;
  Result<std::size_t> load(const Program& program) const { return pool().load(program); }
  void release(const Program& program) const { pool().release(program); }
  Scope scope(const std::string& name) const { return pool().scope(name); }
  Scope scope(const std::string& name, const ScopeOptions& options) const {
    return pool().scope(name, options);
  }
  Result<RunResult> run(const Spec& spec, const Program& program, std::string_view function = {},
                        const std::vector<Value>& arguments = {},
                        const RunOptions& options = {}) const {
    return pool().run(spec, program, function, arguments, options);
  }

  /// Starts an actor and returns after its `init`. It lives until it stops, whatever becomes of its
  /// handles. `[stop, reason]` and `ignore` fail with `call/stopped` and that as the detail.
  Result<Actor> start(const Spec& spec, const Program& program, const Term& argument = {},
                      const StartOptions& options = {}) const;
  /// Calls the actor of that name in the spec's scope, starting it first if there is none. An actor
  /// that exits before it sees the call is started again.
  Result<Term> call_or_start(const std::string& name, const Spec& spec, const Program& program,
                             const Term& argument, const Term& request,
                             TimeLimit timeout = default_timeout) const;
  /// An empty handle if the name is free. No scope means `default`.
  Actor whereis(std::string_view name, const Scope& scope = {}) const;

  /// An actor whose casts and sends go to `receive`, one at a time, on a worker. It must not block.
  /// The inbox has the policy's scope and mailbox limits, and lives until it is stopped.
  Result<Actor> inbox(std::function<void(Term)> receive, const std::string& name = {},
                      const Policy& policy = {}) const;

  /// Refuses new actors in the scope, stops those that it has with `shutdown`, and waits for them.
  /// Past the deadline they are killed. Its name is then free for a new scope.
  Result<> close(const Scope& scope, TimeLimit deadline = default_timeout) const;

  /// The scope's named actors after `after`, in order of name.
  std::vector<ActorInfo> named_actors(const Scope& scope, std::string_view after,
                                      std::size_t limit) const;
  /// Those that have spent the most reductions. Like `program_stats` it visits every actor.
  std::vector<ActorInfo> busiest_actors(std::size_t limit) const;
  std::vector<ProgramStats> program_stats() const;
  /// The last 50, the newest first.
  std::vector<CrashReport> recent_crashes() const;
  std::size_t worker_count() const;
  /// Timers that are set: time-outs, deadlines and guests' own.
  std::size_t timer_count() const;
  /// Fires the timers that are due, after a `ManualClock` has moved.
  void notice_time() const;

  template <class Token>
  auto async_start(Spec spec, Program program, Term argument, StartOptions options,
                   Token&& token) const;
  template <class Token>
  auto async_call_or_start(std::string name, Spec spec, Program program, Term argument,
                           Term request, TimeLimit timeout, Token&& token) const;
  /// On the workers, sharing them with the scope's actors.
  template <class Token>
  auto async_run(Spec spec, Program program, std::string function, std::vector<Value> arguments,
                 Token&& token) const;
  template <class Token>
  auto async_close(Scope scope, Token&& token) const;

  /// For the runtime's own parts.
  const std::shared_ptr<Kernel>& kernel() const { return kernel_; }

 private:
  explicit Runtime(std::shared_ptr<Kernel> kernel) : kernel_(std::move(kernel)) {}

  std::shared_ptr<Kernel> kernel_;
};

// What the blocking and the async forms are made of. After shutdown they fail with
// `busy/shutting_down`, so an operation that is begun late is safe.
void begin_start(Kernel& kernel, const Spec& spec, const Program& program, const Term& argument,
                 const StartOptions& options, const Ref<Pending>& pending);
void begin_call_or_start(Kernel& kernel, const std::string& name, const Spec& spec,
                         const Program& program, const Term& argument, const Term& request,
                         TimeLimit timeout, const Ref<Pending>& pending);
void begin_run(Kernel& kernel, const Spec& spec, const Program& program, std::string function,
               std::vector<Value> arguments, std::shared_ptr<RunResult> result,
               const Ref<Pending>& pending);
void begin_close(Kernel& kernel, const Scope& scope, TimeLimit deadline,
                 const Ref<Pending>& pending);

}  // namespace hostel
