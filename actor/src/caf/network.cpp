#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <boost/asio/ip/address.hpp>
#include <caf/io/middleman.hpp>
#include <caf/openssl/manager.hpp>
#include <caf/openssl/publish.hpp>
#include <caf/openssl/remote_actor.hpp>

#include "caf/multiplexer.hpp"
#include "caf/system.hpp"
#include "directory.hpp"
#include "hostel/actor/node.hpp"
#include "hostel/codepool/activation.hpp"
#include "kernel.hpp"

namespace hostel {
namespace {

constexpr std::chrono::hours longest_heartbeat{1};

// A name could come to mean anything, so without TLS only the one for loopback is taken.
Result<std::string> check_address(const System& system, const std::string& host) {
  if (NoBlocking::is_active()) return NoBlocking::refusal();
  if (!system.network())
    return failure(errors::bad_spec, "set RuntimeOptions::network to reach other nodes");
  // CAF reads the files for each connection, and after one failure would never connect again.
  if (system.network()->tls) return check_network(*system.network()).map([&] { return host; });
  if (host == "localhost") return "127.0.0.1";
  boost::system::error_code not_an_address;
  if (boost::asio::ip::make_address(host, not_an_address).is_loopback()) return host;
  return failure(errors::bad_spec,
                 fmt::format("{} is not a loopback address, so NetworkOptions::tls is required",
                             printable(host)));
}

Failure unreachable(System& system, std::string_view what, const std::string& host,
                    std::uint16_t port, const caf::error& error) {
  return failure(errors::noconnection, fmt::format("cannot {} {}:{}: {}", what, printable(host),
                                                   port, printable(system.caf().render(error))));
}

}  // namespace

Result<> check_network(const NetworkOptions& network) {
  if (network.heartbeat.count() <= 0 || network.heartbeat > longest_heartbeat)
    return failure(errors::bad_spec, "`heartbeat` must be above zero and at most an hour");
  if (!network.tls) return {};
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_method()),
                                                                  SSL_CTX_free);
  if (!context) return Failure(out_of_memory_error());
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, auto*) { return 0; });
  const auto& [certificate, key, authority] = *network.tls;
  const char* bad =
      SSL_CTX_use_certificate_chain_file(context.get(), certificate.c_str()) != 1 ? "certificate"
      : SSL_CTX_use_PrivateKey_file(context.get(), key.c_str(), SSL_FILETYPE_PEM) != 1 ? "key"
      : SSL_CTX_check_private_key(context.get()) != 1                                  ? "key"
      : SSL_CTX_load_verify_locations(context.get(), authority.c_str(), nullptr) != 1  ? "authority"
                                                                                       : nullptr;
  ERR_clear_error();
  if (bad == nullptr) return {};
  return failure(
      errors::bad_spec,
      fmt::format("the TLS `{}` is missing, is not PEM, or does not suit the others", bad));
}

void add_network(const NetworkOptions& network, caf::actor_system_config& config) {
  config.load<caf::io::middleman, Multiplexer>();
  config.set("middleman.heartbeat-interval", caf::timespan(network.heartbeat));
  // Messages are read on CAF's I/O thread, so that none waits behind a busy guest.
  config.set("middleman.workers", std::size_t{0});
  if (!network.tls) return;
  config.load<caf::openssl::manager>();
  config.openssl_certificate = network.tls->certificate;
  config.openssl_key = network.tls->key;
  config.openssl_cafile = network.tls->authority;
}

void start_network(const NetworkOptions& network, caf::actor_system& system) {
  // A host may have loaded a middleman of its own in place of ours.
  if (auto* own = dynamic_cast<Multiplexer*>(&system.middleman().backend()))
    own->watch(network.heartbeat);
}

Result<std::uint16_t> publish(const Runtime& runtime, const PublishOptions& options) {
  System& system = System::of(*runtime.kernel());
  const auto host = check_address(system, options.host);
  if (!host) return Failure(host.error());
  const Result<Actor> directory = start_directory(*runtime.kernel(), options.scope);
  if (!directory) return Failure(directory.error());
  const caf::actor actor = to_caf(*directory);
  const LoggerRelease release;
  const auto port =
      system.network()->tls
          ? caf::openssl::publish(actor, options.port, host->c_str(), true)
          : system.caf().middleman().publish(actor, options.port, host->c_str(), true);
  if (port) return *port;
  directory->kill();
  return unreachable(system, "listen on", options.host, options.port, port.error());
}

Result<Node> Node::connect(const Runtime& runtime, const std::string& host, std::uint16_t port) {
  System& system = System::of(*runtime.kernel());
  const auto address = check_address(system, host);
  if (!address) return Failure(address.error());
  const LoggerRelease release;
  const auto directory = system.network()->tls
                             ? caf::openssl::remote_actor(system.caf(), *address, port)
                             : system.caf().middleman().remote_actor(*address, port);
  if (!directory) return unreachable(system, "connect to", host, port, directory.error());
  return Node(from_caf(runtime, *directory));
}

}  // namespace hostel
