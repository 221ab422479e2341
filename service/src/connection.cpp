#include "connection.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>

#include "response_head.hpp"

namespace hostel::service {
namespace {

namespace http = boost::beast::http;
using boost::system::error_code;

constexpr std::uint64_t largest_body = std::uint64_t{16} << 20;
constexpr Duration longest_linger = std::chrono::seconds(2);

}  // namespace

Connection::Connection(Socket socket, std::shared_ptr<Owner> owner, std::uint64_t id,
                       Duration patience)
    : socket_(std::move(socket)), owner_(std::move(owner)), id_(id), patience_(patience) {
  error_code ignored;
  socket_.set_option(boost::asio::ip::tcp::no_delay(true), ignored);
  socket_.non_blocking(true, ignored);
}

void Connection::read() {
  deadline_ = after(real_clock().now(), patience_);
  is_head_ = false;
  parser_.emplace();
  parser_->body_limit(largest_body);
  if (buffer_.size() == 0) return read_more();
  // A request that came early waits for its turn.
  boost::asio::post(socket_.get_executor(), [self = shared_from_this()] { self->parse(); });
}

void Connection::read_more() {
  const std::size_t wanted = parser_->is_header_done() ? largest_buffer : std::size_t{2} << 10;
  const std::size_t room = std::min(wanted, largest_buffer - buffer_.size());
  if (room == 0) return on_failure(http::error::buffer_overflow);
  socket_.async_read_some(buffer_.prepare(room),
                          [self = shared_from_this()](const error_code& error, std::size_t count) {
                            self->buffer_.commit(count);
                            error ? self->on_failure(error) : self->parse();
                          });
}

void Connection::parse() {
  const bool had_header = parser_->is_header_done();
  if (!feed_parser()) return;
  if (!had_header && parser_->is_header_done()) {
    if (!admit()) return;
    // Beast takes any other coding to mean no body, and would read the body as the next request.
    if (parser_->has_coding && !parser_->chunked())
      return on_failure(http::error::bad_transfer_encoding);
    // A small body has usually come with its header.
    parser_->eager(true);
    if (!feed_parser()) return;
    if (!parser_->is_done() && parser_->expects_continue) return ask_for_body();
  }
  if (!parser_->is_done()) return read_more();
  Request request = std::move(parser_->request);
  if (is_head_) request.method = "GET";
  parser_.reset();
  deadline_ = TimePoint::max();  // Every operation behind a route has a time-out of its own.
  owner_->serve(id_, std::move(request));
}

bool Connection::feed_parser() {
  if (parser_->is_done() || buffer_.size() == 0) return true;
  error_code error;
  buffer_.consume(parser_->put(buffer_.data(), error));
  if (!error || error == http::error::need_more) return true;
  on_failure(error);
  return false;
}

// The token is checked before any of the body is kept.
bool Connection::admit() {
  keeps_alive_ = parser_->keep_alive();
  is_head_ = parser_->request.method == "HEAD";
  version_ = parser_->version;
  // The routes that need no token take no body.
  const std::string_view target = parser_->is_done() ? parser_->request.target : std::string_view();
  if (owner_->admits(target, std::move(parser_->authorization).value_or(""))) return true;
  refuse(Response::failed(
      {{Category::api, "unauthorized"}, "send the server's token as `Authorization: Bearer TOKEN`"},
      401));
  return false;
}

void Connection::ask_for_body() {
  constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
  boost::asio::async_write(socket_, boost::asio::buffer(go_on),
                           [self = shared_from_this()](const error_code& error, std::size_t) {
                             error ? self->close() : self->read_more();
                           });
}

void Connection::on_failure(const error_code& error) {
  if (error == boost::asio::error::eof && parser_->got_some())
    return on_failure(http::error::partial_message);
  if (error.category() != make_error_code(http::error::body_limit).category()) return close();
  if (error == http::error::body_limit) {
    return refuse(Response::failed({errors::input_too_large, "a body may have at most 16 MiB"}));
  }
  const bool is_too_long =
      error == http::error::header_limit || error == http::error::buffer_overflow;
  refuse(
      Response::failed({errors::bad_argument, "the request is not whole HTTP: " + error.message()},
                       is_too_long ? 431 : 400));
}

void Connection::refuse(Response response) {
  keeps_alive_ = false;
  parser_.reset();
  answer(std::move(response));
}

void Connection::answer(Response response) {
  keeps_alive_ = keeps_alive_ && !is_draining_;
  write_head(head_, response, version_, keeps_alive_);
  body_ = is_head_ ? std::string() : std::move(response.body);
  // Nearly every answer fits the socket's buffer, and then needs no turn on the strand.
  error_code ignored;
  const std::size_t sent = socket_.write_some(unsent(0), ignored);
  if (sent == head_.size() + body_.size()) return on_written();
  deadline_ = after(real_clock().now(), patience_);
  boost::asio::async_write(socket_, unsent(sent),
                           [self = shared_from_this()](const error_code& error, std::size_t) {
                             error ? self->close() : self->on_written();
                           });
}

std::array<boost::asio::const_buffer, 2> Connection::unsent(std::size_t sent) const {
  return {boost::asio::buffer(head_) + sent,
          boost::asio::buffer(body_) + (sent - std::min(sent, head_.size()))};
}

void Connection::on_written() {
  std::string().swap(body_);
  if (keeps_alive_ && !is_draining_) return read();
  error_code ignored;
  socket_.shutdown(Socket::shutdown_send, ignored);
  deadline_ = real_clock().now() + std::min(patience_, longest_linger);
  linger();
}

// Closing with bytes unread would reset the connection, and the client might lose the answer.
void Connection::linger() {
  buffer_.clear();
  socket_.async_read_some(buffer_.prepare(std::size_t{16} << 10),
                          [self = shared_from_this()](const error_code& error, std::size_t) {
                            error ? self->close() : self->linger();
                          });
}

void Connection::drain() {
  is_draining_ = true;
  error_code ignored;
  if (parser_ && !parser_->got_some() && socket_.available(ignored) == 0) {
    // Not `close`: a read that has already succeeded may still be on its way here.
    socket_.cancel(ignored);
  }
}

void Connection::close() {
  error_code ignored;
  socket_.close(ignored);
  owner_->forget(id_);
}

}  // namespace hostel::service
