#include "text/layout.hpp"

namespace hostel::sst {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n\f";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(spaces)));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

void Layout::break_line(int indent, bool is_spaced) {
  const bool is_separated = std::exchange(is_separated_, false);
  if (!text_.empty()) text_ += is_spaced || is_separated ? "\n\n" : "\n";
  text_.append(std::size_t{4} * indent, ' ');
  is_line_closed_ = false;
}

void Layout::start_line(int indent, int comment_indent, bool is_spaced) {
  for (const Token& comment : std::exchange(waiting_, {})) {
    break_line(comment_indent, comment.breaks > 1);
    text_ += trimmed(comment.text);
  }
  break_line(indent, is_spaced);
}

void Layout::comment(const Token& token) {
  if (token.breaks > 0 || text_.empty() || needs_new_line()) return waiting_.push_back(token);
  text_.append("  ").append(trimmed(token.text));
  is_line_closed_ = true;
}

std::string Layout::finish() {
  is_separated_ = false;
  start_line(0);
  return std::move(text_);
}

}  // namespace hostel::sst
