#include <fmt/format.h>

#include <regex>

#include "../../examples/calculator.hpp"
#include "hostel/sst/format.hpp"
#include "hostel/sst/problems.hpp"
#include "support/support.hpp"

namespace hostel::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> problems_of(const std::string& source) {
  std::vector<std::string> found;
  const Result<> checked = sst::Module::check_all(source);
  if (checked) return found;
  for (const Diagnostic& each : checked.error().diagnostics) {
    found.push_back(fmt::format("{}:{} {}{}{}", each.line, each.column, each.code.reason,
                                each.suggestion.empty() ? "" : " ", each.suggestion));
  }
  return found;
}

std::string full_example() { return read_file("tests/guests/full_form.sst"); }

Value result_of(const std::string& source, const std::string& section = {}) {
  return must(CodePool().run({}, must(Program::from_text(source, {.section = section}))))
      .results.at(0);
}

TEST(Reader, NamesEachKindOfProblemWithItsPlace) {
  for (const auto& [body, problem] : std::vector<std::pair<std::string, std::string>>{
           {"const_i64 1 ad_i64 ret 1", "3:13 unknown_instruction add_i64"},
           {"add ret 1", "3:1 unknown_instruction add_i64"},
           {"br @dnoe label @done const_i64 1 ret 1", "3:4 unknown_label @done"},
           {"call 0, @mian ret 1", "3:9 unknown_function @main"},
           {"label @a label @a br @a", "3:10 duplicate_label"},
           {"br 7", "3:4 bad_branch"},
           {"const_i64 1 add_i64 ret 1", "3:13 stack_underflow"},
           {"const_u64 1 ret 1", "3:13 wrong_type"},
           {"make 1 neg_i64 ret 1", "3:8 wrong_type"},
           {"make 1 heap_alloc 1 halt", "3:8 wrong_type"},
           {"heap_alloc 0 const_u64 0 get_item store_term 0 halt", "3:35 wrong_type"},
           {"const_fn_ref @main store $f make [$f] halt", "3:35 wrong_type"},
           {"const_i64 1 ret 0", "3:13 wrong_count"},
           {"call 1, @main ret 1", "3:1 wrong_count"},
           {"label @a const_i64 1 br @a", "3:10 stack_mismatch"},
           {"const_i64 1 store $a make 1 store $a halt", "3:29 local_type"},
           {"load_i64 0 load_u64 0 halt", "3:12 local_type"},
           {"const_i64 1", "4:1 falls_off_end"},
           {"load 65536 halt", "3:6 too_many_locals"},
           {"const_string 0 halt", "3:14 bad_index"},
           {"load_fn 0 call_indirect halt", "3:11 missing_signature"},
           {"const_i32 2147483648 halt", "3:11 bad_number"},
           {"const_u64 -1 halt", "3:11 bad_number"},
           {"make 1e999 halt", "3:6 bad_number"},
           {"make -inf halt", "3:6 bad_number"},
           {R"(make "é\q" halt)", "3:8 bad_string"},
           {R"(make "\u{D800}" halt)", "3:7 bad_string"},
           {"make \"\xE9\" halt", "3:7 bad_encoding"},
           {"make “a” halt", "3:6 unexpected_token"},
           {"make [1 2] halt", "3:9 unexpected_token"},
           {"make _ halt", "3:6 bad_pattern"},
           {"make {a: 1, a: 2} halt", "3:13 bad_pattern"},
           {"make 1 match [$a, $a], @x label @x halt", "3:19 bad_pattern"},
           {"make 1 match $a:itn, @x label @x halt", "3:17 bad_pattern int"},
           {"make 1 unbox i32 halt", "3:14 bad_operand"},
           {"const_i64 1 convert i46 halt", "3:21 unknown_type i64"},
           {"# a comment", "3:1 unexpected_token //"},
           {"make " + repeat("[", 129), "3:134 too_deep"},
       }) {
    EXPECT_THAT(problems_of("sst v1\nfn @main() -> i64 {\n" + body + "\n}"),
                ::testing::Contains(problem))
        << body;
  }
}

TEST(Reader, ListsEveryProblemWithACaret) {
  const auto read = Program::from_text(
      "sst v1\nfn @a() {\n\tmak [1]\n  br @x\n}\nfn @b() -> i64 { ret 1 }\n", {.name = "two.sst"});
  EXPECT_EQ(to_string(read.error()),
            "two.sst:3:2: verify/unknown_instruction: unknown instruction `mak`; did you mean "
            "`make`?\n mak [1]\n ^\n"
            "two.sst:4:6: verify/unknown_label: this function has no label `@x`\n  br @x\n     ^\n"
            "two.sst:6:18: verify/stack_underflow: `ret` needs 1 on the stack, which has 0\nfn "
            "@b() -> i64 { ret 1 }\n                 ^");
}

TEST(Reader, AFileAsPeopleSaveItReadsTheSame) {
  for (const auto& [pattern, replacement] :
       std::vector<std::pair<std::string, std::string>>{{"^sst", "\xEF\xBB\xBFsst"},
                                                        {"\n", "\r\n"},
                                                        {"\n", "\r"},
                                                        {"\n", " \t\n\n"},
                                                        {"    ", "\t"},
                                                        {"    ", "\xC2\xA0"},
                                                        {"\n", " // caf\xE9\n"},
                                                        {"^sst", "// a title\n\nsst"},
                                                        {"\n$", ""}}) {
    EXPECT_EQ(result_of(std::regex_replace(full_example(), std::regex(pattern), replacement),
                        "outer/inner"),
              42)
        << replacement;
  }
  EXPECT_THAT(problems_of(std::string("\xFF\xFEs\0s\0t\0", 8)), ElementsAre("1:1 bad_encoding"));
}

TEST(Reader, KeepsSectionsDeclarationsAndTheGlobalBlock) {
  const sst::Module module = must(sst::Module::read(full_example(), {.section = "outer/inner"}));
  EXPECT_THAT(module.declarations(), ElementsAre("owner \"a;b\"", "limits { low: 1; high: 2 }"));
  EXPECT_EQ(module.global(), "  kept as it is\n");
  EXPECT_THAT(module.sections(), ElementsAre("outer", "outer/inner"));
  EXPECT_EQ(code(sst::Module::read(full_example(), {.section = "inner"})), "api/not_found");
  EXPECT_EQ(result_of(full_example()), 1);
}

TEST(Reader, HoldsTheMetadataToTheText) {
  for (const auto& [from, to, problem] :
       std::vector<std::tuple<std::string, std::string, std::string>>{
           {"start_address: 4", "start_address: 5", "metadata_mismatch"},
           {"local_count: 1", "local_count: 0", "metadata_mismatch"},
           {"ty: u64", "ty: i64", "metadata_mismatch"},
           {"address: 8 }", "address: 7 }", "metadata_mismatch"},
           {"{ name: 3, address: 8 }", "", "metadata_mismatch"},
           {"\"double\",", "\"triple\",", "metadata_mismatch"},
           {"main_function: 1", "main_function: 2", "bad_index"},
           {"string 2", "string 9", "bad_index"},
           {"u64 5", "u64 -5", "bad_metadata"},
           {"extra:", "extar:", "bad_metadata extra"},
           {"extra:", "structs:", "unstable_schema"}}) {
    std::string source = full_example();
    source.replace(source.find(from), from.size(), to);
    EXPECT_THAT(problems_of(source), ::testing::Contains(::testing::EndsWith(problem))) << to;
  }
}

TEST(Reader, RefusesWhatIsPastALimit) {
  EXPECT_THAT(problems_of("sst v1" + std::string(sst::max_source_bytes, ' ')),
              ElementsAre("1:1 too_large"));
  EXPECT_EQ(problems_of("sst v1 fn @f() {" + repeat("oops\n", 5'000) + "}").size(), 1'001);
  const std::string wide = "(" + repeat("i64, ", 2'000) + ")";
  EXPECT_THAT(
      problems_of("sst v1 fn @f() {" + repeat("const_i64 1 ", 2'000) +
                  repeat("load_fn 0 call_indirect ", 2'000) + "const_fn_ref @g halt } fn @g(" +
                  [] {
                    std::string all;
                    for (int i = 0; i < 2'000; ++i) all += fmt::format("p{}: i64, ", i);
                    return all;
                  }() +
                  ") -> " + wide + " { halt }"),
      ElementsAre("1:8 too_complex"));
}

TEST(Corpus, EachFileGivesItsResultOnBothEnginesOrIsRefusedForItsReason) {
  REQUIRE_SHARED_FILES();
  const std::vector<std::pair<std::string, ErrorCode>> reasons{
      {"undefined function", problems::unknown_function},
      {"undefined label", problems::unknown_label},
      {"label defined twice", problems::duplicate_label},
      {"function defined twice", problems::duplicate_function},
      {"not named root", problems::bad_section_name},
      {"slash", problems::bad_section_name},
      {"version is not 1", problems::unsupported_version},
      {"v2", problems::unsupported_version},
      {"no version", problems::missing_version},
      {"never closed", problems::unclosed_block},
      {"another", problems::mismatched_marker},
      {"directly inside", problems::loose_text},
      {"schema", problems::unstable_schema},
      {"two sibling", problems::duplicate_section}};
  const std::string corpus = shared_folder() + "/sst-corpus/";
  for (const Term& entry : json(read_file(corpus + "expected.json")).items()) {
    SCOPED_TRACE(entry["file"]);
    const auto program = Program::from_file(corpus + entry["file"].as_string().value_or(""),
                                            {.section = entry["section"].as_string().value_or(""),
                                             .machine = Machine::of<FirstMachine>()});
    if (const auto why = entry["rejected"].as_string()) {
      const auto reason = std::find_if(reasons.begin(), reasons.end(), [&](const auto& each) {
        return why->find(each.first) != std::string::npos;
      });
      ASSERT_NE(reason, reasons.end());
      EXPECT_TRUE(!program && program.error().is(reason->second)) << code(program);
      continue;
    }
    ASSERT_GT(entry["cases"].size(), 0);
    const sst::ReadOptions options{.machine = Machine::of<FirstMachine>()};
    const std::string full = must(sst::format(
        read_file(corpus + entry["file"].as_string().value_or("")), sst::Form::full, options));
    EXPECT_EQ(sst::format(full, sst::Form::full, options), full);
    for (const Term& each : entry["cases"].items()) {
      const std::vector<Term> arguments = each["args"].items();
      for (const Engine engine : {Engine::native, Engine::interpreter}) {
        const RunResult run =
            must(CodePool({.engine = engine})
                     .run({}, must(program), {}, {arguments.begin(), arguments.end()}));
        EXPECT_THAT(run.results, ::testing::ElementsAreArray(each["result"].items()));
      }
    }
  }
}

TEST(Format, LaysOutStatementsAndKeepsComments) {
  EXPECT_EQ(
      sst::format(
          "// top\nsst v1\nfn @f( a:term )->term{// why\nload $a match[ $n :int,^ $a,{k:_}, "
          "..],@x\n\n\n"
          "  // alone\nlabel @x make [1,\n2, // two\n] ret 1\n// last\n} fn @g(){host_thing 1,2\n}",
          sst::Form::as_written),
      "// top\nsst v1\n\nfn @f(a: term) -> term {  // why\n    load $a\n    match [$n:int, ^$a, "
      "{k: _}, ..], @x\n\n"
      "    // alone\n    label @x\n    make [1,\n        2,  // two\n    ]\n    ret 1\n    // "
      "last\n}\n\nfn @g() {\n    host_thing 1, 2\n}\n");
  const std::string once = must(sst::format(full_example(), sst::Form::full));
  EXPECT_EQ(sst::format(once, sst::Form::full), once);
  EXPECT_EQ(result_of(once, "outer/inner"), 42);
  EXPECT_EQ(code(sst::format("sst v1 fn @f() { make [ }", sst::Form::as_written)),
            "parse/unexpected_token");
}

TEST(Reference, ThePageListsTheRealInstructionSet) {
  const std::string page = read_file("docs/instructions.md");
  const std::string tables = sst::instruction_reference(Machine());
  EXPECT_TRUE(page.ends_with(tables)) << "docs/instructions.md must end with:\n" << tables;
  EXPECT_THAT(tables, HasSubstr("| `add_T` | i32 i64 u32 u64 f32 f64 | T T → T: "));
}

}  // namespace
}  // namespace hostel::test
