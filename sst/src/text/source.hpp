#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hostel/core/error.hpp"
#include "hostel/sst/problems.hpp"

namespace hostel::sst {

/// Bytes `[begin, end)` of a source file.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  bool empty() const { return begin == end; }
};

/// Finds the word nearest to a misspelt one, among those that it is offered.
class NearMiss {
 public:
  explicit NearMiss(std::string_view wrong) : wrong_(wrong) {}
  void offer(std::string_view candidate);
  const std::string& best() const { return best_; }

 private:
  std::string_view wrong_;
  std::string best_;
  std::size_t distance_ = 4;
};

/// A source file, and the problems found in it so far.
class Source {
 public:
  /// Leaves out a byte-order mark, and reports a file that is too large or is UTF-16.
  Source(std::string_view text, std::string file);

  std::string_view text() const { return text_; }
  std::string_view text(Span span) const { return text_.substr(span.begin, span.end - span.begin); }
  /// Lines end in LF, CRLF or CR.
  const std::vector<std::uint32_t>& line_starts() const { return line_starts_; }

  void report(ErrorCode code, std::uint32_t at, std::string message, std::string suggestion = {});
  std::size_t problem_count() const { return problems_.size(); }
  /// Looking for a near miss costs a pass over all names, so only the first problems get one.
  bool wants_suggestions() const { return problems_.size() < 20; }
  /// Whether there are so many problems that reading on is of no use.
  bool is_hopeless() const { return problems_.size() > max_problems; }
  void forget_all_but(Category category);

  /// Every problem in the order of the file, as one error. There must be some.
  Failure failure();

 private:
  static constexpr std::size_t max_problems = 1'000;

  struct Problem {
    std::uint32_t at;
    Diagnostic diagnostic;
  };

  std::string excerpt(std::uint32_t line_start, std::uint32_t at) const;

  std::string_view text_;
  std::string file_;
  std::vector<std::uint32_t> line_starts_{0};
  std::vector<Problem> problems_;
};

/// Users' text in a message: in backquotes, cut short and made printable.
std::string quoted(std::string_view text);

}  // namespace hostel::sst
