#pragma once

// What the listener and the routes say to each other, with nothing of Beast in it.

#include <functional>
#include <string>

#include "hostel/core/error.hpp"

namespace hostel::service {

struct Request {
  std::string method;
  std::string target;
  std::string body;
};

struct Response {
  static Response json(const Term& body, unsigned status = 200);
  /// With the status that fits the error, unless one is given.
  static Response failed(const Error& error, unsigned status = 0);

  unsigned status = 200;
  std::string body;
  std::string_view content_type = "application/json";
};

/// Call it once, from any thread.
using Respond = std::function<void(Response)>;

class Responder {
 public:
  /// Whether a request for this target, with this `Authorization` header, may be read and served.
  virtual bool admits(std::string_view target, std::string_view authorization) const = 0;
  /// Must not block.
  virtual void serve(Request request, Respond respond) = 0;

 protected:
  ~Responder() = default;
};

}  // namespace hostel::service
