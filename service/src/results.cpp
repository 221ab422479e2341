#include "hostel/service/results.hpp"

#include <fmt/format.h>

#include "hostel/core/json.hpp"

namespace hostel::service {
namespace {

// What is printed need not be UTF-8, and is shown as near as JSON can.
std::string chunks_to_json(const std::vector<std::string>& chunks) {
  std::vector<std::string> parts;
  parts.reserve(chunks.size());
  for (const std::string& chunk : chunks) {
    const Result<std::string> exact = to_json(Term(chunk));
    parts.push_back(exact ? *exact : to_string(Term(printable(chunk, std::string::npos))));
  }
  return fmt::format("[{}]", fmt::join(parts, ","));
}

}  // namespace

Result<std::string> run_to_json(const RunResult& run) {
  std::vector<std::string> results;
  for (const Value& value : run.results) {
    Result<std::string> text = to_json(value);
    if (!text) return text;
    results.push_back(std::move(*text));
  }
  return fmt::format(R"({{"results":[{}],"stdout":{},"reductions":{},"wall_us":{}}})",
                     fmt::join(results, ","), chunks_to_json(run.printed), run.reductions,
                     run.wall.count());
}

std::string error_to_json(const Error& error) {
  const std::string printed =
      error.printed.empty() ? "" : ",\"stdout\":" + chunks_to_json(error.printed);
  return fmt::format(R"({{"error":{}{}}})", to_string(to_term(error)), printed);
}

}  // namespace hostel::service
