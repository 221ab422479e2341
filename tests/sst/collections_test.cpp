// The engines' own paths through collections of several levels, against the standard containers.

#include <map>
#include <random>
#include <set>

#include "support/support.hpp"

namespace hostel::test {
namespace {

constexpr int step_count = 6'000;

void expect_results(const char* function, const std::vector<Value>& arguments,
                    const std::vector<Term>& expected) {
  std::set<std::int64_t> reductions;
  for (const Engine engine : {Engine::native, Engine::interpreter}) {
    const CodePool pool({.engine = engine});
    const RunResult run =
        must(pool.run({{.wall = unlimited}}, guest("collections"), function, arguments));
    for (std::size_t i = 0; i < expected.size(); ++i)
      EXPECT_TRUE(run.results.at(i).term() == expected[i]) << "result " << i;
    reductions.insert(run.reductions);
  }
  EXPECT_EQ(reductions.size(), 1U);
}

Term any_value(std::uint64_t dice) {
  const std::array<Term, 4> values{dice % 1'000, static_cast<double>(dice % 1'000) / 8,
                                   list(dice % 7), "a long value " + std::to_string(dice % 9)};
  return values[dice / 1'000 % values.size()];
}

// Of each kind, with strings that differ only where a shortcut might not look.
Term any_key(std::uint64_t dice, std::uint64_t different) {
  const auto number = static_cast<std::int64_t>(dice / 8 % different);
  const std::string digits = std::to_string(number);
  const std::array<Term, 8> keys{number,
                                 -number * 100'003,
                                 INT64_MAX - number,
                                 digits,
                                 digits + std::string(number % 8, '\0'),
                                 "the same start" + digits + repeat("-", 30),
                                 repeat("long", 20) + digits,
                                 number % 3 == 0 ? Term() : Term(number % 3 == 1)};
  return keys[dice % keys.size()];
}

TEST(Collections, MapsOfEverySizeAgreeWithTheModel) {
  for (const std::uint64_t different : {1, 4, 40, 600}) {
    std::mt19937_64 random(different);
    std::map<Term, Term> model;
    Term kept;
    std::vector<Term> steps;
    std::vector<Term> seen;
    for (int i = 0; i < step_count; ++i) {
      const Term key = any_key(random(), different);
      const Term value = any_value(random());
      const bool has = model.contains(key);
      const std::array<std::string, 7> all{"put",    "put", "set",   has ? "get" : "put",
                                           "get_or", "has", "remove"};
      const std::string what = random() % 500 == 0 ? "keep" : all[random() % all.size()];
      if (what == "put" || what == "set") model[key] = value;
      if (what == "get" || what == "get_or") seen.push_back(has ? model[key] : value);
      if (what == "has") seen.emplace_back(has);
      if (what == "remove") model.erase(key);
      if (what == "keep") kept = map({model.begin(), model.end()});
      steps.push_back(list(what, key, value));
    }
    expect_results("apply", {map(), to_term(steps)},
                   {map({model.begin(), model.end()}), kept, to_term(seen)});
  }
}

TEST(Collections, ListsAgreeWithTheModelAsTheyGainAndLoseLevels) {
  for (const std::size_t size : {2, 32, 1'024, 32'768}) {
    std::mt19937_64 random(size);
    std::vector<Term> model(size, 0);
    const Term first = to_term(model);
    Term kept;
    std::vector<Term> steps;
    std::vector<Term> seen;
    for (int i = 0; i < step_count; ++i) {
      const std::size_t at = random() % model.size();
      const Term value = any_value(random());
      const bool shrinks = model.size() > 1 && model.size() + random() % 80 > size + 40;
      const std::array<std::string, 6> all{
          "put", "set", "get", "get_or", shrinks ? "pop" : "push", shrinks ? "pop" : "push"};
      const std::string what = random() % 500 == 0 ? "keep" : all[random() % all.size()];
      if (what == "put" || what == "set") model[at] = value;
      if (what == "get" || what == "get_or") seen.push_back(model[at]);
      if (what == "push") model.push_back(value);
      if (what == "pop") {
        seen.push_back(model.back());
        model.pop_back();
      }
      if (what == "keep") kept = to_term(model);
      steps.push_back(list(what, at, value));
    }
    expect_results("apply", {first, to_term(steps)}, {to_term(model), kept, to_term(seen)});
  }
}

TEST(Collections, SortOrdersIntsAndMixedTerms) {
  for (const bool is_mixed : {false, true}) {
    std::mt19937_64 random(is_mixed ? 1 : 2);
    std::vector<Term> items(2'000);
    for (Term& item : items)
      item = is_mixed ? any_key(random(), 300) : static_cast<std::int64_t>(random() % 900) - 450;
    const Term unsorted = to_term(items);
    std::sort(items.begin(), items.end());
    expect_results("sorted", {unsorted}, {to_term(items)});
  }
}

TEST(Collections, StringsAreOrderedByTheirBytes) {
  std::set<std::string> strings{""};
  for (const std::size_t length : {1, 6, 7, 8, 9}) {
    for (const char last : {'\0', 'a', '\xFF'}) strings.insert(repeat("a", length - 1) + last);
  }
  for (const std::string& left : strings) {
    for (const std::string& right : strings) EXPECT_EQ(Term(left) <=> Term(right), left <=> right);
  }
}

}  // namespace
}  // namespace hostel::test
