#include <csignal>
#include <thread>

#include "hostel/service/config.hpp"
#include "service/client.hpp"
#include "support/process.hpp"

namespace hostel::test {
namespace {

using ::testing::HasSubstr;

class Command : public ::testing::Test {
 protected:
  Finished hostel(const std::string& rest) const {
    return run_script("cd " + folder.path() + "; hostel " + rest);
  }

  Folder folder;
  std::string echo = folder.write(
      "echo.sst",
      "sst v1\nfn @main(a: u64, b: term) -> (u64, term) { make hi print load $a load $b ret 2 }\n"
      "fn @spin() { make before print label @a br @a }\n");
};

TEST_F(Command, RunPrintsStdoutAndThenEachResult) {
  for (const char* engine : {"native", "interpreter"}) {
    EXPECT_EQ(
        hostel(std::string("run echo.sst 18446744073709551615 '[-1,\"a b\"]' --engine ") + engine),
        (Finished{0, "hi\n18446744073709551615\n[-1,\"a b\"]\n"}));
  }
  const Term object = json(hostel("run --json echo.sst 1 -2.5").output);
  EXPECT_EQ(list(object["results"], object["stdout"], object["reductions"],
                 object["wall_us"].kind() == Kind::integer),
            json(R"([[1, -2.5], ["hi"], 7, true])"));
  EXPECT_THAT(hostel("run echo.sst 1 2 --trace 2>&1").output, HasSubstr("    1  @main:2  print\n"));
}

TEST_F(Command, TheFirstMachineOfTheCorpusPrints42) {
  REQUIRE_SHARED_FILES();
  EXPECT_EQ(run_script("hostel run " + shared_folder() + "/sst-corpus/first_machine.sst"),
            (Finished{0, "42\n"}));
}

TEST_F(Command, TheStatusTellsAFaultFromAWrongCall) {
  EXPECT_EQ(hostel("run echo.sst --entry spin --max-reductions 99 2>/dev/null"),
            (Finished{1, "before\n"}));
  EXPECT_EQ(json(hostel("run echo.sst --entry spin --wall-ms 1 --max-reductions unlimited --json")
                     .output)["error"]["category"],
            "wall");
  for (const char* wrong :
       {"", "run", "walk echo.sst", "run echo.sst 1", "run echo.sst -1 1", "run echo.sst 1 oops",
        "run echo.sst 1 2 --bogus", "run echo.sst 1 2 --heap-words 0", "run absent.sst",
        "check echo.sst --section absent", "serve x --listen nowhere"}) {
    EXPECT_EQ(hostel(std::string(wrong) + " 2>/dev/null"), (Finished{2, ""})) << wrong;
  }
  EXPECT_EQ(json(hostel("run --json").output)["error"]["reason"], "bad_argument");
}

TEST_F(Command, CheckAndFmtTakeManyFiles) {
  folder.write("bad.sst", "sst v1\nfn @f() { rett 0 }\nfn @g() { ret 1 }");
  const Finished checked = hostel("check bad.sst echo.sst 2>&1");
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.output, ::testing::ContainsRegex("bad.sst:2:11: .*bad.sst:3:11: "));
  EXPECT_EQ(hostel("fmt --check echo.sst"), (Finished{1, "echo.sst\n"}));
  EXPECT_EQ(
      hostel(
          "fmt --write --full echo.sst && hostel fmt --check echo.sst && hostel run echo.sst 1 2"),
      (Finished{0, "hi\n1\n2\n"}));
  EXPECT_THAT(read_file(echo), HasSubstr("main_function: 0"));
}

TEST_F(Command, TheShellTalksToASupervisedActorAndReloadsIt) {
  const std::string counter = read_file("tests/guests/counter.sst");
  folder.write("actor.sst", counter);
  folder.write(
      "next.sst",
      counter + "fn @code_change(h: term, s: term, e: term) -> term { make [ok, $e] ret 1 }");
  const Finished session = run_script("cd " + folder.path() + R"(
      coproc hostel shell actor.sst --arg 5 2>/dev/null
      say() { echo "$1" >&"${COPROC[1]}"; read -r line <&"${COPROC[0]}"; echo "$line"; }
      say 'cast 1'; say 'send 1'; say 'call 1'; say state
      cp next.sst actor.sst; say 'reload 100'; say 'call 1')");
  EXPECT_EQ(session, (Finished{0, "ok\nok\n7\n7\nok\n101\n"}));
  const Finished piped = hostel(
      "shell actor.sst --arg 5 2>/dev/null <<< $'call 1\\ncall "
      "null\\r\\n\\nnonsense\\nstate\\nstats'");
  EXPECT_THAT(piped.output,
              ::testing::ContainsRegex(
                  "^6\nerror: runtime/bad_type.*error: api/bad_argument.*\n5\n.*\"restarts\":1"));
}

TEST_F(Command, AConfigurationsMistakeIsNamedWithItsLine) {
  folder.write("p.sst", read_file("tests/guests/counter.sst"));
  const std::string start = "[programs]\np = \"p.sst\"\n[supervisors.root]\n";
  for (const auto& [text, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"\nlisen = \"a\"", ":2:1: unknown key `lisen`"},
           {"listen = 7400", ":1:1: `listen` must be"},
           {"[pool]\nslots = 0", ":2:1: `slots` must be"},
           {"[scopes.a]\n\nmax_pins = 1", ":3:1: unknown key `max_pins`"},
           {"[programs]\np = \"absent.sst\"", ":2:1: cannot read"},
           {"a = = 1", ":1:5: "},
           {start + "strategy = \"one_for_two\"", ":4:1: `strategy` must be one of"},
           {start + "children = [\n{ id = \"a\", program = \"p\", policy = { wal_ms = 1 } }]",
            ":5:39: unknown key `wal_ms`"},
           {start + "children = [{ id = \"a\", program = \"q\" }]", ":4:13: [programs] has no `q`"},
           {start + "children = [{ id = \"a\", program = \"p\", policy = { scope = \"x\" } }]",
            "there is no [scopes.x]"},
           {start + "children = [{ id = \"a\", program = \"p\", arg = 2020-01-01 }]", "is no term"},
           {start + "children = [{ id = \"a\", supervisor = \"root\" }]",
            "cannot be inside itself"}}) {
    const auto config = service::Config::read(folder.write("c.toml", text));
    ASSERT_EQ(code(config), "api/bad_spec") << text;
    EXPECT_THAT(config.error().message, HasSubstr(complaint));
  }
  EXPECT_EQ(
      code(service::Config::read(folder.write("c.toml", "\xEF\xBB\xBF[pool]\r\nslots = 2\r\n"))),
      "ok");
}

TEST_F(Command, SigtermUnderLoadAnswersWhatItAcceptedAndRunsTerminate) {
  folder.write("p.sst", read_file("tests/guests/counter.sst") +
                            "fn @terminate(r: term, s: term) { make [$r, $s] print ret 0 }");
  folder.write("c.toml",
               "[programs]\np = \"p.sst\"\n[supervisors.root]\nchildren = [{ id = \"a\", program = "
               "\"p\", arg = 0, policy = { stdout = \"log\" } }]");
  Script server("HOSTEL_TOKEN=secret exec hostel serve " + folder.path("c.toml") +
                " --listen localhost:0 2>&1");
  const std::string line = server.read_line();
  ASSERT_THAT(line, ::testing::StartsWith("listening on http://127.0.0.1:"));
  std::atomic<int> answered = 0;
  std::vector<std::jthread> clients;
  for (int i = 0; i < 8; ++i) {
    clients.emplace_back([&] {
      Client client(static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1))));
      for (int n = 0; n < 100'000 && client.ask("POST /v1/actors/a/call", "1").status == 200; ++n)
        ++answered;
    });
  }
  wait_until([&] { return answered > 500; });
  server.signal(SIGTERM);
  clients.clear();
  EXPECT_THAT(server.read_all(),
              HasSubstr("printed: [\"shutdown\"," + std::to_string(answered) + "]"));
  EXPECT_EQ(server.wait(), 0);
}

TEST_F(Command, WithoutATokenOneIsMadeAndPrinted) {
  const Script server("unset HOSTEL_TOKEN; exec hostel serve " +
                      folder.write("c.toml", "listen = \"127.0.0.1:0\""));
  const std::string token = server.read_line().substr(7);
  EXPECT_EQ(token.size(), 48);
  EXPECT_EQ(run_script("curl -sf -H 'Authorization: Bearer " + token + "' " +
                       server.read_line().substr(13) + "/v1/supervisors"),
            (Finished{0, "{\"supervisors\":[]}\n"}));
}

}  // namespace
}  // namespace hostel::test
