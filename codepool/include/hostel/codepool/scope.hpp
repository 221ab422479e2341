#pragma once

#include <memory>
#include <optional>
#include <string>

#include "hostel/codepool/limits.hpp"
#include "hostel/core/error.hpp"

namespace hostel {

class ScopeAccount;

enum class Priority : std::uint8_t {
  normal,
  latency,  ///< Served first, with eight times the share of a busy `normal` scope.
};

struct ScopeOptions {
  Limit max_code_pins = 64;  ///< Distinct pool slots that its actors may pin.
  Limit max_actors = 2'000'000;
  Limit heap_words = std::int64_t{1} << 27;  ///< Over its actors, runs and mailboxes: 1 GiB.
  std::optional<Rate> rate;                  ///< Over all its guests together.
  Priority priority = Priority::normal;

  /// Sets one key from a configuration file or a request. Fails with `api/bad_spec`.
  Result<> set(std::string_view key, const Term& value);
  Result<> check() const;
};

struct ScopeStats {
  std::string name;
  ScopeOptions options;
  std::int64_t actors = 0;
  std::int64_t code_pins = 0;
  std::int64_t heap_words = 0;  ///< Held for its guests, a little ahead of their use.
  std::int64_t reductions = 0;
  bool is_closed = false;
};

/// A tenant: guests that share limits, names and a fair share of the workers. A handle, cheap to
/// copy and safe on any thread. One that is default-constructed means no scope.
class Scope {
 public:
  Scope() = default;
  explicit Scope(std::shared_ptr<ScopeAccount> account) : account_(std::move(account)) {}

  explicit operator bool() const { return account_ != nullptr; }
  const std::string& name() const;
  ScopeStats stats() const;

  bool operator==(const Scope&) const = default;

  /// For the runtime.
  const std::shared_ptr<ScopeAccount>& account() const { return account_; }

 private:
  std::shared_ptr<ScopeAccount> account_;
};

}  // namespace hostel
