#pragma once

#include <string>
#include <string_view>

#include "text/lexer.hpp"

namespace hostel::sst {

/// Writes lines, and puts the source's comments and blank lines among them. A comment that followed
/// code stays on its line; any other takes the indent of what comes next.
class Layout {
 public:
  /// Starts a line, after the comments that wait, and after a blank line if `is_spaced`.
  void start_line(int indent, bool is_spaced = false) { start_line(indent, indent, is_spaced); }
  void start_line(int indent, int comment_indent, bool is_spaced);
  void append(std::string_view text) { text_ += text; }
  void comment(const Token& token);
  /// Whether the current line has ended in a comment, or comments wait for the next.
  bool needs_new_line() const { return is_line_closed_ || !waiting_.empty(); }
  /// Puts a blank line before the next line and the comments that lead up to it.
  void separate() { is_separated_ = true; }
  std::string finish();

 private:
  void break_line(int indent, bool is_spaced);

  std::string text_;
  std::vector<Token> waiting_;
  bool is_line_closed_ = false;
  bool is_separated_ = false;
};

/// Without the spaces around it.
std::string_view trimmed(std::string_view text);

}  // namespace hostel::sst
