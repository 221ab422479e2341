#pragma once

#include <boost/beast/http/basic_parser.hpp>
#include <optional>

#include "http.hpp"

namespace hostel::service {

/// Beast's parser, keeping only those parts of a request that the server uses.
class RequestParser final : public boost::beast::http::basic_parser<true> {
 public:
  Request request;
  unsigned version = 11;
  std::optional<std::string> authorization;
  bool expects_continue = false;
  bool has_coding = false;  ///< Any `Transfer-Encoding`.

 private:
  using Text = boost::beast::string_view;
  using Code = boost::system::error_code;
  using Field = boost::beast::http::field;

  // Beast's limit on a header counts only what it has not parsed yet, and trailers have none.
  static constexpr std::size_t most_field_bytes = std::size_t{8} << 10;

  void on_request_impl(boost::beast::http::verb, Text method, Text target, int number,
                       Code&) override {
    request.method = method;
    request.target = target;
    version = static_cast<unsigned>(number);
  }

  void on_field_impl(Field field, Text name, Text value, Code& error) override {
    field_bytes_ += name.size() + value.size();
    if (field_bytes_ > most_field_bytes) error = boost::beast::http::error::header_limit;
    if (field == Field::transfer_encoding) has_coding = true;
    if (field == Field::authorization && !authorization) authorization = value;
    if (field == Field::expect) expects_continue = boost::beast::iequals(value, "100-continue");
  }

  void on_body_init_impl(const boost::optional<std::uint64_t>& length, Code&) override {
    request.body.reserve(length.value_or(0));
  }

  std::size_t on_body_impl(Text bytes, Code&) override {
    request.body.append(bytes);
    return bytes.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t, Text bytes, Code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_response_impl(int, Text, int, Code&) override {}
  void on_header_impl(Code&) override {}
  void on_chunk_header_impl(std::uint64_t, Text, Code&) override {}
  void on_finish_impl(Code&) override {}

  std::size_t field_bytes_ = 0;
};

}  // namespace hostel::service
