#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hostel/actor/actor.hpp"
#include "hostel/codepool/spec.hpp"

namespace hostel {

enum class Restart : std::uint8_t {
  permanent,
  transient,  ///< Unless it exits with `normal`, `shutdown` or `[shutdown, x]`.
  temporary,  ///< Never, and its spec goes when it exits.
};

enum class Strategy : std::uint8_t {
  one_for_one,
  one_for_all,
  rest_for_one,  ///< The child, and those that were started after it.
};

/// Whether a supervisor shuts down when `significant` children end by themselves.
enum class AutoShutdown : std::uint8_t { never, any_significant, all_significant };

/// Delays a child's restarts: from `min`, doubling up to `max`, less up to a quarter at random but
/// never below `min`. A life that lasts longer than `max` starts the series again. Such restarts
/// do not count towards `max_restarts`.
struct Backoff {
  Duration min{};
  Duration max{};
};

struct ChildOptions {
  std::string id = "child";  ///< Unique among its siblings.
  std::string name;          ///< A guest's name in its scope, which it keeps through restarts.
  Restart restart = Restart::permanent;
  /// How long it has to stop before it is killed; zero kills at once. By default 5 s for a guest,
  /// and unlimited for a supervisor.
  std::optional<TimeLimit> shutdown;
  TimeLimit init_deadline = default_timeout;
  bool significant = false;
  std::optional<Backoff> backoff;
};

struct SupervisorOptions {
  Strategy strategy = Strategy::one_for_one;
  /// Past this many restarts within `period`, it stops its children and exits with `shutdown`.
  std::int64_t max_restarts = 3;
  TimeLimit period = std::chrono::seconds(5);
  AutoShutdown auto_shutdown = AutoShutdown::never;
};

/// How to start a child, and start it again. Make one with `child_spec` or `supervisor_spec`.
struct ChildSpec {
  ChildOptions options;
  // A guest has a program, and a supervisor has none.
  Spec spec;
  std::optional<Program> program;
  Term argument;
  SupervisorOptions supervisor;
  std::vector<ChildSpec> children;
};

inline ChildSpec child_spec(Spec spec, Program program, Term argument = {},
                            ChildOptions options = {}) {
  return {std::move(options), std::move(spec), std::move(program), std::move(argument), {}, {}};
}

inline ChildSpec supervisor_spec(SupervisorOptions supervisor, std::vector<ChildSpec> children,
                                 ChildOptions options = {}) {
  return {std::move(options), {}, {}, {}, supervisor, std::move(children)};
}

}  // namespace hostel
