#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "commands.hpp"
#include "hostel/service/server.hpp"

namespace hostel::command {
namespace {

// The command line was sound, whatever is wrong with what it named.
Exit report_failure(const Error& error) {
  report(error);
  return Exit::failure;
}

}  // namespace

Exit serve(const Arguments& arguments) {
  const auto listen = service::Address::parse(arguments.listen.value_or("127.0.0.1:0"));
  if (!listen) return report(listen.error());
  auto config = service::Config::read(arguments.files.front(), machine());
  if (!config)
    return config.error().is(errors::not_found) ? report(config.error())
                                                : report_failure(config.error());
  if (arguments.listen) config->listen = *listen;
  const char* token = std::getenv("HOSTEL_TOKEN");
  const service::ServerOptions options{token != nullptr ? token : "", {}};

  std::signal(SIGPIPE, SIG_IGN);
  boost::asio::io_context context(1);
  boost::asio::signal_set signals(context, SIGINT, SIGTERM);
  const Result<Runtime> runtime = Runtime::create(config->runtime);
  auto server = runtime.and_then(
      [&](const Runtime& made) { return service::Server::start(context, made, *config, options); });
  if (!server) return report_failure(server.error());
  if (options.token.empty()) std::cout << "token: " << server->token() << '\n';
  std::cout << "listening on " << server->url() << '\n' << std::flush;

  signals.async_wait([&](const boost::system::error_code&, int) {
    signals.clear();  // A second signal ends the process at once.
    server->drain();
  });
  context.run();
  return Exit::success;
}

}  // namespace hostel::command
