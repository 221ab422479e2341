// The keys of children, supervisors and policies, which the file and the requests share.

#include <fmt/core.h>

#include <boost/asio/ip/address.hpp>
#include <charconv>

#include "fields.hpp"
#include "hostel/service/config.hpp"

namespace hostel::service {
namespace {

constexpr Duration millisecond = std::chrono::milliseconds(1);

Result<> read_backoff(std::optional<Backoff>& backoff, const Term& value) {
  TimeLimit least = Duration();
  TimeLimit most = Duration();
  const Result<> done =
      for_each_key("backoff", value, [&](std::string_view key, const Term& time) -> Result<> {
        if (key != "min_ms" && key != "max_ms") return unknown_key(key, "min_ms and max_ms");
        return read(key == "min_ms" ? least : most, key, time, millisecond);
      });
  if (done && (least.time() <= Duration() || most.time() < least.time())) {
    return bad_value("backoff", "{min_ms, max_ms}, with min_ms at most max_ms");
  }
  backoff = Backoff{least.time(), most.time()};
  return done;
}

}  // namespace

Result<Address> Address::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const std::string_view port = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  Address address{std::string(host == "localhost" ? "127.0.0.1" : host)};
  boost::system::error_code not_an_address;
  boost::asio::ip::make_address(address.host, not_an_address);
  const auto read = std::from_chars(port.begin(), port.end(), address.port);
  if (!not_an_address && read.ec == std::errc() && read.ptr == port.end()) return address;
  return bad_value("listen",
                   "HOST:PORT, such as \"127.0.0.1:7400\", with an IP address or localhost");
}

Result<> PolicyConfig::set(std::string_view key, const Term& value) {
  return key == "scope" ? read(scope, key, value) : policy.set(key, value);
}

Result<> ChildConfig::set(std::string_view key, const Term& value) {
  if (key == "id") return read(options.id, key, value);
  if (key == "program") return read(program, key, value);
  if (key == "supervisor") return read(supervisor, key, value);
  if (key == "restart")
    return read(options.restart, key, value, {"permanent", "transient", "temporary"});
  if (key == "shutdown_ms")
    return read(options.shutdown.emplace(unlimited), key, value, millisecond, true);
  if (key == "significant") return read(options.significant, key, value);
  if (key == "backoff") return read_backoff(options.backoff, value);
  if (key != "arg") {
    return unknown_key(
        key, "id, program, arg, policy, supervisor, restart, shutdown_ms, significant and backoff");
  }
  argument = value;
  return {};
}

Result<> SupervisorConfig::set(std::string_view key, const Term& value) {
  if (key == "strategy")
    return read(options.strategy, key, value, {"one_for_one", "one_for_all", "rest_for_one"});
  if (key == "max_restarts") return read(options.max_restarts, key, value, 0);
  if (key == "max_seconds") return read(options.period, key, value, std::chrono::seconds(1));
  if (key == "auto_shutdown") {
    return read(options.auto_shutdown, key, value, {"never", "any_significant", "all_significant"});
  }
  return unknown_key(key, "strategy, max_restarts, max_seconds, auto_shutdown and children");
}

}  // namespace hostel::service
