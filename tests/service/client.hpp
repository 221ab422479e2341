#pragma once

#include <arpa/inet.h>
#include <unistd.h>

#include "support/support.hpp"

namespace hostel::test {

struct HttpAnswer {
  /// As "404 api/not_found", or just the status.
  std::string brief() const {
    const Term error = from_json(body).value_or(Term())["error"];
    if (error.is_null()) return std::to_string(status);
    return std::to_string(status) + " " + error["category"].as_string().value_or("") + "/" +
           error["reason"].as_string().value_or("");
  }
  Term operator[](const Term& key) const { return json(body)[key]; }

  int status = 0;  ///< 0 if the server closed the connection instead.
  std::string head;
  std::string body;
};

/// A client on a bare loopback socket, so that it can also say what no HTTP library would.
class Client {
 public:
  explicit Client(std::uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    is_connected =
        connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { close(socket_); }

  static std::string head(const std::string& line, std::size_t length,
                          const std::string& token = "secret") {
    return line + " HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer " + token +
           "\r\nContent-Length: " + std::to_string(length) + "\r\n\r\n";
  }
  void write(const std::string& bytes) const {
    send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
  void finish_writing() const { shutdown(socket_, SHUT_WR); }

  HttpAnswer read() {
    while (buffer_.find("\r\n\r\n") == std::string::npos) {
      if (!fill()) return {};
    }
    HttpAnswer answer{std::stoi(buffer_.substr(9)), take(buffer_.find("\r\n\r\n") + 4), {}};
    const std::size_t field = answer.head.find("Content-Length: ");
    const std::size_t length =
        field == std::string::npos ? 0 : std::stoul(answer.head.substr(field + 16));
    while (buffer_.size() < length) {
      if (!fill()) return {};
    }
    answer.body = take(length);
    return answer;
  }

  HttpAnswer ask(const std::string& line, const std::string& body = {}) {
    write(head(line, body.size()) + body);
    return read();
  }

  bool is_connected = false;

 private:
  bool fill() {
    std::array<char, 16'384> piece{};
    const ssize_t size = recv(socket_, piece.data(), piece.size(), 0);
    if (size > 0) buffer_.append(piece.data(), size);
    return size > 0;
  }
  std::string take(std::size_t size) {
    std::string taken = buffer_.substr(0, size);
    buffer_.erase(0, size);
    return taken;
  }

  int socket_;
  std::string buffer_;
};

}  // namespace hostel::test
