#pragma once

#include <mutex>

#include "hostel/service/config.hpp"

namespace hostel::service {

/// What a server has put on its runtime: named programs, scopes and supervisors. Thread-safe.
class Deployment {
 public:
  Deployment(const Runtime& owner, const Config& config, Bindings bindings);
  Deployment(const Deployment&) = delete;
  Deployment& operator=(const Deployment&) = delete;
  ~Deployment();

  /// Blocks until every supervisor has started.
  Result<> start(const Config& config);

  // Each of these fails with `api/not_found`.
  Result<Program> program(std::string_view name) const;
  Result<Scope> scope(std::string_view name) const;
  Result<Supervisor> supervisor(std::string_view name) const;
  Result<> remove_program(std::string_view name);

  /// Loads it, and replaces any of the same name.
  Result<> store_program(const Program& program, std::size_t bytes);
  Result<Spec> spec_of(const PolicyConfig& config) const;
  Result<ChildSpec> spec_of(const ChildConfig& child) const;

  /// Room for one more run, held until the result is destroyed. Fails with a `busy` error.
  class RunPermit;
  Result<std::shared_ptr<RunPermit>> admit_run(std::size_t bytes);

  /// Fixed once it has started.
  const std::map<std::string, Supervisor, std::less<>>& supervisors() const { return supervisors_; }
  /// The parent of the roots, which starts one again after it has given up.
  const Supervisor& top() const { return top_; }

  const Runtime& runtime;
  const ServerLimits limits;
  const Machine machine;

 private:
  struct Stored {
    Program program;
    std::size_t bytes;
  };
  struct RunLoad;

  Result<ChildSpec> tree_of(const Config& config, const std::string& name, ChildOptions options,
                            int depth) const;
  void index(const Config& config, const std::string& name, const Supervisor& supervisor);
  void drop_name_of(const Program& program);

  Bindings bindings_;
  Supervisor top_;
  std::map<std::string, Supervisor, std::less<>> supervisors_;
  std::shared_ptr<RunLoad> runs_;

  mutable std::mutex mutex_;  // Guards the three below.
  std::map<std::string, Stored, std::less<>> programs_;
  std::map<std::string, std::int64_t> names_by_hash_;
  std::size_t program_bytes_ = 0;
};

inline constexpr ErrorCode too_many{Category::busy, "too_many"};

Failure not_found(std::string_view what, std::string_view name);

}  // namespace hostel::service
