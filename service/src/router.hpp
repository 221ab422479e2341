#pragma once

#include <boost/asio/thread_pool.hpp>

#include "deployment.hpp"
#include "http.hpp"

namespace hostel::service {

/// Checks the token, finds a request's route, and runs it: on the I/O thread if that takes
/// microseconds, and otherwise on a thread of its own.
class Router final : public Responder {
 public:
  Router(Deployment& deployment, std::string_view token);
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;
  ~Router();

  bool admits(std::string_view target, std::string_view authorization) const override;
  void serve(Request request, Respond respond) override;

 private:
  Deployment& deployment_;
  std::string token_;
  boost::asio::thread_pool helpers_{2};
};

}  // namespace hostel::service
