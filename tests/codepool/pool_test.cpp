#include <map>
#include <set>
#include <thread>

#include "support/property.hpp"
#include "support/support.hpp"

namespace hostel::test {
namespace {

Program numbered(int number, std::optional<std::size_t> window = {}) {
  return program_of("fn @main() -> i64 { const_i64 " + std::to_string(number) + " ret 1 }",
                    {.window = window});
}

TEST(Pool, TakesTheHighestFreeSlotAndThenTheLeastRecentlyUsed) {
  const CodePool pool({.slots = 3});
  EXPECT_EQ(pool.load(numbered(0, 2)), 1);
  EXPECT_EQ(pool.load(numbered(1)), 2);
  EXPECT_EQ(pool.load(numbered(2)), 0);
  must(pool.run({}, numbered(0)));
  EXPECT_EQ(pool.load(numbered(3)), 2);
  EXPECT_EQ(pool.load(numbered(3, 1)), 0) << "code outside a window does not serve it";
  EXPECT_EQ(pool.stats().compiles, 4);
}

TEST(Pool, KeepsItsCodeUnderTheByteCap) {
  const CodePool probe;
  must(probe.load(numbered(0)));
  const std::size_t each = probe.stats().bytes;
  const CodePool pool({.max_bytes = 2 * each});
  const Pin first = must(pool.pin(numbered(1), {}));
  must(pool.load(numbered(2)));
  const Pin third = must(pool.pin(numbered(3), {}));
  EXPECT_EQ(pool.stats().evictions, 1);
  EXPECT_EQ(code(pool.load(numbered(4))), "code_pool/no_free_slot");
  EXPECT_EQ(code(CodePool({.max_bytes = each - 1}).load(numbered(4))), "code_pool/no_free_slot");
}

TEST(Pool, ACompileBlocksNoOtherLoadAndRacingLoadsShareIt) {
  const CodePool pool;
  Channel<int> arrived;
  Channel<int> released;
  std::vector<std::jthread> racers;
  for (int i = 0; i < 3; ++i) {
    racers.emplace_back([&] {
      must(pool.pin(numbered(1), {}, [&] {
        arrived.push(0);
        released.pop();
      }));
    });
    arrived.pop();
  }
  EXPECT_EQ(must(pool.run({}, numbered(2))).results.at(0), 2);
  for (int i = 0; i < 3; ++i) released.push(0);
  racers.clear();
  EXPECT_EQ(pool.stats().compiles, 2);
  EXPECT_EQ(pool.stats().used.size(), 2);
}

TEST(Pool, PinsActAsTheirModel) {
  const std::array programs{numbered(0), numbered(1), numbered(2), numbered(3), numbered(4)};
  check_property(100, [&] {
    const CodePool pool({.slots = 3});
    const std::array scopes{pool.scope("a", {.max_code_pins = 1}),
                            pool.scope("b", {.max_code_pins = 2}), Scope()};
    std::vector<std::tuple<std::size_t, std::size_t, Pin>> held;
    const auto pinned_by = [&](std::optional<std::size_t> owner) {
      std::multiset<std::string> hashes;
      for (const auto& [program, scope, pin] : held) {
        if (owner.value_or(scope) == scope) hashes.insert(programs[program].hash());
      }
      return hashes;
    };
    const auto distinct = [](const std::multiset<std::string>& all) {
      return std::set<std::string>(all.begin(), all.end()).size();
    };
    for (const auto& [operation, number, owner] : any_steps()) {
      const Program& program = programs[number % 5];
      const std::size_t scope = owner % 3;
      const bool has_no_slot =
          distinct(pinned_by({})) == 3 && !pinned_by({}).contains(program.hash());
      if (operation % 5 < 2) {
        const bool is_over = scope < 2 && distinct(pinned_by(scope)) == scope + 1 &&
                             !pinned_by(scope).contains(program.hash());
        Result<Pin> pin = pool.pin(program, scopes[scope]);
        RC_ASSERT(code(pin) == (is_over       ? "code_pool/pin_limit"
                                : has_no_slot ? "code_pool/no_free_slot"
                                              : "ok"));
        if (pin) held.emplace_back(number % 5, scope, std::move(*pin));
      } else if (operation % 5 == 2 && !held.empty()) {
        held.erase(held.begin() + number % std::ssize(held));
      } else if (operation % 5 == 3) {
        pool.release(program);
      } else {
        RC_ASSERT(pool.load(program).has_value() == !has_no_slot);
      }
      std::multiset<std::string> actual;
      for (const PoolStats::Slot& slot : pool.stats().used) {
        for (std::int64_t i = 0; i < slot.pins; ++i) actual.insert(slot.hash);
      }
      RC_ASSERT(actual == pinned_by({}));
      for (std::size_t i = 0; i < 2; ++i)
        RC_ASSERT(std::cmp_equal(scopes[i].stats().code_pins, distinct(pinned_by(i))));
    }
  });
}

TEST(Run, RefusesABadFunctionArgumentOrPolicy) {
  const CodePool pool;
  const Program program = program_of("fn @f(a: u32, b: term) { ret 0 }");
  EXPECT_EQ(code(pool.run({}, program)), "export/missing_function");
  EXPECT_EQ(code(pool.run({}, program, "f", {1})), "api/bad_argument");
  for (const Value& value : {Value(-1), Value(1.0), Value("1"), Value(std::int64_t{1} << 32)}) {
    EXPECT_EQ(code(pool.run({}, program, "f", {value, 0})), "api/bad_argument") << value;
  }
  EXPECT_EQ(code(pool.run({}, program, "f", {1, list(UINT64_MAX)})), "input/not_json");
  EXPECT_EQ(code(pool.run({{.message_words = 3}}, program, "f", {1, list(1, 2)})),
            "input/too_large");
  for (const Policy& policy :
       {Policy{.wall = 0ms}, Policy{.max_reductions = -1}, Policy{.rate = Rate{1, {}}}}) {
    EXPECT_EQ(code(pool.run({policy}, program, "f", {1, 2})), "api/bad_spec");
  }
  EXPECT_EQ(code(Program::from_file("tests")), "api/not_found");
}

TEST(Run, SpendsExactlyItsReductions) {
  EXPECT_EQ(must(CodePool().run({{.max_reductions = 2}}, numbered(1))).reductions, 2);
  EXPECT_EQ(code(CodePool().run({{.max_reductions = 1}}, numbered(1))),
            "reductions/max_reductions");
}

TEST(Policy, KeysAreSpelledOutAndChecked) {
  Policy policy;
  for (
      const auto& [key, value] :
      json(
          R"({"wall_ms": 0.5, "budget": 1e6, "heap_words": "unlimited", "stdout": "log", "rate": {"quota": 5, "period_ms": 6}})")
          .entries()) {
    must(policy.set(key.bytes(), value));
  }
  EXPECT_TRUE(policy == (Policy{.wall = 500us,
                                .max_reductions = 1'000'000,
                                .heap_words = unlimited,
                                .rate = Rate{5, 6ms},
                                .printed = Stdout::log}));
  for (
      const auto& [key, value] :
      json(
          R"({"wall_ms": 0, "ceiling": -1, "heap_words": 1.5, "budget": "5", "wall": 1, "rate": {"quota": 1}})")
          .entries()) {
    EXPECT_EQ(code(policy.set(key.bytes(), value)), "api/bad_spec") << key;
  }
}

}  // namespace
}  // namespace hostel::test
