#pragma once

#include <map>
#include <string>
#include <vector>

#include "hostel/supervisor/supervisor.hpp"

namespace hostel::service {

struct Address {
  /// `HOST:PORT`, where the host is an IP address, in brackets for IPv6, or `localhost`.
  static Result<Address> parse(std::string_view text);

  std::string host = "127.0.0.1";
  std::uint16_t port = 7400;  ///< 0 picks a free one.
};

struct ServerLimits {
  std::int64_t connections = 1'000;
  /// How long a client may take to send a request or read an answer, or stay silent between them.
  std::int64_t idle_ms = 30'000;
  std::int64_t programs = 1'024;
  std::int64_t program_bytes = std::int64_t{256} << 20;  ///< Of all stored programs' source.
  std::int64_t runs = 256;                               ///< At once.
  std::int64_t run_bytes = std::int64_t{64} << 20;       ///< Of their requests.
  std::int64_t scopes = 1'024;
};

/// A policy whose scope is still a name.
struct PolicyConfig {
  Result<> set(std::string_view key, const Term& value);

  Policy policy;
  std::string scope;
};

/// A guest if it has a `program`, and otherwise the supervisor named `supervisor`.
struct ChildConfig {
  /// Sets any key but `policy`.
  Result<> set(std::string_view key, const Term& value);

  ChildOptions options;
  std::string program;
  Term argument;
  PolicyConfig policy;
  std::string supervisor;
};

struct SupervisorConfig {
  /// Sets any key but `children`.
  Result<> set(std::string_view key, const Term& value);

  SupervisorOptions options;
  std::vector<ChildConfig> children;
};

struct Config {
  /// Reads a TOML file, and the programs that it names against `machine`. An unknown key, a bad
  /// value or a dangling name is an `api/bad_spec` error whose message starts with its line.
  static Result<Config> read(const std::string& path, Machine machine = {});

  Address listen;
  RuntimeOptions runtime;  ///< For whoever makes the runtime.
  ServerLimits limits;
  Machine machine;  ///< For the programs that clients upload.
  std::map<std::string, ScopeOptions> scopes;
  std::map<std::string, Program> programs;
  std::map<std::string, SupervisorConfig> supervisors;
};

}  // namespace hostel::service
