// No text in a head comes from a request, so none needs Beast's checks, nor its costly serializer.

#include "response_head.hpp"

#include <fmt/format.h>

#include <boost/beast/http/status.hpp>

namespace hostel::service {

void write_head(std::string& head, const Response& response, unsigned version, bool keeps_alive) {
  namespace http = boost::beast::http;
  const bool is_old = version < 11;
  head.assign(is_old ? "HTTP/1.0 " : "HTTP/1.1 ")
      .append(fmt::format_int(response.status).c_str())
      .append(" ")
      .append(http::obsolete_reason(http::int_to_status(response.status)));
  if (is_old && keeps_alive) head.append("\r\nConnection: keep-alive");
  if (!is_old && !keeps_alive) head.append("\r\nConnection: close");
  head.append("\r\nContent-Type: ").append(response.content_type);
  if (response.status == 401) head.append("\r\nWWW-Authenticate: Bearer");
  if (response.content_type.starts_with("text/html")) {
    head.append(
        "\r\nContent-Security-Policy: default-src 'none'; connect-src 'self'; "
        "script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-ancestors 'none'");
  }
  head.append("\r\nContent-Length: ")
      .append(fmt::format_int(response.body.size()).c_str())
      .append("\r\n\r\n");
}

}  // namespace hostel::service
