#include "text/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

#include "hostel/sst/module.hpp"

namespace hostel::sst {
namespace {

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

std::uint32_t count_characters(std::string_view text) {
  return static_cast<std::uint32_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::string shown(std::string_view text) {
  std::string spaced(text);
  std::replace(spaced.begin(), spaced.end(), '\t', ' ');
  return printable(spaced, std::string::npos);
}

}  // namespace

std::string quoted(std::string_view text) { return "`" + printable(text, 60) + "`"; }

// Edit distance, in which case is free and two neighbours may swap.
void NearMiss::offer(std::string_view candidate) {
  constexpr std::size_t longest = 63;
  const std::size_t size = wrong_.size();
  if (std::max(size, candidate.size()) > longest) return;
  if (std::max(size, candidate.size()) - std::min(size, candidate.size()) >= distance_) return;
  const auto same = [&](std::size_t i, std::size_t j) {
    return (candidate[i - 1] | 0x20) == (wrong_[j - 1] | 0x20);
  };
  std::array<std::array<std::size_t, longest + 1>, 3> rows;
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 1; i <= candidate.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= size; ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
    }
  }
  const std::size_t distance = rows[candidate.size() % 3][size];
  if (distance < distance_ && distance <= 1 + size / 4) {
    distance_ = distance;
    best_ = candidate;
  }
}

Source::Source(std::string_view text, std::string file) : file_(std::move(file)) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.size() > max_source_bytes) {
    report(problems::too_large, 0, "a source file may have at most 16 MiB");
    return;
  }
  if (text.substr(0, 4).find('\0') != std::string_view::npos) {
    report(problems::bad_encoding, 0, "this is UTF-16 or is not text; save the file as UTF-8");
    return;
  }
  while (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text_ = text;
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
      line_starts_.push_back(at + 1);
    }
  }
}

void Source::report(ErrorCode code, std::uint32_t at, std::string message, std::string suggestion) {
  if (is_hopeless()) return;
  if (problems_.size() == max_problems) {
    problems_.push_back(
        {static_cast<std::uint32_t>(text_.size()),
         {problems::too_many_problems, "there are more problems; fix these first"}});
  } else {
    problems_.push_back({at, {code, std::move(message), std::move(suggestion)}});
  }
}

void Source::forget_all_but(Category category) {
  std::erase_if(problems_,
                [&](const Problem& each) { return each.diagnostic.code.category != category; });
}

std::string Source::excerpt(std::uint32_t line_start, std::uint32_t at) const {
  constexpr std::uint32_t reach = 100;
  std::uint32_t from = at - std::min(reach, at - line_start);
  while (from < at && !starts_character(text_[from])) ++from;
  std::string_view rest = text_.substr(at, reach);
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  const std::string before = shown(text({from, at}));
  return before + shown(rest) + "\n" + std::string(count_characters(before), ' ') + "^";
}

Failure Source::failure() {
  std::stable_sort(problems_.begin(), problems_.end(),
                   [](const Problem& left, const Problem& right) { return left.at < right.at; });
  std::vector<Diagnostic> diagnostics;
  std::uint32_t counted = 0;  // Columns are counted on from here, so one huge line is read once.
  std::uint32_t column = 1;
  for (auto& [at, diagnostic] : problems_) {
    const auto next_line = std::upper_bound(line_starts_.begin(), line_starts_.end(), at);
    const std::uint32_t line_start = next_line[-1];
    if (line_start > counted) {
      counted = line_start;
      column = 1;
    }
    column += count_characters(text({std::exchange(counted, at), at}));
    diagnostic.file = file_;
    diagnostic.line = static_cast<std::uint32_t>(next_line - line_starts_.begin());
    diagnostic.column = column;
    diagnostic.excerpt = excerpt(line_start, at);
    diagnostics.push_back(std::move(diagnostic));
  }
  const Diagnostic& first = diagnostics.front();
  Error error(first.code, fmt::format("{}:{}:{}: {}", printable(file_), first.line, first.column,
                                      first.message));
  error.diagnostics = std::move(diagnostics);
  return Failure(std::move(error));
}

}  // namespace hostel::sst
