#include "text/framing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "text/lexer.hpp"
#include "text/listing.hpp"

namespace hostel::sst {
namespace {

constexpr std::array<std::string_view, 4> block_names{"global", "section", "header", "text"};

std::string spell(Block block, std::string_view name, bool opens) {
  const std::string_view kind = block_names.at(static_cast<std::size_t>(block));
  const char end = opens ? ':' : '.';
  return block == Block::global ? fmt::format(".global{}", end)
                                : fmt::format(".{}({}){}", kind, printable(name, 60), end);
}

class FramingReader {
 public:
  explicit FramingReader(Source& source) : source_(source) {}

  std::optional<Framing> read() {
    if (source_.problem_count() > 0 || !read_version()) return std::nullopt;
    const auto size = static_cast<std::uint32_t>(source_.text().size());
    if (!Lexer(source_.text(), {framing_.version.end, size}).next().is(".")) {
      framing_.sections.push_back({"root", none, std::nullopt, Span{framing_.version.end, size}});
      return std::move(framing_);
    }
    const std::vector<std::uint32_t>& starts = source_.line_starts();
    for (std::size_t line = 0; line < starts.size(); ++line) {
      if (starts[line] < framing_.version.end) continue;
      const std::uint32_t end = line + 1 < starts.size() ? starts[line + 1] : size;
      if (!read_line({starts[line], end})) return std::nullopt;
    }
    if (!open_.empty()) {
      report_unclosed();
    } else if (framing_.sections.empty()) {
      refuse(problems::unclosed_block, size, "expected `.section(root):`, found the end");
    }
    return source_.problem_count() == 0 ? std::optional(std::move(framing_)) : std::nullopt;
  }

 private:
  bool refuse(ErrorCode code, std::uint32_t at, std::string message, std::string suggestion = {}) {
    source_.report(code, at, std::move(message), std::move(suggestion));
    return false;
  }

  bool read_version() {
    Lexer lexer(source_.text(), {0, static_cast<std::uint32_t>(source_.text().size())});
    const Token first = lexer.next();
    const Token version = lexer.next();
    if (!first.is("sst") || version.kind != Token::Kind::word) {
      return refuse(problems::missing_version, first.at, "a file starts with the line `sst v1`");
    }
    if (!version.is("v1")) {
      return refuse(problems::unsupported_version, version.at,
                    version.is("v2")
                        ? "`sst v2` is unstable, and only `sst v1` is read"
                        : "unknown version " + quoted(version.text) + "; write `sst v1`");
    }
    if (const Token next = lexer.next(); next.is(".") && next.breaks == 0) {
      return refuse(problems::misplaced_marker, next.at, "a marker stands alone on its line");
    }
    framing_.version = {first.at, version.end()};
    return true;
  }

  bool is_inside_block() const { return !open_.empty() && open_.back().block != Block::section; }

  bool read_line(Span line) {
    Lexer lexer(source_.text(), line);
    const Token first = lexer.next();
    if (first.kind == Token::Kind::end) return true;
    const Token word = first.is(".") ? lexer.next() : Token();
    const auto* known = std::find(block_names.begin(), block_names.end(), word.text);
    if (known == block_names.end()) return is_inside_block() || refuse_loose_text(first, word);

    Marker marker{static_cast<Block>(known - block_names.begin()), false, {}, {first.at, 0}, none};
    Token last = lexer.next();
    if (marker.block != Block::global && last.is("(")) {
      const std::uint32_t name_at = last.end();
      while (!last.is(")") && last.kind != Token::Kind::end) last = lexer.next();
      marker.name = source_.text({name_at, last.at});
      last = lexer.next();
    }
    if ((!last.is(":") && !last.is(".")) || lexer.next().kind != Token::Kind::end) {
      return refuse(
          problems::misplaced_marker, first.at,
          fmt::format("a marker stands alone on its line, as `{}` or `{}`",
                      spell(marker.block, "name", true), spell(marker.block, "name", false)));
    }
    marker.opens = last.is(":");
    marker.span.end = last.end();
    if (!(marker.opens ? open(marker) : close(marker))) return false;
    framing_.markers.push_back(marker);
    return true;
  }

  bool refuse_loose_text(const Token& first, const Token& word) {
    NearMiss near(word.text);
    for (const std::string_view name : block_names) near.offer(name);
    return refuse(problems::loose_text, first.at,
                  "text must be inside a `.header`, `.text` or `.global` block", near.best());
  }

  bool report_unclosed() {
    const Marker& marker = open_.back();
    return refuse(problems::unclosed_block, marker.span.begin,
                  fmt::format("this block is never closed; add `{}`",
                              spell(marker.block, marker.name, false)));
  }

  bool open(Marker& marker) {
    if (is_inside_block()) return report_unclosed();
    const bool is_placed = marker.block == Block::global    ? open_global(marker)
                           : marker.block == Block::section ? open_section(marker)
                                                            : open_part(marker);
    open_.push_back(marker);
    return is_placed;
  }

  bool open_global(const Marker& marker) {
    return framing_.markers.empty() || refuse(problems::misplaced_marker, marker.span.begin,
                                              "there is one global block, before the root section");
  }

  bool open_section(Marker& marker) {
    const std::uint32_t at = marker.span.begin;
    const std::uint32_t parent = open_.empty() ? none : open_.back().section;
    const auto is_unfit = [](char c) { return c == '/' || c == '(' || (c >= 0 && c <= ' '); };
    if (marker.name.empty() || marker.name.size() > 255 ||
        std::any_of(marker.name.begin(), marker.name.end(), is_unfit)) {
      return refuse(problems::bad_section_name, at,
                    "a section's name has 1 to 255 bytes, and no slash or space");
    }
    if (parent == none && marker.name != "root") {
      return refuse(problems::bad_section_name, at, "the top section must be named `root`");
    }
    if (!names_.emplace(parent, marker.name).second) {
      return refuse(problems::duplicate_section, at,
                    "there is already a section " + quoted(marker.name) + " here");
    }
    if (open_.size() >= max_depth) {
      return refuse(problems::too_deep, at, "sections may nest at most 128 deep");
    }
    marker.section = static_cast<std::uint32_t>(framing_.sections.size());
    framing_.sections.push_back({marker.name, parent, std::nullopt, std::nullopt});
    return true;
  }

  bool open_part(Marker& marker) {
    const std::uint32_t at = marker.span.begin;
    if (open_.empty()) {
      return refuse(problems::misplaced_marker, at, "this block must be inside a section");
    }
    const std::string_view owner = open_.back().name;
    marker.section = open_.back().section;
    if (marker.name != owner) {
      return refuse(problems::mismatched_marker, at,
                    "a marker carries the name of its section, " + quoted(owner),
                    spell(marker.block, owner, true));
    }
    return !part_of(marker) ||
           refuse(problems::misplaced_marker, at, "a section has at most one header and one text");
  }

  std::optional<Span>& part_of(const Marker& marker) {
    Section& section = framing_.sections[marker.section];
    return marker.block == Block::header ? section.header : section.text;
  }

  bool close(Marker& marker) {
    if (open_.empty()) {
      return refuse(problems::misplaced_marker, marker.span.begin, "this closes no block");
    }
    const Marker opener = open_.back();
    if (opener.block != marker.block) return report_unclosed();
    if (opener.name != marker.name) {
      return refuse(problems::mismatched_marker, marker.span.begin,
                    "this block was opened under the name " + quoted(opener.name),
                    spell(opener.block, opener.name, false));
    }
    open_.pop_back();
    marker.section = opener.section;
    const Span inside{opener.span.end, marker.span.begin};
    if (marker.block == Block::global) framing_.global = inside;
    if (marker.block == Block::header || marker.block == Block::text) part_of(marker) = inside;
    return true;
  }

  Source& source_;
  Framing framing_;
  std::vector<Marker> open_;
  std::set<std::pair<std::uint32_t, std::string_view>> names_;
};

}  // namespace

std::optional<std::uint32_t> Framing::find(std::string_view path) const {
  std::uint32_t found = 0;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find('/'));
    const auto child =
        std::find_if(sections.begin() + found, sections.end(),
                     [&](const auto& each) { return each.parent == found && each.name == name; });
    if (child != sections.end()) {
      found = static_cast<std::uint32_t>(child - sections.begin());
    } else if (name != "root" || rest.size() != path.size()) {
      return std::nullopt;
    }
    rest.remove_prefix(std::min(rest.size(), name.size() + 1));
  }
  return found;
}

std::string Framing::path_of(std::uint32_t section) const {
  const Section& last = sections[section];
  if (section == 0) return {};
  return (last.parent == 0 ? "" : path_of(last.parent) + "/") + std::string(last.name);
}

std::optional<Framing> read_framing(Source& source) { return FramingReader(source).read(); }

}  // namespace hostel::sst
