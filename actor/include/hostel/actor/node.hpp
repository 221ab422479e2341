#pragma once

#include <cstdint>
#include <string>

#include "hostel/actor/runtime.hpp"

namespace hostel {

struct PublishOptions {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;  ///< 0 picks a free one.
  Scope scope;             ///< Whose names other nodes may look up. By default, `default`.
};

/// Lets other nodes connect, and returns the port. A node that has connected is trusted as the host
/// is. Fails with `api/bad_spec` unless the runtime has `network`, with TLS for any address but
/// loopback; and with `call/noconnection`. Blocks.
Result<std::uint16_t> publish(const Runtime& runtime, const PublishOptions& options = {});

/// Another runtime that has published its names. A handle, like `Actor`.
class Node {
 public:
  /// Fails as `publish` does. Blocks.
  static Result<Node> connect(const Runtime& runtime, const std::string& host, std::uint16_t port);

  /// The current life of the actor of that name, for hosts and guests to use as a local one. When
  /// the node is lost, calls and monitors end with `noconnection`. Fails with `call/noproc`.
  Result<Actor> whereis(const std::string& name, TimeLimit timeout = default_timeout) const;
  /// Calls by name, which follows a supervised actor through its restarts.
  Result<Term> call(const std::string& name, const Term& request,
                    TimeLimit timeout = default_timeout) const;

 private:
  explicit Node(Actor directory) : directory_(std::move(directory)) {}

  Result<Term> ask(const Term& question, TimeLimit timeout) const;

  Actor directory_;
};

}  // namespace hostel
