#include <boost/json/parse.hpp>
#include <cmath>
#include <map>

#include "hostel/core/boost_json.hpp"
#include "support/support.hpp"

namespace hostel::test {
namespace {

TEST(Term, ReadsBackWhatItWasMadeFrom) {
  const Term term = map({{"b", list(1, 2.5, INT64_MIN, "a string past seven bytes")},
                         {7, true},
                         {"b2", nullptr},
                         {7, false}});
  EXPECT_EQ(term.size(), 3);
  EXPECT_EQ(term[7], false) << "the last of equal keys wins";
  EXPECT_EQ(term["b"][2].as_int(), INT64_MIN);
  EXPECT_EQ(term["b"][3].as_string(), "a string past seven bytes");
  EXPECT_EQ(term["b"][-1][0], Term());
  EXPECT_TRUE(term.find("b2"));
  EXPECT_FALSE(term.find("b3"));
  EXPECT_NE(Term(1), Term(1.0));
}

TEST(Term, OfAnyDepthComparesAndIsFreed) { EXPECT_LT(nested(200'000), nested(200'001)); }

TEST(Json, RoundTripsExactly) {
  for (const char* text :
       {"0.1", "5e-324", "1.7976931348623157e+308", "2.2250738585072014e-308", "-0.0", "100.0",
        "-9223372036854775808", R"({"":[],"a\u0001\"":{"é":null}})"}) {
    EXPECT_EQ(to_json(json(text)), text);
  }
  const Term large = list(repeat("é\\", 40'000), 0.30000000000000004, nested(127));
  EXPECT_EQ(json(must(to_json(large)) + repeat(" ", 40'000)), large);
  EXPECT_EQ(json("\xEF\xBB\xBF 1\r\n"), 1);
}

TEST(Json, RefusesWhatItCannotKeep) {
  for (const std::string& text :
       {std::string("[1"), std::string("\"\xFF\""), std::string("18446744073709551616"),
        std::string("NaN"), "1" + repeat(" ", 40'000) + "2"}) {
    EXPECT_EQ(code(from_json(text)), "input/not_json") << text;
  }
  EXPECT_EQ(code(from_json(repeat("[", 129) + repeat("]", 129))), "input/too_deep");
  EXPECT_EQ(code(to_json(nested(129))), "output/too_deep");
  for (const Term& term : {Term("\xFF"), Term(std::nan("")), Term(UINT64_MAX), map({{list(), 1}})})
    EXPECT_EQ(code(to_json(term)), "output/not_json");
}

TEST(Convert, CarriesStandardTypesAndBoostJson) {
  using Table = std::map<std::string, std::tuple<std::optional<int>, std::vector<double>>>;
  const Table table{{"a", {1, {2.5}}}, {"b", {std::nullopt, {}}}};
  EXPECT_EQ(to_term(table), json(R"({"a": [1, [2.5]], "b": [null, []]})"));
  EXPECT_TRUE(from_term<Table>(to_term(table)) == table);
  EXPECT_EQ(code(from_term<Table>(json(R"({"a": [1.5, []]})"))), "api/bad_argument");
  EXPECT_EQ(code(from_term<unsigned>(-1)), "api/bad_argument");

  const boost::json::value value = boost::json::parse(R"({"a": [1, 2.5, "x", null, true]})");
  EXPECT_EQ(to_term(value), json(R"({"a": [1, 2.5, "x", null, true]})"));
  EXPECT_EQ(must(from_term<boost::json::value>(to_term(value))), value);
  EXPECT_EQ(code(from_term<boost::json::value>("\xFF")), "output/not_json");
}

TEST(Printable, KeepsUsersTextOnOneSafeLine) {
  EXPECT_EQ(printable("é\n\x1b[2J\xFF\xC2\x9B"), R"(é\x0a\x1b[2J\xff\xc2\x9b)");
  EXPECT_EQ(printable("abcdef", 3), "abc...");
}

}  // namespace
}  // namespace hostel::test
