// Every typed instruction of the cpu device on every pair of edge values, as locals and as
// constants, on both engines, against arithmetic done in wider types.

#include <fmt/format.h>

#include <cmath>

#include "support/support.hpp"

namespace hostel::test {
namespace {

__extension__ using Wide = __int128;

template <class T>
std::vector<T> edges() {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::floating_point<T>) {
    return {0,
            -T(0),
            1,
            T(-2.5),
            T(0.1),
            Limits::max(),
            Limits::denorm_min(),
            Limits::infinity(),
            -Limits::infinity(),
            Limits::quiet_NaN()};
  } else {
    return {0,
            1,
            2,
            3,
            7,
            10,
            31,
            32,
            64,
            641,
            T(-1),
            T(-2),
            T(-7),
            T(1U << 31),
            T(1ULL << 32 | 1),
            Limits::min(),
            Limits::max(),
            Limits::max() / 2 + 1,
            Limits::max() - 1};
  }
}

template <class T>
Result<Value> integer_result(std::string_view stem, Wide a, Wide b) {
  constexpr int width = 8 * sizeof(T);
  const auto places = static_cast<int>(b & (width - 1));
  const Wide bits = static_cast<std::make_unsigned_t<T>>(a);
  const auto rotated = [&](int left) {
    return (bits % (Wide{1} << (width - left)) << left) | bits >> (width - left);
  };
  if (stem == "div" || stem == "rem") {
    if (b == 0) return failure(errors::division_by_zero, "");
    if (a / b > std::numeric_limits<T>::max()) return failure(errors::overflow, "");
    return static_cast<T>(stem == "div" ? a / b : a % b);
  }
  const std::map<std::string_view, Wide> all{{"add", a + b},
                                             {"sub", a - b},
                                             {"mul", a * static_cast<std::int64_t>(b)},
                                             {"neg", -a},
                                             {"shl", bits << places},
                                             {"shr", a >> places},
                                             {"rol", rotated(places)},
                                             {"ror", rotated((width - places) % width)},
                                             {"bitand", a & b},
                                             {"bitor", a | b},
                                             {"bitxor", a ^ b}};
  return static_cast<T>(all.at(stem));
}

template <class T>
Result<Value> expected(std::string_view stem, T a, T b) {
  const std::map<std::string_view, bool> tests{{"eq", a == b}, {"ne", a != b}, {"lt", a < b},
                                               {"gt", a > b},  {"le", a <= b}, {"ge", a >= b}};
  if (tests.contains(stem)) return tests.at(stem);
  if constexpr (std::integral<T>) {
    return integer_result<T>(stem, a, b);
  } else {
    return double{std::map<std::string_view, T>{
        {"add", a + b},
        {"sub", a - b},
        {"mul", a * b},
        {"div", a / b},
        {"rem", std::fmod(a, b)},
        {"neg", -a}}.at(stem)};
  }
}

std::string show(const Result<Value>& value) {
  return value ? must(to_json(*value)) : code_of(value.error());
}

template <class T>
class Scalars : public ::testing::Test {};
using Numbers =
    ::testing::Types<std::int32_t, std::int64_t, std::uint32_t, std::uint64_t, float, double>;
TYPED_TEST_SUITE(Scalars, Numbers, );

TYPED_TEST(Scalars, AgreeWithWideArithmeticOnBothEngines) {
  const std::string_view type = name_of(scalar_type<TypeParam>);
  const std::vector<TypeParam> values = edges<TypeParam>();
  const std::array pools{CodePool({.engine = Engine::native}),
                         CodePool({.engine = Engine::interpreter})};
  int count = 0;
  for (const auto& [name, info] : Machine().instructions()) {
    const std::string stem = info->mnemonic.substr(0, info->mnemonic.find('_'));
    if (!name.starts_with("cpu::") || info->type != scalar_type<TypeParam> ||
        (info->pops.size() == 1 && stem != "neg"))
      continue;
    ++count;
    // A test is also used as a branch, with which it is fused.
    const auto function = [&, found = info](const std::string& called, const std::string& left,
                                            const std::string& right) {
      const std::string work = left + " " + (stem == "neg" ? "" : right) + " " + found->mnemonic;
      const bool is_test = found->pushes[0] == Type::boolean;
      return fmt::format(
          "fn @{0}(a: {1}, b: {1}) -> ({2}, {2}) {{ {3} {3} {4} ret 2 }}\n", called, type,
          name_of(found->pushes[0]), work,
          is_test ? "cond_br @y, @n label @y const_bool true ret 2 label @n const_bool false"
                  : "store $r load $r");
    };
    std::string source = function("locals", "load $a", "load $b");
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::string constant = fmt::format("const_{} {}", type, values[i]);
      source += function(fmt::format("left{}", i), constant, "load $b") +
                function(fmt::format("right{}", i), "load $a", constant);
    }
    const Program program = program_of(source);
    for (std::size_t pair = 0; pair < values.size() * values.size(); ++pair) {
      const std::size_t i = pair / values.size();
      const std::size_t j = pair % values.size();
      const std::string wanted = show(expected(stem, values[i], values[j]));
      for (const std::string& called :
           {std::string("locals"), fmt::format("left{}", i), fmt::format("right{}", j)}) {
        std::vector<std::int64_t> reductions;
        for (const CodePool& pool : pools) {
          const auto run = pool.run({{.wall = unlimited}}, program, called, {values[i], values[j]});
          for (const int which : {0, 1}) {
            ASSERT_EQ(show(run.map([&](const RunResult& done) { return done.results[which]; })),
                      wanted)
                << name << " " << called << " " << values[i] << " " << values[j];
          }
          reductions.push_back(run ? run->reductions : 0);
        }
        ASSERT_EQ(reductions[0], reductions[1]);
      }
    }
  }
  EXPECT_GE(count, 12);
}

}  // namespace
}  // namespace hostel::test
