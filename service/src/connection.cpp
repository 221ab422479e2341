#include "connection.hpp"

#include <boost/asio/write.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>

namespace hostel::service {
namespace {

namespace http = boost::beast::http;
using boost::system::error_code;

constexpr std::uint64_t largest_body = std::uint64_t{16} << 20;
constexpr std::size_t most_field_bytes = std::size_t{8} << 10;
constexpr Duration longest_linger = std::chrono::seconds(2);

}  // namespace

Connection::Parser::Parser() { body_limit(largest_body); }

void Connection::Parser::on_field_impl(http::field field, boost::beast::string_view name,
                                       boost::beast::string_view value, error_code& error) {
  field_bytes_ += name.size() + value.size();
  if (field_bytes_ > most_field_bytes) {
    error = http::error::header_limit;
  } else {
    get().insert(field, name, value);
  }
}

Connection::Connection(Socket socket, std::shared_ptr<Owner> owner, std::uint64_t id,
                       Duration patience)
    : socket_(std::move(socket)), owner_(std::move(owner)), id_(id), patience_(patience) {
  error_code ignored;
  socket_.set_option(boost::asio::ip::tcp::no_delay(true), ignored);
}

void Connection::read() {
  deadline_ = after(real_clock().now(), patience_);
  has_seen_header_ = false;
  is_head_ = false;
  parser_.emplace();
  read_more();
}

void Connection::read_more() {
  // Beast reads only as much as the buffer has room for.
  buffer_.reserve(has_seen_header_ ? largest_buffer : std::size_t{2} << 10);
  http::async_read_some(
      socket_, buffer_, *parser_,
      [self = shared_from_this()](const error_code& error, std::size_t) { self->on_read(error); });
}

void Connection::on_read(const error_code& error) {
  if (error) return on_failure(error);
  if (!has_seen_header_) return on_header();
  if (!parser_->is_done()) return read_more();
  auto message = parser_->release();
  parser_.reset();
  deadline_ = TimePoint::max();  // Every operation behind a route has a time-out of its own.
  owner_->serve(id_, {std::string(is_head_ ? "GET" : message.method_string()),
                      std::string(message.target()), std::move(message.body())});
}

// The token is checked before any of the body is kept.
void Connection::on_header() {
  has_seen_header_ = true;
  const auto& header = parser_->get();
  keeps_alive_ = parser_->keep_alive();
  is_head_ = header.method() == http::verb::head;
  response_.version(header.version());
  if (!owner_->admits(header.target(), header[http::field::authorization])) {
    return refuse(Response::failed({{Category::api, "unauthorized"},
                                    "send the server's token as `Authorization: Bearer TOKEN`"},
                                   401));
  }
  // Beast takes any other coding to mean no body, and would read the body as the next request.
  if (header.count(http::field::transfer_encoding) > 0 && !parser_->chunked())
    return on_failure(http::error::bad_transfer_encoding);
  // A small body has usually come with its header.
  parser_->eager(true);
  error_code error;
  if (!parser_->is_done() && buffer_.size() > 0)
    buffer_.consume(parser_->put(buffer_.data(), error));
  if (error == http::error::need_more) error = {};
  if (error || parser_->is_done() ||
      !boost::beast::iequals(header[http::field::expect], "100-continue")) {
    return on_read(error);
  }
  constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
  boost::asio::async_write(socket_, boost::asio::buffer(go_on),
                           [self = shared_from_this()](const error_code& failed, std::size_t) {
                             self->on_read(failed);
                           });
}

void Connection::on_failure(const error_code& error) {
  const bool is_about_http =
      error.category() == make_error_code(http::error::body_limit).category();
  if (!is_about_http || error == http::error::end_of_stream) return close();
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
  deadline_ = after(real_clock().now(), patience_);
  keeps_alive_ = keeps_alive_ && !is_draining_;
  response_.clear();
  response_.result(response.status);
  response_.keep_alive(keeps_alive_);
  response_.set(http::field::content_type, response.content_type);
  if (response.status == 401) response_.set(http::field::www_authenticate, "Bearer");
  if (response.content_type.starts_with("text/html")) {
    response_.set("Content-Security-Policy",
                  "default-src 'none'; connect-src 'self'; script-src 'unsafe-inline'; "
                  "style-src 'unsafe-inline'; frame-ancestors 'none'");
  }
  response_.content_length(response.body.size());
  response_.body() = is_head_ ? std::string() : std::move(response.body);
  http::async_write(
      socket_, response_, [self = shared_from_this()](const error_code& error, std::size_t) {
        self->response_.body() = std::string();
        if (error) return self->close();
        if (self->keeps_alive_ && !self->is_draining_) return self->read();
        error_code ignored;
        self->socket_.shutdown(Socket::shutdown_send, ignored);
        self->deadline_ = real_clock().now() + std::min(self->patience_, longest_linger);
        self->linger();
      });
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
