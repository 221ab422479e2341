#include <thread>

#include "hostel/sst/format.hpp"
#include "support/support.hpp"

namespace hostel::test {
namespace {

using ::testing::ElementsAre;

struct Note {
  std::string text;
};
struct Greeting {
  std::string text;
};

struct Emit {
  static constexpr std::string_view mnemonic = "emit";
  std::string text;
  std::uint32_t times = 0;
  bool is_loud = false;
  using Operands = hostel::Operands<Positional<"text", &Emit::text>, Named<"times", &Emit::times>,
                                    Named<"loud", &Emit::is_loud>>;
};
struct Split {
  static constexpr std::string_view mnemonic = "split";
};
struct Refuse {
  static constexpr std::string_view mnemonic = "refuse";
};
struct Work {
  static constexpr std::string_view mnemonic = "work";
};
struct Wait {
  static constexpr std::string_view mnemonic = "wait";
};

struct Tool {
  using Instructions = Dialect<"tool", Emit, Split, Refuse, Work, Wait>;

  StepResult<Note> execute(const Emit& emit, const Greeting& greeting) {
    ++uses;
    Effects<Note> notes;
    for (std::uint32_t i = 0; i < emit.times; ++i)
      notes.add({greeting.text + emit.text + (emit.is_loud ? "!" : "")});
    return notes;
  }
  static PushToStack<double, Term, std::int32_t> execute(const Split&,
                                                         PopFromStack<std::vector<int>, float> in) {
    const auto& [numbers, factor] = in;
    return {factor * 2, to_term(numbers), -numbers.at(0)};
  }
  static tl::expected<void, std::string> execute(const Refuse&) {
    return tl::unexpected<std::string>("not today");
  }
  static void execute(const Work&, PopFromStack<std::int64_t> in, Context& context) {
    context.charge(std::get<0>(in));
  }
  StepResult<PushToStack<std::int64_t>> execute(const Wait&, PopFromStack<std::int64_t> in,
                                                Parker<PushToStack<std::int64_t>> parker) {
    helper = std::jthread([done = parker.park(), n = std::get<0>(in)] {
      if (n > 0) done(n + 1);
      if (n > 0) done(0);
    });
    return Execution::parked;
  }

  int uses = 0;
  std::jthread helper;
};

struct Greeter {
  static Greeting supply(Want<Greeting>) { return {"> "}; }
};

struct Recorder {
  void observe(const Note& note) { notes.push_back(note.text); }
  std::vector<std::string> notes;
};

struct Bench {
  Result<> handle(Note note) {
    if (first.notes.size() > 5) return failure(errors::overflow, "too many notes");
    first.notes.push_back("handled " + note.text);
    return {};
  }

  Tool tool;
  Greeter greeter;
  Recorder first;
  using Devices =
      hostel::Devices<Device<"tool", 1, &Bench::tool, Alias<"t">,
                             Route<Emit, HandledBy<&Bench::handle>, SuppliedBy<&Bench::greeter>,
                                   ObservedBy<&Bench::first>>>>;
};

struct Rack {
  Bench left;
  Bench right;
  using Devices =
      hostel::Devices<Device<"left", 1, &Rack::left, Alias<"l">>, Device<"right", 2, &Rack::right>>;
};

class Components : public ::testing::TestWithParam<Engine> {
 protected:
  Result<RunResult> run(const std::string& body) {
    return Program::from_text("sst v1 fn @main() { " + body + " halt }",
                              {.machine = Machine::of<Rack>()})
        .and_then([&](const Program& program) {
          return pool.run({{.wall = 1min, .max_reductions = 1'000}}, program, {}, {},
                          {.machine = rack});
        });
  }

  Log log;
  CodePool pool{{.engine = GetParam()}, log.logger()};
  Rack rack;
};
INSTANTIATE_TEST_SUITE_P(On, Components, both_engines(), engine_name);

TEST_P(Components, RouteNoneOneOrManyEffectsThroughNestedAliasedDevices) {
  const RunResult done = must(run(
      R"(left::tool::tool::emit "a", times: 0, loud: false  l::t::tool::emit "b", loud = true, times = 2
                                     right::tool::tool.emit "c", times: 1, loud: false)"));
  EXPECT_THAT(rack.left.first.notes, ElementsAre("> b!", "handled > b!", "> b!", "handled > b!"));
  EXPECT_EQ(std::pair(rack.left.tool.uses, rack.right.tool.uses), std::pair(2, 1));
  EXPECT_EQ(done.reductions, 4);
  EXPECT_EQ(code(run(R"(l::t::tool::emit "a", times: 9, loud: false)")), "runtime/overflow");
}

TEST_P(Components, GiveTheVerifierTheirStackEffectsAndOperands) {
  EXPECT_THAT(must(run("make [3, 4] const_f32 1.25 l::t::tool::split")).results,
              ElementsAre(2.5, list(3, 4), -3));
  EXPECT_EQ(code(run("make [a] const_f32 1 l::t::tool::split")), "runtime/bad_type");
  EXPECT_EQ(code(run("make [3] const_f64 1 l::t::tool::split")), "verify/wrong_type");
  EXPECT_EQ(code(run(R"(l::t::tool::emit "a", times: 1)")), "parse/unexpected_token");
  EXPECT_EQ(
      run(R"(l::t::tool::emit "a", tims: 1, loud: true)").error().diagnostics.at(0).suggestion,
      "times");
  EXPECT_THAT(sst::instruction_reference(Machine::of<Rack>()),
              ::testing::HasSubstr("`emit <text>, times: <times>, loud: <loud>`"));
}

TEST_P(Components, FaultThrowAndPay) {
  const Result<RunResult> refused = run("l::t::tool::refuse");
  EXPECT_EQ(code(refused), "runtime/component");
  EXPECT_EQ(refused.error().detail, "not today");
  EXPECT_EQ(code(run("make [] const_f32 1 l::t::tool::split")), "runtime/component");
  EXPECT_THAT(log.text(), ::testing::HasSubstr("threw"));
  EXPECT_EQ(must(run("const_i64 500 l::t::tool::work")).reductions, 503);
  EXPECT_EQ(code(run("const_i64 5000 l::t::tool::work")), "reductions/max_reductions");
}

TEST_P(Components, ParkUntilAnotherThreadCompletesThem) {
  EXPECT_THAT(
      must(run("const_f64 1.5 make [kept] const_i64 40 l::t::tool::wait l::t::tool::wait")).results,
      ElementsAre(1.5, list("kept"), 42));
  EXPECT_EQ(code(run("const_i64 0 l::t::tool::wait")), "runtime/component");
}

struct Next {
  static constexpr std::string_view mnemonic = "next";
};
struct Tickets {
  using Instructions = Dialect<"tickets", Next>;
  PushToStack<std::int64_t> execute(const Next&) { return ++last; }
  std::int64_t last = 0;
};
struct Office {
  Tickets tickets;
  using Devices = hostel::Devices<Device<"office", 1, &Office::tickets>>;
};
struct Zero {
  using Instructions = Dialect<"zero", Next>;
  static PushToStack<std::int64_t> execute(const Next&) { return 0; }
};
struct Stateless {
  Zero zero;
  using Devices = hostel::Devices<Device<"zero", 1, &Stateless::zero>>;
};

TEST_P(Components, AreEachActorsOwnAndCostNothingWithoutState) {
  const Runtime runtime({.pool = {.engine = GetParam()}});
  const Program program = program_of(
      "fn @init(a: term) -> term { make [ok, 0] ret 1 }"
      "fn @handle_call(r: term, f: term, s: term) -> term { office::tickets::next store $n make "
      "[reply, $n, 0] ret 1 }",
      {.machine = Machine::of<Office>()});
  const Actor one = must(runtime.start({}, program));
  must(one.call({}));
  EXPECT_EQ(one.call({}), 2);
  EXPECT_EQ(must(runtime.start({}, program)).call({}), 1);
  EXPECT_EQ(code(pool.run({}, program, "init", {0}, {.machine = rack})), "api/bad_argument");
  EXPECT_EQ(Machine::of<Stateless>().make_state(), nullptr);
  EXPECT_THAT(must(pool.run({}, program_of("fn @main() { zero::zero::next halt }",
                                           {.machine = Machine::of<Stateless>()})))
                  .results,
              ElementsAre(0));
}

}  // namespace
}  // namespace hostel::test
