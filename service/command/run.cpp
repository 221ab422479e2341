#include <fmt/core.h>

#include <iostream>

#include "hostel/service/results.hpp"
#include "settings.hpp"

namespace hostel::command {
namespace {

void trace(const TracedInstruction& instruction) {
  fmt::print(stderr, "{:>5}  @{}:{}  {}\n", instruction.address, instruction.function,
             instruction.line, instruction.mnemonic);
}

Result<RunResult> run_function(const Arguments& arguments) {
  std::vector<Value> values;
  for (const std::string& text : arguments.values) {
    if (text == "--") continue;
    const Result<Value> value = value_from_json(text);
    if (!value) return not_json(text, value.error());
    values.push_back(*value);
  }
  Result<Spec> spec = spec_of(arguments);
  if (!spec) return Failure(spec.error());
  // Writing a trace is slow, and is not the guest's doing.
  if (arguments.traces && spec->policy.wall == Policy().wall) spec->policy.wall = unlimited;
  const std::string_view entry =
      std::string_view(arguments.entry).substr(arguments.entry.starts_with('@') ? 1 : 0);
  return read_program(arguments).and_then([&](const Program& program) {
    return CodePool(pool_options(arguments))
        .run(*spec, program, entry, values, {.tracer = arguments.traces ? trace : Tracer()});
  });
}

void print_chunks(const std::vector<std::string>& chunks) {
  for (const std::string& chunk : chunks) std::cout << chunk << (chunk.ends_with('\n') ? "" : "\n");
}

}  // namespace

Exit run(const Arguments& arguments) {
  const Result<RunResult> outcome = run_function(arguments);
  if (arguments.is_json) {
    const Result<std::string> text = outcome.and_then(service::run_to_json);
    if (!text) return report(text.error(), true);
    std::cout << *text << '\n';
    return Exit::success;
  }
  print_chunks(outcome ? outcome->printed : outcome.error().printed);
  if (!outcome) return report(outcome.error());
  for (const Value& value : outcome->results) {
    const Result<std::string> text = to_json(value);
    if (!text) return report(text.error());
    std::cout << *text << '\n';
  }
  return Exit::success;
}

}  // namespace hostel::command
