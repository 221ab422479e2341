#pragma once

#include <memory>

#include "hostel/service/server.hpp"
#include "http.hpp"

namespace hostel::service {

/// Accepts connections, and passes their requests to a responder, which must outlive it.
class Listener {
 public:
  static Result<std::unique_ptr<Listener>> open(boost::asio::io_context& context,
                                                const Address& address, const ServerLimits& limits,
                                                Responder& responder);
  /// The responder is not called after this.
  virtual ~Listener() = default;

  virtual std::uint16_t port() const = 0;
  virtual void start() = 0;
  virtual void drain(std::function<void()> done) = 0;
};

}  // namespace hostel::service
