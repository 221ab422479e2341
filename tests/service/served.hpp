#pragma once

#include <boost/asio/io_context.hpp>
#include <thread>

#include "hostel/service/server.hpp"
#include "service/client.hpp"
#include "support/process.hpp"

namespace hostel::test {

/// A server on a free loopback port, with two threads on its `io_context`.
class Served : public ::testing::Test {
 protected:
  explicit Served(const service::ServerLimits& limits = {})
      : server(start(limits)), client(server.port()) {
    for (std::jthread& thread : threads_) thread = std::jthread([this] { context.run(); });
  }
  ~Served() override { context.stop(); }

  Log log;
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  Channel<Answer> parked;
  boost::asio::io_context context;
  Runtime runtime{{.logger = log.logger(), .clock = clock}};
  service::Server server;
  Client client;

 private:
  service::Server start(const service::ServerLimits& limits) {
    service::Config config = must(service::Config::read("tests/service/served.toml"));
    config.limits = limits;
    const Spec spec =
        Spec().bind("host", [this](const Term&, Answer later) { parked.push(std::move(later)); });
    return must(service::Server::start(context, runtime, config, {"secret", spec.bindings}));
  }

  std::array<std::jthread, 2> threads_;
};

}  // namespace hostel::test
