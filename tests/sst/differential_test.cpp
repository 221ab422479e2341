#include "support/differential.hpp"

#include <map>

#include "hostel/sst/format.hpp"
#include "support/generator.hpp"
#include "support/support.hpp"

namespace hostel::test {
namespace {

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* given = std::getenv(name);
  return given != nullptr ? std::stoull(given) : otherwise;
}

TEST(Generated, EnginesAndReferenceAgreeAndNothingLeaks) {
  const std::uint64_t first = setting("HOSTEL_FIRST_SEED", 0);
  const std::uint64_t count = setting("HOSTEL_PROGRAMS", 400);
  std::map<std::string, std::uint64_t> ends;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    Outcome outcome;
    const std::string complaint = check_generated(seed, &outcome);
    ASSERT_EQ(complaint, "") << "seed " << seed << "\n" << generate_program(seed, seed % 4 == 0);
    ++ends[outcome.fault.empty() ? "returned" : outcome.fault.substr(0, outcome.fault.find(' '))];
  }
  for (const auto& [end, times] : ends) std::cout << times << " " << end << "\n";
  EXPECT_GT(ends["returned"], count / 2) << "programs that fault early test little";
}

TEST(Generated, ProgramsUseEveryStandardInstruction) {
  std::string all;
  for (std::uint64_t seed = 0; seed < 600; ++seed) all += generate_program(seed, true);
  std::replace(all.begin(), all.end(), '\n', ' ');
  for (const auto& [name, info] : Machine().instructions()) {
    // Locals of these types are written with the plain `load` and `store`.
    if ((name.find("::load_") != std::string::npos || name.find("::store_") != std::string::npos) &&
        info->type > Type::boolean)
      continue;
    EXPECT_NE(all.find(" " + info->mnemonic + " "), std::string::npos) << name;
  }
}

TEST(Generated, FormattingIsIdempotentAndTheFullFormBehavesTheSame) {
  const auto outcome_of = [](const std::string& source) {
    const sst::Module module = must(sst::Module::read(source));
    Outcome outcome = run_fiber(*must(sst::compile(module, {})), module, 0,
                                {.reductions = 100'000, .heap_words = 20'000});
    outcome.lines.clear();
    return describe(outcome);
  };
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const std::string source = generate_program(seed, true);
    for (const sst::Form form : {sst::Form::as_written, sst::Form::full}) {
      const std::string formatted = must(sst::format(source, form));
      ASSERT_EQ(must(sst::format(formatted, form)), formatted) << "seed " << seed;
      ASSERT_EQ(must(sst::format(formatted, sst::Form::as_written)), formatted) << "seed " << seed;
      ASSERT_EQ(outcome_of(formatted), outcome_of(source)) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace hostel::test
