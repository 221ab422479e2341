#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/strand.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <optional>

#include "hostel/core/clock.hpp"
#include "request_parser.hpp"

namespace hostel::service {

/// All of a server's I/O is on one strand, so it needs no locks.
using Strand = boost::asio::strand<boost::asio::io_context::executor_type>;
using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, Strand>;

/// One client: reads a request, waits for its answer, writes that, and starts again.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  class Owner {
   public:
    virtual ~Owner() = default;
    virtual bool admits(std::string_view target, std::string_view authorization) = 0;
    /// Leads to a call of `answer`.
    virtual void serve(std::uint64_t connection, Request request) = 0;
    virtual void forget(std::uint64_t connection) = 0;
  };

  Connection(Socket socket, std::shared_ptr<Owner> owner, std::uint64_t id, Duration patience);

  void start() { read(); }
  void answer(Response response);
  /// Answers without reading the request, or the rest of it, and closes.
  void refuse(Response response);
  /// Closes now if no request is under way, and otherwise after its answer.
  void drain();
  void close();
  /// When a client that has stalled is to be closed.
  TimePoint deadline() const { return deadline_; }

 private:
  // All that limits the head of a chunk.
  static constexpr std::size_t largest_buffer = std::size_t{64} << 10;

  void read();
  void read_more();
  void parse();
  // When one of these two returns false, it has refused the request.
  bool feed_parser();
  bool admit();
  void ask_for_body();
  void on_failure(const boost::system::error_code& error);
  std::array<boost::asio::const_buffer, 2> unsent(std::size_t sent) const;
  void on_written();
  void linger();

  Socket socket_;
  std::shared_ptr<Owner> owner_;
  std::uint64_t id_;
  Duration patience_;
  TimePoint deadline_;
  boost::beast::flat_buffer buffer_{largest_buffer};
  std::optional<RequestParser> parser_;
  std::string head_;  // Of the answer, as is the body.
  std::string body_;
  unsigned version_ = 11;
  bool is_head_ = false;
  bool keeps_alive_ = true;
  bool is_draining_ = false;
};

}  // namespace hostel::service
