#pragma once

#include <sys/types.h>

#include <caf/io/basp_broker.hpp>
#include <caf/io/network/default_multiplexer.hpp>
#include <map>

#include "hostel/core/clock.hpp"

namespace hostel {

/// CAF's I/O loop, made to outlast bad connections. Left alone, it waits for ever for a silent one,
/// also when the system is destroyed, and one failed TLS handshake breaks all the others.
///
/// CAF's own `connection-timeout` will not do: it drops a new connection if a heartbeat falls in
/// its handshake, counts only whole messages, and goes on writing to the socket that it gave up.
class Multiplexer final : public caf::io::network::default_multiplexer {
 public:
  explicit Multiplexer(caf::actor_system* system);

  /// Once the system has started. From then on, silent connections are cut. Thread-safe.
  void watch(Duration heartbeat);
  void run() override;

 private:
  struct Socket {
    ino_t identity;  // CAF does not say when it closes a descriptor, whose number is then reused.
    TimePoint last_in_use;
  };

  void sweep(TimePoint now);

  // All are used on the I/O thread only.
  caf::actor broker_;
  Duration heartbeat_{};
  std::map<int, Socket> sockets_;
};

}  // namespace hostel
