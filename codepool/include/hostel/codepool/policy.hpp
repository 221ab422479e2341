#pragma once

#include <optional>

#include "hostel/codepool/scope.hpp"

namespace hostel {

/// What becomes of what an actor prints. A one-shot run returns it.
enum class Stdout : std::uint8_t { drop, log };

/// A guest's limits. It can neither catch nor outlast one.
struct Policy {
  /// For a callback: time running or waiting for the host, not for a worker, `rate` or `request`.
  TimeLimit wall = std::chrono::milliseconds(500);
  Limit max_reductions = 100'000'000;  ///< For a callback.
  /// 8-byte words of all that is live: state, stack, heap objects, timers, monitors and stdout.
  Limit heap_words = 1'000'000;
  std::optional<Rate> rate;   ///< Past the quota the guest waits, even within a callback.
  Limit ceiling = unlimited;  ///< Reductions over its whole life.
  Limit mailbox_messages = 100'000;
  Limit mailbox_words = 4'000'000;
  Limit message_words = 1'000'000;  ///< For anything that enters or leaves, counted as a tree.
  Stdout printed = Stdout::drop;
  Scope scope;

  /// Sets one key from a configuration file or a request: `wall_ms`, `max_reductions` or `budget`,
  /// `stdout`, and the others but `scope` under their names here. Fails with `api/bad_spec`.
  Result<> set(std::string_view key, const Term& value);
  Result<> check() const;

  bool operator==(const Policy&) const = default;
};

}  // namespace hostel
