// An Asio server that keeps one rate-limiter guest for each API key. A client sends a key on a
// line, and gets back "allow" or "deny". It talks to itself over loopback, and ends.

#include <boost/asio.hpp>
#include <hostel/hostel.hpp>
#include <iostream>

namespace asio = boost::asio;
using asio::use_awaitable;
using asio::ip::tcp;

namespace {

asio::awaitable<std::string> read_line(tcp::socket& socket, std::string& buffer) {
  const std::size_t size = co_await asio::async_read_until(
      socket, asio::dynamic_buffer(buffer, 256), '\n', use_awaitable);
  std::string line = buffer.substr(0, size - 1);
  buffer.erase(0, size);
  co_return line;
}

// Ends, by an exception, when the client leaves.
asio::awaitable<void> serve(tcp::socket socket, const hostel::Runtime& runtime,
                            hostel::Program limiter) {
  const hostel::Spec spec{.policy = {.scope = runtime.scope("limiters", {.max_actors = 100'000})}};
  constexpr int capacity = 2;
  for (std::string buffer;;) {
    const std::string key = co_await read_line(socket, buffer);
    const auto verdict = co_await runtime.async_call_or_start(
        key, spec, limiter, capacity, "take", hostel::default_timeout, use_awaitable);
    const std::string_view answer = verdict == "allow" ? "allow\n" : "deny\n";
    co_await asio::async_write(socket, asio::buffer(answer), use_awaitable);
  }
}

asio::awaitable<void> accept(tcp::acceptor& acceptor, const hostel::Runtime& runtime,
                             hostel::Program limiter) {
  for (;;) {
    tcp::socket socket = co_await acceptor.async_accept(use_awaitable);
    asio::co_spawn(acceptor.get_executor(), serve(std::move(socket), runtime, limiter),
                   asio::detached);
  }
}

asio::awaitable<void> ask(tcp::acceptor& acceptor) {
  tcp::socket socket(acceptor.get_executor());
  co_await socket.async_connect(acceptor.local_endpoint(), use_awaitable);
  const std::vector<std::string> keys{"red", "red", "blue", "red"};
  std::string buffer;
  for (const std::string& key : keys) {
    const std::string line = key + '\n';
    co_await asio::async_write(socket, asio::buffer(line), use_awaitable);
    const std::string answer = co_await read_line(socket, buffer);
    std::cout << key << ": " << answer << '\n';
  }
  acceptor.close();
}

}  // namespace

int main() {
  asio::io_context context;
  const hostel::Runtime runtime;
  const auto limiter = hostel::Program::from_file("examples/guests/limiter.sst").value();
  tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), 0});
  asio::co_spawn(context, accept(acceptor, runtime, limiter), asio::detached);
  asio::co_spawn(context, ask(acceptor), asio::detached);
  context.run();
}
