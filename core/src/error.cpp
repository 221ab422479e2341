#include "hostel/core/error.hpp"

#include <fmt/core.h>

#include <array>
#include <ostream>
#include <thread>

#include "hostel/core/convert.hpp"
#include "hostel/core/fault.hpp"
#include "hostel/core/json.hpp"
#include "hostel/core/utf8.hpp"

namespace hostel {
namespace {

constexpr std::size_t whole = std::string_view::npos;

std::string describe(const Diagnostic& problem) {
  std::string text = fmt::format("{}:{}:{}: {}/{}: {}", printable(problem.file, whole),
                                 problem.line, problem.column, name_of(problem.code.category),
                                 problem.code.reason, problem.message);
  if (!problem.suggestion.empty()) text += fmt::format("; did you mean `{}`?", problem.suggestion);
  return text + "\n" + problem.excerpt;
}

Term to_term(const Diagnostic& problem) {
  std::vector<Term::Entry> fields{{"category", name_of(problem.code.category)},
                                  {"reason", problem.code.reason},
                                  {"message", problem.message},
                                  {"file", printable(problem.file, whole)},
                                  {"line", problem.line},
                                  {"column", problem.column},
                                  {"excerpt", problem.excerpt}};
  if (!problem.suggestion.empty()) fields.emplace_back("suggestion", problem.suggestion);
  return map(std::move(fields));
}

Term to_term(const TraceFrame& frame) {
  return map(
      {{"function", frame.function}, {"file", printable(frame.file, whole)}, {"line", frame.line}});
}

template <class Part>
Term list_of(const std::vector<Part>& parts) {
  std::vector<Term> items;
  items.reserve(parts.size());
  for (const Part& part : parts) items.push_back(to_term(part));
  return Term::list_of(items);
}

}  // namespace

std::string_view name_of(Category category) {
  constexpr std::array names{"api",   "parse",      "verify", "export",  "code_pool",
                             "wall",  "reductions", "heap",   "runtime", "import",
                             "input", "output",     "busy",   "call"};
  return names.at(static_cast<std::size_t>(category));
}

Error::Error(ErrorCode code, std::string text, std::optional<Term> term)
    : category(code.category),
      reason(code.reason),
      message(std::move(text)),
      detail(std::move(term)) {}

Failure failure(ErrorCode code, std::string message, std::optional<Term> detail) {
  return Failure(Error(code, std::move(message), std::move(detail)));
}

Failure failure(std::string_view reason) {
  return failure({Category::runtime, reason}, printable(reason));
}

Failure conversion_failure(std::string_view wanted, const Term& found) {
  return failure(errors::bad_argument, fmt::format("expected {}, found a term of kind {}", wanted,
                                                   name_of(found.kind())));
}

void raise_fault(ErrorCode code, std::string message) {
  throw Fault{Error(code, std::move(message))};
}

// Both strings are short enough to need no allocation.
Error out_of_memory_error() { return {errors::out_of_memory, "out of memory"}; }

void wait_for_memory() noexcept { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }

std::string code_of(const Error& error) {
  return fmt::format("{}/{}", name_of(error.category), error.reason);
}

std::string to_string(const Error& error) {
  std::string text;
  for (const Diagnostic& problem : error.diagnostics) {
    text += (text.empty() ? "" : "\n") + describe(problem);
  }
  if (!text.empty()) return text;
  text = fmt::format("{}: {}", printable(code_of(error)), error.message);
  if (error.detail) text += "\n  detail: " + printable(to_string(*error.detail), 2'000);
  for (const TraceFrame& frame : error.trace) {
    text +=
        fmt::format("\n  at @{} ({}:{})", frame.function, printable(frame.file, whole), frame.line);
  }
  return text;
}

std::ostream& operator<<(std::ostream& out, const Error& error) { return out << to_string(error); }

Term to_term(const Error& error) {
  std::vector<Term::Entry> fields{{"category", name_of(error.category)},
                                  {"reason", printable(error.reason)},
                                  {"message", printable(error.message, whole)}};
  if (error.detail) {
    const bool fits = to_json(list(*error.detail)).has_value();  // It goes one level deeper.
    fields.emplace_back("detail", fits ? *error.detail : to_string(*error.detail));
  }
  if (!error.trace.empty()) fields.emplace_back("trace", list_of(error.trace));
  if (!error.diagnostics.empty()) {
    fields.emplace_back("line", error.diagnostics.front().line);
    fields.emplace_back("column", error.diagnostics.front().column);
    fields.emplace_back("diagnostics", list_of(error.diagnostics));
  }
  return map(std::move(fields));
}

std::string printable(std::string_view text, std::size_t limit) {
  std::string safe;
  while (!text.empty() && safe.size() < limit) {
    const auto first = static_cast<unsigned char>(text.front());
    const std::size_t width = utf8_width(text);
    const bool is_c1_control = width == 2 && first == 0xC2 && (text[1] & 0xE0) == 0x80;
    if (width == 0 || first < 0x20 || first == 0x7F || is_c1_control) {
      safe += fmt::format("\\x{:02x}", first);
      text.remove_prefix(1);
    } else {
      safe += text.substr(0, width);
      text.remove_prefix(width);
    }
  }
  return text.empty() ? safe : safe + "...";
}

}  // namespace hostel
