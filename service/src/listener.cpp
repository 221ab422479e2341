#include "listener.hpp"

#include <fmt/core.h>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <mutex>
#include <unordered_map>

#include "connection.hpp"
#include "deployment.hpp"

namespace hostel::service {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

class Hub;

// The only way from other threads to the hub, and from the hub to the responder. It is shut when
// the server goes, so that a late answer touches neither the hub nor its `io_context`.
struct Gate {
  std::mutex serving;  // Guards `responder`, and is held while that is called.
  Responder* responder = nullptr;
  std::mutex mutex;  // Guards the two below.
  std::shared_ptr<Hub> hub;
  std::vector<std::pair<std::uint64_t, Response>> answers;
};

class Hub final : public Connection::Owner, public std::enable_shared_from_this<Hub> {
 public:
  Hub(asio::io_context& context, const ServerLimits& limits, std::shared_ptr<Gate> gate)
      : strand(context.get_executor()),
        acceptor(strand),
        sweeper_(strand),
        most_connections_(limits.connections),
        patience_(from_milliseconds(limits.idle_ms)),
        gate_(std::move(gate)) {}

  void accept() {
    is_accepting_ = true;
    acceptor.async_accept(
        strand, [self = shared_from_this()](const error_code& error, Socket socket) {
          self->is_accepting_ = false;
          if (!error) self->welcome(std::move(socket));
          // After a failure, such as no descriptors left, or with too many refusals, the sweep goes
          // on.
          if (!error && self->acceptor.is_open() &&
              std::ssize(self->connections_) < self->most_connections_ + most_refusals) {
            self->accept();
          }
          self->sweep_later();
          self->forget(0);
        });
  }

  void drain(std::function<void()> done) {
    error_code ignored;
    acceptor.close(ignored);
    on_drained_.push_back(std::move(done));
    for (const auto& [id, connection] : connections_) connection->drain();
    forget(0);
  }

  void close_all() {
    error_code ignored;
    acceptor.close(ignored);
    on_drained_.clear();
    for (const auto& [id, connection] : std::exchange(connections_, {})) connection->close();
    sweeper_.cancel();
  }

  Strand strand;
  asio::basic_socket_acceptor<asio::ip::tcp, Strand> acceptor;

 private:
  static constexpr std::int64_t most_refusals = 16;

  void welcome(Socket socket) {
    const bool is_full = std::ssize(connections_) >= most_connections_;
    const auto connection =
        std::make_shared<Connection>(std::move(socket), shared_from_this(), ++last_id_, patience_);
    connections_.emplace(last_id_, connection);
    if (is_full)
      return connection->refuse(
          Response::failed({too_many, "the server has as many connections as it may"}));
    connection->start();
    if (!acceptor.is_open()) connection->drain();
  }

  bool admits(std::string_view target, std::string_view authorization) override {
    const std::lock_guard lock(gate_->serving);
    return gate_->responder != nullptr && gate_->responder->admits(target, authorization);
  }

  // Requests that arrive together are served together, so that one waking of a worker does for all.
  void serve(std::uint64_t id, Request request) override {
    requests_.emplace_back(id, std::move(request));
    if (requests_.size() > 1) return;
    // By way of the context's queue, where the other reads that have finished are.
    asio::post(strand.get_inner_executor(), [self = shared_from_this()] {
      asio::dispatch(self->strand, [self] { self->serve_requests(); });
    });
  }

  void serve_requests() {
    const std::lock_guard lock(gate_->serving);
    for (auto& [id, request] : requests_) {
      if (gate_->responder != nullptr) gate_->responder->serve(std::move(request), answering(id));
    }
    requests_.clear();
  }

  Respond answering(std::uint64_t id) const {
    return [gate = gate_, id](Response response) {
      const std::lock_guard held(gate->mutex);
      if (!gate->hub) return;
      gate->answers.emplace_back(id, std::move(response));
      if (gate->answers.size() == 1)
        asio::post(gate->hub->strand, [hub = gate->hub] { hub->send_answers(); });
    };
  }

  void send_answers() {
    std::unique_lock lock(gate_->mutex);
    auto answers = std::exchange(gate_->answers, {});
    lock.unlock();
    for (auto& [id, response] : answers) {
      if (const auto found = connections_.find(id); found != connections_.end())
        found->second->answer(std::move(response));
    }
  }

  void forget(std::uint64_t id) override {
    connections_.erase(id);
    // Closing the acceptor does not cancel an accept that has already succeeded.
    if (!connections_.empty() || acceptor.is_open() || is_accepting_) return;
    sweeper_.cancel();
    for (const auto& done : std::exchange(on_drained_, {})) {
      if (done) done();
    }
  }

  // One timer for all connections, and none while there is nothing to watch.
  void sweep_later() {
    const bool must_resume = acceptor.is_open() && !is_accepting_;
    if (is_sweep_due_ || (connections_.empty() && !must_resume)) return;
    is_sweep_due_ = true;
    sweeper_.expires_after(std::min<Duration>(patience_ / 4, std::chrono::seconds(1)));
    sweeper_.async_wait([self = shared_from_this()](const error_code&) {
      self->is_sweep_due_ = false;
      self->sweep();
    });
  }

  void sweep() {
    std::vector<std::shared_ptr<Connection>> stalled;
    const TimePoint now = real_clock().now();
    for (const auto& [id, connection] : connections_) {
      if (connection->deadline() <= now) stalled.push_back(connection);
    }
    for (const auto& connection : stalled) connection->close();
    if (acceptor.is_open() && !is_accepting_) accept();
    sweep_later();
  }

  asio::steady_timer sweeper_;
  std::int64_t most_connections_;
  Duration patience_;
  std::shared_ptr<Gate> gate_;
  std::unordered_map<std::uint64_t, std::shared_ptr<Connection>> connections_;
  std::vector<std::pair<std::uint64_t, Request>> requests_;
  std::vector<std::function<void()>> on_drained_;
  std::uint64_t last_id_ = 0;
  bool is_accepting_ = false;
  bool is_sweep_due_ = false;
};

class OpenListener final : public Listener {
 public:
  OpenListener(std::shared_ptr<Hub> hub, std::shared_ptr<Gate> gate)
      : hub_(std::move(hub)),
        gate_(std::move(gate)),
        port_(hub_->acceptor.local_endpoint().port()) {
    gate_->hub = hub_;
  }
  OpenListener(const OpenListener&) = delete;
  OpenListener& operator=(const OpenListener&) = delete;

  ~OpenListener() override {
    {
      const std::scoped_lock lock(gate_->serving, gate_->mutex);
      gate_->responder = nullptr;
      gate_->hub = nullptr;
    }
    // Connections and their hub hold each other. If this is never run, its destruction parts them.
    std::shared_ptr<Hub> closer(hub_.get(), [hub = hub_](Hub*) { hub->close_all(); });
    asio::post(hub_->strand, [held = std::move(closer)]() mutable { held.reset(); });
  }

  std::uint16_t port() const override { return port_; }
  void start() override {
    asio::post(hub_->strand, [hub = hub_] { hub->accept(); });
  }
  void drain(std::function<void()> done) override {
    asio::post(hub_->strand, [hub = hub_, then = std::move(done)] { hub->drain(then); });
  }

 private:
  std::shared_ptr<Hub> hub_;
  std::shared_ptr<Gate> gate_;
  std::uint16_t port_;
};

}  // namespace

Result<std::unique_ptr<Listener>> Listener::open(asio::io_context& context, const Address& address,
                                                 const ServerLimits& limits, Responder& responder) {
  const auto gate = std::make_shared<Gate>();
  gate->responder = &responder;
  const auto hub = std::make_shared<Hub>(context, limits, gate);
  try {
    hub->acceptor = {hub->strand, {asio::ip::make_address(address.host), address.port}};
  } catch (const boost::system::system_error& error) {
    return failure(errors::bad_spec,
                   fmt::format("cannot listen on {}:{}: {}", printable(address.host), address.port,
                               error.code().message()));
  }
  return std::make_unique<OpenListener>(hub, gate);
}

}  // namespace hostel::service
