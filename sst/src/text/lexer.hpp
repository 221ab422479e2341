#pragma once

#include <optional>

#include "hostel/core/vm/type.hpp"
#include "text/source.hpp"

namespace hostel::sst {

struct Token {
  enum class Kind : std::uint8_t {
    end,
    word,    ///< `add_i64`, `cpu::cpu.load_u64`, `kv.get`
    number,  ///< With its sign.
    string,  ///< With its quotes; the closing one may be missing.
    symbol,  ///< `@name`
    local,   ///< `$name`
    mark,    ///< `->`, `..`, or any other one character.
    comment,
  };

  std::uint32_t end() const { return at + static_cast<std::uint32_t>(text.size()); }
  bool is(std::string_view spelling) const { return text == spelling; }
  /// Without its `@` or `$`.
  std::string_view name() const {
    return text.substr(kind == Kind::symbol || kind == Kind::local ? 1 : 0);
  }

  Kind kind = Kind::end;
  std::uint8_t breaks = 0;  ///< Line breaks since the token before: 0, 1, or 2 for more.
  std::uint32_t at = 0;
  std::string_view text;
};

/// Splits a part of a source file into tokens. It refuses nothing: that is the parsers' job.
class Lexer {
 public:
  Lexer(std::string_view source, Span span) : text_(source.substr(0, span.end)), at_(span.begin) {}

  Token next_or_comment();
  Token next();

 private:
  char peek(std::uint32_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  std::uint8_t skip_space();
  void skip_word();
  void skip_number();
  void skip_string();

  std::string_view text_;
  std::uint32_t at_;
};

/// A lexer with one token of look-ahead, whose reads report what they cannot accept.
class Tokens {
 public:
  Tokens(Source& source, Span span) : source_(source), lexer_(source.text(), span) { take(); }

  Source& source() const { return source_; }
  const Token& peek() const { return next_; }
  Token peek_second() const { return Lexer(lexer_).next(); }
  bool at_end() const { return next_.kind == Token::Kind::end || source_.is_hopeless(); }
  /// Where the last token that was taken ends.
  std::uint32_t taken_end() const { return taken_end_; }

  Token take();
  bool accept(std::string_view spelling);
  bool expect(std::string_view spelling);
  /// Reports that the next token is not what was wanted, and returns false.
  bool unexpected(std::string_view wanted);

  std::optional<Type> take_type();
  std::optional<Word> take_literal(Type type);
  std::optional<std::string> take_string();

 private:
  Source& source_;
  Lexer lexer_;
  Token next_;
  std::uint32_t taken_end_ = 0;
};

}  // namespace hostel::sst
