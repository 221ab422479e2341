// The formatter copies the source's tokens and changes only the space between them, so it cannot
// lose a comment or misspell an operand. The listing tells it where statements start.

#include "hostel/sst/format.hpp"

#include <fmt/core.h>

#include "text/layout.hpp"
#include "text/metadata.hpp"
#include "text/section.hpp"
#include "verify/verify.hpp"

namespace hostel::sst {
namespace {

bool opens(const Token& token) { return token.is("(") || token.is("[") || token.is("{"); }
bool closes(const Token& token) { return token.is(")") || token.is("]") || token.is("}"); }

// Lays out the functions of one text block.
class TextFormatter {
 public:
  TextFormatter(const Listing& listing, Form form, int indent, Layout& layout)
      : listing_(listing), form_(form), indent_(indent), layout_(layout) {
    for (const auto& [name, info] : listing.machine.instructions()) full_names_[info] = name;
  }

  void write(Lexer lexer) {
    for (Token token = lexer.next_or_comment(); token.kind != Token::Kind::end;
         token = lexer.next_or_comment()) {
      if (token.kind == Token::Kind::comment) {
        layout_.comment(token);
        continue;
      }
      layout_.append(start_statement(token) ? spell_statement(token) : continue_statement(token));
      previous_ = token;
    }
  }

 private:
  template <class Parts>
  static bool take(const Parts& parts, std::size_t& next, const Token& token) {
    const bool is_here = next < parts.size() && parts[next].at == token.at;
    if (is_here) ++next;
    return is_here;
  }

  bool start_statement(const Token& token) {
    const InstructionInfo* info = nullptr;
    if (take(listing_.functions, next_function_, token)) {
      if (next_function_ > 1) layout_.separate();
      layout_.start_line(indent_, token.breaks > 1);
      start_function(listing_.functions[next_function_ - 1]);
    } else if (token.at == listing_.functions[next_function_ - 1].end_at) {
      layout_.start_line(indent_, indent_ + 1, false);
    } else if (take(listing_.code, next_instruction_, token)) {
      layout_.start_line(indent_ + 1, token.breaks > 1);
      info = listing_.code[next_instruction_ - 1].info;
    } else if (take(listing_.labels, next_label_, token)) {
      layout_.start_line(indent_ + 1, token.breaks > 1);
    } else {
      return false;
    }
    info_ = info;
    is_heading_ = token.is("fn");
    brackets_.clear();
    return true;
  }

  void start_function(const Function& function) {
    numbers_.clear();
    for (std::uint32_t i = 0; i < function.local_count && form_ == Form::full; ++i) {
      const Local& local = listing_.locals[function.first_local + i];
      numbers_.emplace(local.name, local.number);
    }
  }

  std::string spell_statement(const Token& token) {
    if (form_ != Form::full || is_heading_ || token.is("}")) return std::string(token.text);
    return std::string(info_ != nullptr ? full_names_[info_] : "label");
  }

  std::string continue_statement(const Token& token) {
    if (closes(token) && !brackets_.empty()) brackets_.pop_back();
    // The author's own breaks are kept inside brackets, where a long template needs them.
    if (layout_.needs_new_line() || (token.breaks > 0 && (!brackets_.empty() || closes(token)))) {
      const int depth = static_cast<int>(brackets_.size());
      layout_.start_line(indent_ + (is_heading_ ? 0 : 1) +
                         (closes(token) ? depth : std::max(depth, 1)));
    } else if (needs_space(token)) {
      layout_.append(" ");
    }
    if (opens(token)) brackets_ += token.text;
    if (token.is(":")) is_kind_next_ = previous_.kind == Token::Kind::local || previous_.is("_");
    return form_ == Form::full ? spell_in_full(token) : std::string(token.text);
  }

  bool needs_space(const Token& token) const {
    if (closes(token) || token.is(",") || token.is(":") || opens(previous_) || previous_.is("^")) {
      return false;
    }
    if (previous_.is(":")) return !is_kind_next_;
    return !(token.is("(") && previous_.kind == Token::Kind::symbol);
  }

  std::string spell_in_full(const Token& token) const {
    const OperandKind last = info_ == nullptr || info_->operands.empty()
                                 ? OperandKind::text
                                 : info_->operands.back().kind;
    if (last == OperandKind::call_target && token.kind == Token::Kind::word) {
      return fmt::format("@{}", token.text);
    }
    if (token.kind != Token::Kind::local) return std::string(token.text);
    const auto found = numbers_.find(token.name());
    return fmt::format(
        "{}{}", last == OperandKind::local ? "" : "$",
        found == numbers_.end() ? std::string(token.name()) : std::to_string(found->second));
  }

  const Listing& listing_;
  Form form_;
  int indent_;
  Layout& layout_;
  std::map<const InstructionInfo*, std::string_view> full_names_;
  std::map<std::string_view, std::uint32_t> numbers_;
  std::size_t next_function_ = 0;
  std::size_t next_instruction_ = 0;
  std::size_t next_label_ = 0;

  // Of the current statement.
  const InstructionInfo* info_ = nullptr;
  bool is_heading_ = false;
  bool is_kind_next_ = false;
  std::string brackets_;
  Token previous_;
};

class FileFormatter {
 public:
  FileFormatter(const Source& source, const Framing& framing, const std::vector<Listing>& listings,
                Form form, std::string_view file)
      : source_(source), framing_(framing), listings_(listings), form_(form), file_(file) {}

  std::string write() {
    const auto size = static_cast<std::uint32_t>(source_.text().size());
    const Token version = write_comments({0, framing_.version.end});
    layout_.start_line(0, version.breaks > 1);
    layout_.append("sst v1");
    std::uint32_t at = framing_.version.end;
    if (framing_.markers.empty()) write_short_form({at, size});
    for (const Marker& marker : framing_.markers) {
      write_marker(marker, {at, marker.span.begin});
      at = marker.span.end;
    }
    if (!framing_.markers.empty()) write_comments({at, size});
    return layout_.finish();
  }

 private:
  // Returns the first token that is not a comment.
  Token write_comments(Span span) {
    Lexer lexer(source_.text(), span);
    std::optional<Token> first;
    for (;;) {
      const Token token = lexer.next_or_comment();
      if (token.kind == Token::Kind::comment) {
        layout_.comment(token);
      } else if (!first) {
        first = token;
      }
      if (token.kind == Token::Kind::end) return *first;
    }
  }

  void write_line(int indent, std::string_view text) {
    layout_.start_line(indent);
    layout_.append(text);
  }

  void write_short_form(Span text) {
    if (form_ != Form::full) {
      layout_.separate();
      return TextFormatter(listings_[0], form_, 0, layout_).write({source_.text(), text});
    }
    write_line(0, ".section(root):");
    write_header(0, 1);
    write_line(1, ".text(root):");
    TextFormatter(listings_[0], form_, 2, layout_).write({source_.text(), text});
    layout_.start_line(1, 2, false);
    layout_.append(".text(root).");
    write_line(0, ".section(root).");
  }

  bool lacks_metadata(std::uint32_t section) const {
    return form_ == Form::full && !listings_[section].has_metadata &&
           framing_.sections[section].text;
  }

  void write_header(std::uint32_t section, int indent) {
    write_line(indent, fmt::format(".header({}):", framing_.sections[section].name));
    write_metadata_of(section, indent + 1);
    write_line(indent, fmt::format(".header({}).", framing_.sections[section].name));
  }

  void write_metadata_of(std::uint32_t section, int indent) {
    for (const std::string& line : write_metadata(listings_[section], file_))
      write_line(indent, line);
  }

  // `before` is all that lies between the previous marker and this one.
  void write_marker(const Marker& marker, Span before) {
    bool is_spaced = false;
    if (marker.opens || marker.block == Block::section) {
      is_spaced = write_comments(before).breaks > 1;
    } else if (marker.block == Block::text) {
      TextFormatter(listings_[marker.section], form_, depth_, layout_)
          .write({source_.text(), before});
    } else {
      write_lines(before, marker);
    }
    if (marker.opens && marker.block == Block::text && lacks_metadata(marker.section) &&
        !framing_.sections[marker.section].header) {
      write_header(marker.section, depth_);
    }
    const int comment_indent = depth_;
    if (!marker.opens) --depth_;
    layout_.start_line(depth_, comment_indent, is_spaced);
    layout_.append(source_.text(marker.span));
    if (marker.opens) ++depth_;
  }

  // A header's and the global block's text is the host's, so each line stays as it is. A header's
  // lines are indented by their brackets.
  void write_lines(Span block, const Marker& closer) {
    const std::vector<std::uint32_t>& starts = source_.line_starts();
    auto line = std::upper_bound(starts.begin(), starts.end(), block.begin);
    write_comments({block.begin, *line});
    const bool is_header = closer.block == Block::header;
    if (is_header && lacks_metadata(closer.section)) write_metadata_of(closer.section, depth_);
    std::vector<int> indents;  // Of the line on which each open bracket stands.
    for (bool is_spaced = false; starts.end() - line > 1 && line[1] <= block.end; ++line) {
      const std::string_view whole = source_.text({line[0], line[1]});
      if (!is_header) {
        write_line(0, whole.substr(0, whole.find_last_not_of("\r\n") + 1));
        continue;
      }
      if (trimmed(whole).empty()) {
        is_spaced = true;
        continue;
      }
      Lexer lexer(source_.text(), {line[0], line[1]});
      Token token = lexer.next();
      const int indent = indents.empty() ? depth_ : indents.back() + (closes(token) ? 0 : 1);
      layout_.start_line(std::min(indent, max_depth), std::exchange(is_spaced, false));
      layout_.append(trimmed(whole));
      for (; token.kind != Token::Kind::end; token = lexer.next()) {
        if (opens(token)) indents.push_back(indent);
        if (closes(token) && !indents.empty()) indents.pop_back();
      }
    }
  }

  const Source& source_;
  const Framing& framing_;
  const std::vector<Listing>& listings_;
  Form form_;
  std::string_view file_;
  Layout layout_;
  int depth_ = 0;
};

}  // namespace

Result<std::string> format(std::string_view text, Form form, const ReadOptions& options) {
  Source source(text, options.file);
  const std::optional<Framing> framing = read_framing(source);
  if (!framing) return source.failure();
  std::vector<Listing> listings;
  for (const Section& section : framing->sections) {
    Listing& listing = listings.emplace_back(read_section(source, section, options.machine));
    if (form == Form::full) verify(source, listing);
  }
  if (form != Form::full && !source.is_hopeless()) source.forget_all_but(Category::parse);
  if (source.problem_count() > 0) return source.failure();
  return FileFormatter(source, *framing, listings, form, options.file).write();
}

}  // namespace hostel::sst
