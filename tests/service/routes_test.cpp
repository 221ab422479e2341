#include "service/served.hpp"

namespace hostel::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Routes = Served;

TEST_F(Routes, StoreRunAndDeletePrograms) {
  const HttpAnswer put = client.ask("PUT /v1/programs/my%20sum?window=2",
                                    "sst v1 fn @main(a: i64) -> i64 { load $a print load $a dup "
                                    "add_i64 ret 1 } fn @spin() { label @a br @a }");
  EXPECT_EQ(list(put["name"], put["exports"], put["hash"].size()),
            list("my sum", list("main", "spin"), 64));
  EXPECT_EQ(client.ask("GET /v1/pool")["programs"][0]["slot"], 1);
  const HttpAnswer run = client.ask("POST /v1/programs/my%20sum/run", R"({"args": [21]})");
  EXPECT_EQ(list(run["results"], run["stdout"], run["reductions"]), json(R"([[42], ["21"], 7])"));
  EXPECT_EQ(client
                .ask("POST /v1/programs/my%20sum/run",
                     R"({"function": "spin", "policy": {"budget": 99}})")
                .brief(),
            "422 reductions/max_reductions");
  EXPECT_EQ(client.ask("POST /v1/programs/my%20sum/run").brief(), "400 api/bad_argument");
  EXPECT_EQ(client.ask("POST /v1/programs/my%20sum/run", R"({"policy": {"wall": 1}})").brief(),
            "400 api/bad_spec");
  EXPECT_EQ(client.ask("PUT /v1/programs/bad", "sst v1\nfn @f() { rt 0 }")["error"]["line"], 2);
  EXPECT_EQ(client.ask("DELETE /v1/programs/my%20sum").brief(), "200");
  EXPECT_EQ(client.ask("POST /v1/programs/my%20sum/run").brief(), "404 api/not_found");
  EXPECT_EQ(client.ask("DELETE /v1/programs/counter").brief(), "200");
  EXPECT_EQ(client.ask("POST /v1/actors/hits/call", "1")["reply"], 1) << "its actors go on";
}

TEST_F(Routes, StartTalkToUpgradeAndStopActors) {
  EXPECT_EQ(client.ask("PUT /v1/actors/a", R"({"program": "counter", "arg": 5})")["status"],
            "running");
  EXPECT_EQ(client.ask("PUT /v1/actors/a", R"({"program": "counter"})").brief(),
            "409 api/already_started");
  EXPECT_EQ(
      client.ask("PUT /v1/actors/b", R"({"program": "counter", "restart": "transient"})").brief(),
      "400 api/bad_spec");
  EXPECT_EQ(client.ask("POST /v1/actors/a/cast", "2").brief(), "202");
  EXPECT_EQ(client.ask("POST /v1/actors/a/send", "100").brief(), "202");
  EXPECT_EQ(client.ask("POST /v1/actors/a/call", "3")["reply"], 10);
  EXPECT_EQ(
      client.ask("POST /v1/actors/a/upgrade", R"({"program": "probe", "extra": 1})")["program"],
      "probe");
  EXPECT_EQ(client.ask("POST /v1/actors/a/call", R"("get")")["reply"], 10);
  EXPECT_EQ(client.ask("POST /v1/actors/fresh/call?start=probe", R"("get")")["reply"], "fresh");
  const HttpAnswer page = client.ask("GET /v1/actors?limit=2&after=a");
  EXPECT_EQ(list(page["actors"][0]["name"], page["next"]), list("fresh", "hits"));
  EXPECT_EQ(client.ask("DELETE /v1/actors/a").brief(), "200");
  EXPECT_EQ(client.ask("GET /v1/actors/a").brief(), "404 api/not_found");
  EXPECT_EQ(client.ask("POST /v1/actors/a/call", "1").brief(), "404 call/noproc");
}

TEST_F(Routes, ACallThatIsNeverAnsweredTimesOut) {
  client.write(Client::head("POST /v1/actors/probe/call?timeout_ms=20", 6) + R"("hold")");
  wait_until([&] { return runtime.timer_count() == 1; });
  clock->advance(20ms);
  runtime.notice_time();
  EXPECT_EQ(client.read().brief(), "504 call/timeout");
}

TEST_F(Routes, ConfigureUseAndCloseScopes) {
  EXPECT_EQ(client.ask("POST /v1/actors/theirs/call?scope=acme", "1")["reply"], 11);
  EXPECT_EQ(client.ask("POST /v1/actors/theirs/call", "1").brief(), "404 call/noproc");
  const std::string in_acme = R"({"program": "probe", "policy": {"scope": "acme"}})";
  EXPECT_EQ(client.ask("PUT /v1/actors/more", in_acme).brief(), "429 code_pool/pin_limit");
  EXPECT_EQ(client.ask("PUT /v1/scopes/acme", R"({"max_code_pins": 0})").brief(),
            "400 api/bad_spec");
  EXPECT_EQ(client.ask("PUT /v1/scopes/acme", R"({"max_code_pins": 2})")["limits"]["max_code_pins"],
            2);
  EXPECT_EQ(client.ask("PUT /v1/actors/more", in_acme).brief(), "200");
  EXPECT_EQ(client.ask("GET /v1/scopes")["scopes"][0]["actors"], 2);
  EXPECT_EQ(client.ask("DELETE /v1/scopes/acme").brief(), "200");
  EXPECT_EQ(client.ask("GET /v1/actors?scope=acme").brief(), "404 api/not_found");
  EXPECT_EQ(client.ask("GET /healthz").brief(), "200");
}

TEST_F(Routes, ManageSupervisedChildren) {
  EXPECT_EQ(
      client
          .ask(
              "PUT /v1/actors/w",
              R"({"program": "counter", "arg": 1, "supervisor": "workers", "restart": "transient"})")
          .brief(),
      "200");
  EXPECT_EQ(client.ask("POST /v1/actors/w/call", "null").brief(), "422 runtime/bad_type");
  EXPECT_EQ(client.ask("POST /v1/actors/w/call", "1")["reply"], 2);
  EXPECT_EQ(client.ask("GET /v1/actors/w")["restarts"], 1);
  EXPECT_EQ(client.ask("DELETE /v1/supervisors/workers/children/w").brief(), "409 api/running");
  EXPECT_EQ(client.ask("POST /v1/supervisors/workers/children/w/terminate").brief(), "200");
  EXPECT_EQ(client.ask("GET /v1/supervisors/workers")["children"][1],
            json(R"({"id": "w", "status": "stopped", "restarts": 1, "type": "worker"})"));
  EXPECT_EQ(client.ask("POST /v1/supervisors/workers/children/w/restart").brief(), "200");
  EXPECT_EQ(client.ask("DELETE /v1/actors/w").brief(), "200");
  EXPECT_EQ(client.ask("POST /v1/supervisors/workers/children/probe/terminate").brief(), "200");
  EXPECT_EQ(client.ask("DELETE /v1/supervisors/workers/children/probe").brief(), "200");
  EXPECT_EQ(client.ask("GET /v1/supervisors")["supervisors"][1]["children"], list());
}

TEST_F(Routes, ARootThatGivesUpIsUnhealthyUntilItIsStartedAgain) {
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(client.ask("POST /v1/actors/hits/call", "null").status, 422);
  wait_until(
      [&] { return client.ask("GET /healthz").status == 503 && runtime.timer_count() == 1; });
  EXPECT_EQ(client.ask("GET /v1/supervisors/root")["status"], "restarting");
  clock->advance(1s);
  runtime.notice_time();
  EXPECT_EQ(client.ask("POST /v1/actors/hits/call", "1")["reply"], 1);
  EXPECT_EQ(client.ask("GET /healthz").status, 200);
}

TEST_F(Routes, MetricsKeepNamesAsText) {
  client.ask(R"(PUT /v1/programs/a%22%7D%5Cb)", read_file("tests/guests/counter.sst"));
  client.ask(R"(POST /v1/actors/x/call?start=a%22%7D%5Cb)", "1");
  client.ask("POST /v1/actors/hits/call", "null");
  client.ask("POST /v1/actors/hits/call", "1");
  const std::string text = client.ask("GET /metrics").body;
  for (const char* line :
       {R"(hostel_calls_total{scope="default",program="counter"} 2)",
        R"(hostel_restarts_total{scope="default",program="counter"} 1)",
        R"(hostel_faults_total{scope="default",program="a\"}\\b",category="runtime"} 1)",
        "hostel_pool_slots_used 3", "hostel_callback_seconds_bucket", "hostel_mailbox_messages",
        "hostel_dropped_casts_total", "hostel_reductions_total"}) {
    EXPECT_THAT(text, HasSubstr(line));
  }
  for (int i = 0; i < 300; ++i) {
    must(runtime.start(
        {}, must(Program::from_file("tests/guests/counter.sst", {.name = std::to_string(i)}))));
  }
  EXPECT_LE(runtime.program_stats().size(), 258);
}

TEST_F(Routes, ThePageShowsMarkupAsText) {
  const std::string markup = "<img src=x onerror=\"document.title='taken'\">";
  const Program program = must(Program::from_text(
      R"(sst v1 fn @init(a: term) -> term { make [ok, 0] ret 1 })", {.name = "<b>bold</b>"}));
  must(runtime.start({}, program, {}, {.name = markup}));
  EXPECT_EQ(code(must(runtime.start({}, program)).call(1)), "export/missing_function");
  const Folder profile;
  const Finished page = run_script(
      std::string(
          "chromium --headless --disable-gpu --disable-quic --no-first-run "
          "--disable-background-networking "
          "--disable-component-update --disable-sync --virtual-time-budget=2500 --dump-dom ") +
      (geteuid() == 0 ? "--no-sandbox " : "") + "--user-data-dir=" + profile.path() + " '" +
      server.url() + "/#token=secret' 2>/dev/null");
  const std::string shown = page.output.substr(0, page.output.find("<script>"));
  for (const char* text :
       {"<title>hostel</title>", ">live<", "<strong>inner</strong>", "&lt;img src=x onerror",
        "<pre>&lt;b&gt;bold&lt;/b&gt; lacks the callback", "<polyline"}) {
    EXPECT_THAT(shown, HasSubstr(text));
  }
  EXPECT_THAT(shown, Not(::testing::ContainsRegex("<img|<b>")));
}

}  // namespace
}  // namespace hostel::test
