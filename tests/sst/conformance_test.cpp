// Runs the cases that stand beside the functions in conformance/, on both engines.

#include <fmt/format.h>

#include <filesystem>
#include <regex>
#include <set>
#include <sstream>

#include "support/support.hpp"

namespace hostel::test {
namespace {

constexpr const char* folder = "tests/sst/conformance";

// Splits a JSON list by hand, because a `u64` in it may be too large for a term.
std::vector<Value> values_of(std::string_view text) {
  std::vector<Value> values;
  for (std::size_t from = 1, to = 2; to < text.size(); ++to) {
    if (text[to] != ',' && to + 1 != text.size()) continue;
    if (const auto value = value_from_json(text.substr(from, to - from))) {
      values.push_back(*value);
      from = to + 2;
    }
  }
  return values;
}

std::string as_text(const std::vector<Value>& values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const Value& value : values) parts.push_back(must(to_json(value)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

void check_case(const Program& program, const std::string& function, const std::string& line) {
  static const std::regex form(
      R"(// (\[.*\]) => (\S+/\w+|\[.*?\])(?: at ([\d, ]+))?(?: printing (\[.*\]))?(?: in (\d+))?)");
  std::smatch part;
  ASSERT_TRUE(std::regex_match(line, part, form));
  std::set<std::int64_t> reductions;
  for (const Engine engine : {Engine::native, Engine::interpreter}) {
    const CodePool pool({.engine = engine});
    const Spec spec{{.wall = unlimited,
                     .max_reductions = part[2] == "heap/stack_depth" ? 100'000'000 : 1'000'000,
                     .scope = pool.scope("case")}};
    const Result<RunResult> run = pool.run(spec, program, function, values_of(part[1].str()));
    ASSERT_EQ(pool.stats().used.at(0).engine, engine);
    if (part[2].str().starts_with('[')) {
      ASSERT_EQ(code(run), "ok") << run.error();
      EXPECT_EQ(as_text(run->results), as_text(values_of(part[2].str())));
      EXPECT_EQ(to_term(run->printed), json(part[4].matched ? part[4].str() : "[]"));
    } else {
      ASSERT_EQ(code(run), part[2]);
      std::vector<std::uint32_t> lines;
      for (const TraceFrame& frame : run.error().trace) lines.push_back(frame.line);
      EXPECT_TRUE(!part[3].matched || fmt::format("{}", fmt::join(lines, ", ")) == part[3])
          << run.error();
    }
    EXPECT_EQ(spec.policy.scope.stats().heap_words, 0);
    reductions.insert(spec.policy.scope.stats().reductions);
  }
  if (part[5].matched) reductions.insert(std::stoll(part[5]));
  EXPECT_THAT(reductions, ::testing::SizeIs(1));
}

TEST(Conformance, EveryCaseHoldsOnBothEnginesWithEqualReductions) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const Program program = must(Program::from_file(file.path()));
    std::istringstream lines(read_file(file.path()));
    std::vector<std::string> cases;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("// [")) cases.push_back(line);
      if (!line.starts_with("fn @")) continue;
      for (const std::string& each : std::exchange(cases, {})) {
        SCOPED_TRACE(line + "\n" + each);
        check_case(program, line.substr(4, line.find('(') - 4), each);
        ++count;
      }
    }
  }
  EXPECT_GT(count, 100);
}

// The typed arithmetic is in scalars_test.cpp, and the actor and host devices in tests/actor.
TEST(Conformance, NoInstructionIsLeftOut) {
  std::string text = read_file("tests/guests/probe.sst") + read_file("tests/guests/caller.sst") +
                     read_file("tests/actor/bindings_test.cpp");
  for (const auto& file : std::filesystem::directory_iterator(folder))
    text += read_file(file.path());
  std::replace(text.begin(), text.end(), '\n', ' ');
  for (const auto& [name, info] : Machine().instructions()) {
    if (name.starts_with("cpu::") && info->type != Type::any &&
        info->pops.size() + (name.starts_with("cpu::cpu::neg") ? 1 : 0) == 2)
      continue;
    EXPECT_NE(text.find(" " + info->mnemonic + " "), std::string::npos) << name;
  }
}

}  // namespace
}  // namespace hostel::test
