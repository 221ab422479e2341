// Replays what Erlang/OTP did in each of the public scenarios.

#include <fstream>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

std::string text(const Term& term) { return term.as_string().value_or(""); }

class Scenario {
 public:
  Scenario(const Runtime& runtime, Program traced, const Program& journal)
      : runtime_(runtime),
        traced_(std::move(traced)),
        scope_(runtime.scope("scenario")),
        journal_(must(runtime.start({{.scope = scope_}}, journal, {}, {.name = "journal"}))) {}
  Scenario(const Scenario&) = delete;
  Scenario& operator=(const Scenario&) = delete;
  ~Scenario() {
    std::ignore = root_.stop();
    std::ignore = runtime_.close(scope_);
  }

  void play(const Term& tree, const Term& step) {
    const std::string action = text(step["do"]);
    const std::string child = text(step["child"]);
    if (action == "start") {
      const ChildSpec spec = spec_of(tree);
      root_ = must(Supervisor::start(runtime_, spec.supervisor, spec.children));
    } else if (action == "shutdown") {
      must(root_.stop());
    } else if (action == "fail_next_init") {
      must(journal_.call(list("fail_next_init", child, step["times"])));
    } else if (action == "crash" || action == "stop") {
      const Term request = action == "stop" ? list("stop", step["reason"]) : Term("crash");
      EXPECT_EQ(code(runtime_.whereis(child, scope_).call(request)),
                action == "stop" ? "ok" : "runtime/fail");
    } else {
      const Supervisor supervisor =
          step["supervisor"] == "root" ? root_ : find(root_, text(step["supervisor"]));
      const bool is_ok = action == "terminate_child" ? supervisor.terminate_child(child).has_value()
                         : action == "delete_child"  ? supervisor.delete_child(child).has_value()
                                                     : supervisor.restart_child(child).has_value();
      EXPECT_EQ(is_ok, step["ok"]);
    }
    while (!is_settled(root_) && root_.actor().is_alive()) {
    }
    EXPECT_EQ(journal_.call("take"), step["events"]);
    EXPECT_EQ(root_.actor().is_alive(), step["root_running"]);
    std::vector<Term> running;
    for (const ActorInfo& actor : runtime_.named_actors(scope_, "", 100)) {
      if (actor.name != "journal" && actor.status == ActorStatus::running)
        running.emplace_back(actor.name);
    }
    EXPECT_THAT(running, ::testing::UnorderedElementsAreArray(step["running"].items()));
  }

 private:
  ChildSpec spec_of(const Term& node) const {
    ChildOptions options{.id = text(node["id"])};
    options.restart = node["restart"] == "temporary"   ? Restart::temporary
                      : node["restart"] == "transient" ? Restart::transient
                                                       : Restart::permanent;
    if (node["children"].is_null()) {
      options.name = options.id;
      return child_spec({{.scope = scope_}}, traced_, node["id"], options);
    }
    std::vector<ChildSpec> children;
    for (const Term& child : node["children"].items()) children.push_back(spec_of(child));
    const Strategy strategy = node["strategy"] == "one_for_all"    ? Strategy::one_for_all
                              : node["strategy"] == "rest_for_one" ? Strategy::rest_for_one
                                                                   : Strategy::one_for_one;
    return supervisor_spec({strategy, node["max_restarts"].as_int().value_or(0), 1h}, children,
                           options);
  }

  static Supervisor find(const Supervisor& above, const std::string& id) {
    for (const ChildInfo& child : above.peek().first) {
      if (!child.is_supervisor) continue;
      Supervisor found =
          child.id == id ? Supervisor(child.actor) : find(Supervisor(child.actor), id);
      if (found.actor()) return found;
    }
    return {};
  }

  // From the leaves up, since that is the way that an exit travels.
  static bool is_settled(const Supervisor& supervisor) {
    const auto before = supervisor.peek().first;
    for (const ChildInfo& child : before) {
      if (child.is_supervisor && child.status != ActorStatus::stopped &&
          !is_settled(Supervisor(child.actor)))
        return false;
    }
    const auto after = supervisor.which_children();
    return after && std::none_of(after->begin(), after->end(), [](const ChildInfo& child) {
             return child.status == ActorStatus::restarting;
           });
  }

  const Runtime& runtime_;
  Program traced_;
  Scope scope_;
  Actor journal_;
  Supervisor root_;
};

using OtpTraces = EngineActorTest;
INSTANTIATE_TEST_SUITE_P(On, OtpTraces, both_engines(), engine_name);

TEST_P(OtpTraces, GiveOtpsEventsInOtpsOrder) {
  REQUIRE_SHARED_FILES();
  const Program traced = must(Program::from_file(shared_folder() + "/guests/traced.sst"));
  const Program journal = must(Program::from_file(shared_folder() + "/guests/journal.sst"));
  std::ifstream file(shared_folder() + "/otp-traces.jsonl");
  int count = 0;
  for (std::string line; std::getline(file, line);) {
    SCOPED_TRACE("scenario " + std::to_string(++count));
    const Term recorded = json(line);
    Scenario scenario(runtime, traced, journal);
    for (const Term& step : recorded["steps"].items()) {
      scenario.play(recorded["tree"], step);
      ASSERT_FALSE(HasFailure()) << recorded["tree"] << "\n" << step;
    }
  }
  EXPECT_EQ(count, 200);
}

}  // namespace
}  // namespace hostel::test
