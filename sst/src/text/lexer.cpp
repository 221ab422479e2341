#include "text/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hostel/core/utf8.hpp"
#include "text/literals.hpp"

namespace hostel::sst {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_'; }
bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
bool ends_line(char c) { return c == '\n' || c == '\r'; }

}  // namespace

std::uint8_t Lexer::skip_space() {
  int breaks = 0;
  for (;; ++at_) {
    const char c = peek();
    if (c == '\n' || (c == '\r' && peek(1) != '\n')) {
      ++breaks;
    } else if (c == '\xC2' && peek(1) == '\xA0') {
      ++at_;  // A no-break space, as text pasted from a page has.
    } else if (c != ' ' && c != '\t' && c != '\r' && c != '\f') {
      return static_cast<std::uint8_t>(std::min(breaks, 2));
    }
  }
}

void Lexer::skip_word() {
  for (;;) {
    if (is_alphanumeric(peek())) {
      ++at_;
    } else if ((peek() == '.' || peek() == '-') && is_alphanumeric(peek(1))) {
      at_ += 2;
    } else if (peek() == ':' && peek(1) == ':' && is_letter(peek(2))) {
      at_ += 3;
    } else {
      return;
    }
  }
}

// Takes letters too, so that `12px` is one bad number and not a number and a word.
void Lexer::skip_number() {
  for (++at_;; ++at_) {
    const bool is_exponent_sign =
        (peek() == '-' || peek() == '+') && (text_[at_ - 1] | 0x20) == 'e';
    const bool is_point = peek() == '.' && peek(1) != '.';
    if (!is_alphanumeric(peek()) && !is_exponent_sign && !is_point) return;
  }
}

void Lexer::skip_string() {
  for (++at_; at_ < text_.size() && !ends_line(peek());) {
    const char c = text_[at_++];
    if (c == '"') return;
    if (c == '\\' && at_ < text_.size() && !ends_line(peek())) ++at_;
  }
}

Token Lexer::next_or_comment() {
  using enum Token::Kind;
  Token token;
  token.breaks = skip_space();
  token.at = at_;
  const char c = peek();
  if (at_ >= text_.size()) {
    token.kind = end;
  } else if (is_letter(c)) {
    token.kind = word;
    skip_word();
  } else if (is_digit(c) || ((c == '-' || c == '+') && is_alphanumeric(peek(1)))) {
    token.kind = number;
    skip_number();
  } else if ((c == '@' || c == '$') && is_alphanumeric(peek(1))) {
    token.kind = c == '@' ? symbol : local;
    ++at_;
    skip_word();
  } else if (c == '"') {
    token.kind = string;
    skip_string();
  } else if (c == '/' && peek(1) == '/') {
    token.kind = comment;
    while (at_ < text_.size() && !ends_line(peek())) ++at_;
  } else {
    token.kind = mark;
    const bool is_pair = (c == '-' && peek(1) == '>') || (c == '.' && peek(1) == '.');
    at_ += is_pair ? 2 : std::max(1U, static_cast<std::uint32_t>(utf8_width(text_.substr(at_))));
  }
  token.text = text_.substr(token.at, at_ - token.at);
  return token;
}

Token Lexer::next() {
  Token token = next_or_comment();
  while (token.kind == Token::Kind::comment) token = next_or_comment();
  return token;
}

Token Tokens::take() {
  taken_end_ = next_.end();
  return std::exchange(next_, lexer_.next());
}

bool Tokens::accept(std::string_view spelling) {
  if (!next_.is(spelling)) return false;
  take();
  return true;
}

bool Tokens::expect(std::string_view spelling) {
  return accept(spelling) || unexpected(quoted(spelling));
}

bool Tokens::unexpected(std::string_view wanted) {
  const bool is_end = next_.kind == Token::Kind::end;
  // What is missing at the end of a line is shown there, not at whatever starts the next.
  source_.report(
      problems::unexpected_token,
      (is_end || next_.breaks > 0) && taken_end_ > 0 ? taken_end_ : next_.at,
      fmt::format("expected {}, found {}", wanted, is_end ? "the end" : quoted(next_.text)));
  return false;
}

std::optional<Type> Tokens::take_type() {
  if (next_.kind != Token::Kind::word) {
    unexpected("a type");
    return std::nullopt;
  }
  const Token token = take();
  const std::optional<Type> type = type_named(token.text);
  if (!type) {
    NearMiss near(token.text);
    for (int each = 0; each <= static_cast<int>(Type::term); ++each) {
      near.offer(name_of(static_cast<Type>(each)));
    }
    source_.report(problems::unknown_type, token.at, "unknown type " + quoted(token.text),
                   near.best());
  }
  return type;
}

std::optional<Word> Tokens::take_literal(Type type) {
  const std::optional<Word> bits = read_literal(next_.text, type);
  if (bits) {
    take();
  } else if (next_.kind == Token::Kind::number) {
    const Token token = take();
    source_.report(problems::bad_number, token.at,
                   fmt::format("{} is not a value of type {}", quoted(token.text), name_of(type)));
  } else {
    unexpected(fmt::format("a value of type {}", name_of(type)));
  }
  return bits;
}

std::optional<std::string> Tokens::take_string() {
  if (next_.kind == Token::Kind::string) return read_string(take(), source_);
  unexpected("a string in straight double quotes");
  return std::nullopt;
}

}  // namespace hostel::sst
