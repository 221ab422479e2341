#include "support/differential.hpp"

#include <fmt/format.h>

#include <cmath>

#include "hostel/core/vm/stack_value.hpp"
#include "hostel/sst/fiber.hpp"
#include "support/generator.hpp"
#include "support/stand_ins.hpp"

namespace hostel::test {
namespace {

// No two runs make the same ref.
std::string without_ref_ids(std::string text) {
  constexpr std::string_view mark = "#ref<";
  for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at)) {
    at += mark.size();
    text.erase(at, text.find_first_not_of("0123456789", at) - at);
  }
  return text;
}

}  // namespace

std::string describe(const Outcome& outcome) {
  return fmt::format(
      "results [{}], printed [{}], fault `{}` at [{}], {} reductions, {} words leaked",
      fmt::join(outcome.results, "; "), fmt::join(outcome.printed, "; "), outcome.fault,
      fmt::join(outcome.lines, " "), outcome.reductions, outcome.leaked_words);
}

std::string describe_value(Type type, Word word) {
  if (type == Type::term) {
    Meter free;
    return without_ref_ids(
        to_string(heap::Parcel::copy(word, 100'000, Category::output, free).into_term()));
  }
  const bool is_nan = (type == Type::f32 && std::isnan(from_bits<float>(word))) ||
                      (type == Type::f64 && std::isnan(from_bits<double>(word)));
  return is_nan ? "nan" : std::to_string(word);
}

std::string describe_fault(const Error& error) {
  return code_of(error) + " " + without_ref_ids(to_string(error.detail.value_or(Term())));
}

std::vector<std::string> describe_printed(std::vector<std::string> lines) {
  for (std::string& line : lines) line = without_ref_ids(std::move(line));
  return lines;
}

Outcome run_fiber(const sst::Code& code, const sst::Module& module, std::uint32_t function,
                  const Budget& budget, unsigned suspends_one_in) {
  StandIns stand_ins(budget, suspends_one_in);
  sst::Fiber fiber(code, stand_ins.surroundings(), stand_ins.empty_heap());
  Status status =
      fiber.start(function, std::vector<Word>(module.signature(function).parameters.size()));
  while (status == Status::suspended || status == Status::parked) status = fiber.resume();
  Outcome outcome;
  const Result<> ended =
      status == Status::faulted ? Failure(fiber.take_error("")) : catch_fault([&] {
        for (std::size_t i = 0; i < fiber.result_count(); ++i)
          outcome.results.push_back(describe_value(fiber.result(i).type, fiber.result(i).word));
      });
  if (!ended) {
    outcome.fault = describe_fault(ended.error());
    for (const TraceFrame& frame : ended.error().trace) outcome.lines.push_back(frame.line);
  }
  if (fiber.made) outcome.printed = describe_printed(fiber.made->output);
  outcome.reductions = fiber.account.meter.reductions();
  outcome.leaked_words = fiber.finish().used;
  return outcome;
}

Engines::Engines(sst::Module module)
    : module_(std::move(module)),
      native_(sst::compile(module_, {Engine::native}).value()),
      interpreted_(sst::compile(module_, {Engine::interpreter}).value()) {}

void Engines::expect_same(std::string_view what, const Outcome& left, const Outcome& right) {
  if (left != right || left.leaked_words != 0)
    complaint_ += fmt::format("{}:\n  {}\n  {}\n", what, describe(left), describe(right));
}

Outcome Engines::compare(std::uint32_t function, const Budget& roomy, std::uint64_t seed) {
  const auto on_both = [&](std::string_view what, const Budget& budget, unsigned suspends_one_in) {
    Outcome outcome = run_fiber(*native_, module_, function, budget, suspends_one_in);
    expect_same(what, outcome,
                run_fiber(*interpreted_, module_, function, budget, suspends_one_in));
    return outcome;
  };

  std::mt19937_64 random(seed);
  Outcome outcome = on_both("the engines differ, or leak", roomy, 0);
  Budget changed = roomy;
  changed.quantum = static_cast<std::int64_t>(1 + random() % 40);
  expect_same("suspending changes it", outcome,
              on_both("suspended, the engines differ", changed, 2));
  changed.reductions = static_cast<std::int64_t>(1 + random() % (outcome.reductions + 1));
  on_both("short of reductions, the engines differ", changed, 3);
  changed = roomy;
  changed.heap_words = static_cast<std::int64_t>(1 + random() % (std::uint64_t{8} << random() % 8));
  on_both("short of heap, the engines differ", changed, 0);
  return outcome;
}

std::string check_generated(std::uint64_t seed, Outcome* plain) {
  const std::string source = generate_program(seed, seed % 4 == 0);
  const Result<sst::Module> module = sst::Module::read(source);
  if (!module) return "it was refused: " + to_string(module.error());
  Engines engines(*module);
  Outcome outcome = engines.compare(
      0, {.reductions = 100'000, .heap_words = 20'000, .message_words = 20'000}, seed);
  if (plain != nullptr) *plain = outcome;
  if (outcome.hit_limit()) return engines.complaint();
  outcome.reductions = 0;
  // It copies terms as trees, so it cannot follow a program that shares them deeply.
  const Outcome reference = run_reference(*module);
  if (!reference.hit_limit()) engines.expect_same("the reference differs", outcome, reference);
  return engines.complaint();
}

}  // namespace hostel::test
