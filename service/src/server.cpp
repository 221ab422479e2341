#include "hostel/service/server.hpp"

#include <fmt/format.h>
#include <openssl/rand.h>

#include "listener.hpp"
#include "router.hpp"

namespace hostel::service {
namespace {

Result<std::string> token_of(const ServerOptions& options) {
  const auto is_unfit = [](char c) { return c <= ' ' || c > '~'; };
  if (std::any_of(options.token.begin(), options.token.end(), is_unfit)) {
    return failure(errors::bad_spec,
                   "the token must be printable ASCII without spaces, to fit in a header");
  }
  if (!options.token.empty()) return options.token;
  std::array<unsigned char, 24> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    return failure(errors::bad_spec, "cannot make a random token; give one");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace

// In the order of use: each is destroyed before what it calls.
struct Server::Parts {
  Parts(const Runtime& runtime, const Config& config, const Bindings& bindings, std::string secret)
      : token(std::move(secret)),
        deployment(runtime, config, bindings),
        router(deployment, token) {}

  std::string token;
  std::string url;
  Deployment deployment;
  Router router;
  std::unique_ptr<Listener> listener;
};

Result<Server> Server::start(boost::asio::io_context& context, const Runtime& runtime,
                             const Config& config, const ServerOptions& options) {
  const Result<std::string> token = token_of(options);
  if (!token) return Failure(token.error());
  auto parts = std::make_unique<Parts>(runtime, config, options.bindings, *token);
  auto listener = Listener::open(context, config.listen, config.limits, parts->router);
  if (!listener) return Failure(std::move(listener.error()));
  parts->listener = std::move(*listener);
  const std::string& host = config.listen.host;
  parts->url =
      fmt::format("http://{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]",
                  parts->listener->port());
  return parts->deployment.start(config).map([&] {
    parts->listener->start();
    return Server(std::move(parts));
  });
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Server::Server(Server&&) noexcept = default;
Server::~Server() = default;

const std::string& Server::url() const { return parts_->url; }
std::uint16_t Server::port() const { return parts_->listener->port(); }
const std::string& Server::token() const { return parts_->token; }
void Server::drain(std::function<void()> done) { parts_->listener->drain(std::move(done)); }

}  // namespace hostel::service
