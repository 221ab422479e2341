#include "caf/multiplexer.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <caf/io/middleman.hpp>
#include <thread>

namespace hostel {
namespace {

using caf::io::network::default_multiplexer;

constexpr int most_missed_heartbeats = 10;

// The room for the events of one `epoll_wait` is private, and CAF has no hook between two events.
// An explicit instantiation may name a private member.
std::vector<epoll_event>& event_buffer(default_multiplexer& loop);
template <auto Member>
struct Exposed {
  friend std::vector<epoll_event>& event_buffer(default_multiplexer& loop) { return loop.*Member; }
};
template struct Exposed<&default_multiplexer::pollset_>;

ino_t identity_of(int socket) {
  struct stat status {};
  return fstat(socket, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

Duration silence_of(int socket) {
  tcp_info info{};
  socklen_t size = sizeof info;
  getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
  return std::chrono::milliseconds(info.tcpi_last_data_recv);
}

}  // namespace

Multiplexer::Multiplexer(caf::actor_system* system) : default_multiplexer(system) {
  event_buffer(*this).resize(1);
}

void Multiplexer::watch(Duration heartbeat) {
  post([this, heartbeat,
        broker = system().middleman().named_broker<caf::io::basp_broker>(caf::atom("BASP"))] {
    broker_ = broker;
    heartbeat_ = heartbeat;
  });
}

void Multiplexer::run() {
  TimePoint next_sweep;
  while (const std::size_t handlers = num_socket_handlers()) {
    // The broker's heartbeats wake this thread, until the system stops.
    const bool may_sleep =
        sockets_.empty() || !broker_->getf(caf::abstract_actor::is_terminated_flag);
    try {
      if (!poll_once(may_sleep)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } catch (const std::runtime_error&) {
      // CAF reads the TLS files for each connection that it accepts. It has closed this one.
      handle_internal_events();
    }
    // CAF leaves a failure in OpenSSL's queue, where the next connection would take it for its own.
    ERR_clear_error();
    const TimePoint now = real_clock().now();
    if (broker_ && (now >= next_sweep || num_socket_handlers() != handlers)) {
      sweep(now);
      next_sweep = now + heartbeat_ / 2;
    }
  }
  if (!broker_) return;
  // A broker's own `cleanup` leaves its mailbox open, where a last heartbeat would hold it for
  // ever.
  caf::actor_cast<caf::io::basp_broker*>(broker_)->caf::scheduled_actor::cleanup({}, this);
  broker_ = nullptr;
}

// A socket is in use from the first bytes that reach the broker until the broker lets it go. CAF
// takes one that is shut down for one that its peer has closed, and drops what it had to write.
void Multiplexer::sweep(TimePoint now) {
  std::erase_if(sockets_,
                [](const auto& each) { return identity_of(each.first) != each.second.identity; });
  const auto& broker = *caf::actor_cast<caf::io::basp_broker*>(broker_);
  for (const caf::io::connection_handle& connection : broker.connections()) {
    const auto socket = static_cast<int>(connection.id());
    Socket& known = sockets_.try_emplace(socket, Socket{identity_of(socket), now}).first->second;
    if (broker.ctx.contains(connection)) known.last_in_use = now;
  }
  for (const auto& [socket, known] : sockets_) {
    if (std::max(now - known.last_in_use, silence_of(socket)) > most_missed_heartbeats * heartbeat_)
      shutdown(socket, SHUT_RDWR);
  }
}

}  // namespace hostel
