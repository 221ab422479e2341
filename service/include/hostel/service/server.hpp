#pragma once

#include <functional>
#include <memory>

#include "hostel/service/config.hpp"

namespace boost::asio {
class io_context;
}

namespace hostel::service {

struct ServerOptions {
  std::string token;  ///< What clients must present. If it is empty, a random one is made.
  Bindings bindings;  ///< Given to every guest that the server starts or runs.
};

/// The HTTP interface, on a host's `io_context`, which any number of threads may run. No guest
/// work happens on those threads. The runtime and the `io_context` must outlive it.
class Server {
 public:
  /// Listens, makes the scopes, loads the programs, and starts the supervisors. Blocks until they
  /// have started, and on any failure leaves none running.
  static Result<Server> start(boost::asio::io_context& context, const Runtime& runtime,
                              const Config& config, const ServerOptions& options = {});

  Server(Server&&) noexcept;
  Server& operator=(Server&&) = delete;
  /// Drops every connection, and stops its supervisors.
  ~Server();

  /// `http://HOST:PORT`
  const std::string& url() const;
  std::uint16_t port() const;
  const std::string& token() const;

  /// Accepts no more, answers the requests under way, and then calls `done` on the `io_context`,
  /// to which it leaves no work. Thread-safe.
  void drain(std::function<void()> done = {});

 private:
  struct Parts;
  explicit Server(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace hostel::service
