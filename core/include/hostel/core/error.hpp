#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

#include "hostel/core/error_codes.hpp"
#include "hostel/core/term.hpp"

namespace hostel {

/// One guest function that was running. A trace lists the innermost first.
struct TraceFrame {
  std::string function;
  std::string file;
  std::uint32_t line = 0;

  bool operator==(const TraceFrame&) const = default;
};

/// One problem in a source file. Lines and columns count from 1, columns in characters.
struct Diagnostic {
  ErrorCode code;
  std::string message;
  std::string suggestion;  ///< A near miss, or empty.
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string excerpt;  ///< The source line, and under it a line with the caret.
};

/// Why something failed. `category` and `reason` are for programs, `message` for people.
struct Error {
  Error(ErrorCode code, std::string text, std::optional<Term> term = {});

  bool is(ErrorCode code) const { return category == code.category && reason == code.reason; }

  Category category;
  std::string reason;
  std::string message;
  std::optional<Term> detail;           ///< What `fail` was given, or why an actor stopped.
  std::vector<TraceFrame> trace;        ///< Where guest code was running.
  std::vector<std::string> printed;     ///< A one-shot run's stdout up to its fault.
  std::vector<Diagnostic> diagnostics;  ///< Every problem of a `parse` or `verify` error.
};

/// The whole error as a compiler would print it: diagnostics, or message, detail and trace.
std::string to_string(const Error& error);

}  // namespace hostel

/// What `Result::value` throws for a failure. Its `what` is the error, so an uncaught one says why.
template <>
class tl::bad_expected_access<hostel::Error> : public std::runtime_error {
 public:
  explicit bad_expected_access(hostel::Error error)
      : std::runtime_error(to_string(error)), error_(std::move(error)) {}
  const hostel::Error& error() const { return error_; }

 private:
  hostel::Error error_;
};

namespace hostel {

template <class T = void>
using Result = tl::expected<T, Error>;

/// As `Result<>()`, which would first clear all the room for an error.
inline Result<> success() {
  Result<> result;
  return result;
}

/// Converts to a failed `Result` of any type.
using Failure = tl::unexpected<Error>;

Failure failure(ErrorCode code, std::string message, std::optional<Term> detail = {});

/// A binding's own failure, which the guest sees as `[error, reason]`.
Failure failure(std::string_view reason);

/// `category/reason`.
std::string code_of(const Error& error);

std::ostream& operator<<(std::ostream& out, const Error& error);

/// `{category, reason, message, ...}`, ready for `to_json`.
Term to_term(const Error& error);

/// Users' text made safe for one line of a log or a terminal: control characters and bytes that
/// are not UTF-8 are escaped, and what is past `limit` bytes is cut.
std::string printable(std::string_view text, std::size_t limit = 200);

}  // namespace hostel
