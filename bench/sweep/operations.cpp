// An operation that changes the world is timed together with the one that undoes it.

#include <benchmark/benchmark.h>

#include <boost/asio/bind_executor.hpp>
#include <boost/asio/io_context.hpp>

#include "cases.hpp"
#include "hostel/core/json.hpp"
#include "hostel/supervisor/asio.hpp"

namespace hostel::bench {
namespace {

struct Operation {
  std::string_view name;
  void (*run)(World&);
  Job job = Job::constant;
};

constexpr Job linear = Job::linear;

template <class T>
void use(const T& value) {
  benchmark::DoNotOptimize(value);
}

// Each async form is its blocking form's work, and this way of waiting for it.
template <class Begin>
void await(Begin begin) {
  static boost::asio::io_context context(1);
  begin(boost::asio::bind_executor(context, [](const auto& result) { use(result.value()); }));
  context.run();
  context.restart();
}

// clang-format off
const Operation operations[] = {
    {"Term from int, float, string", [](World& w) { use(Term(w.size)), use(Term(0.5)), use(Term(w.some_name())); }},
    {"Term from long string", [](World& w) { use(Term(w.json)); }, linear},
    {"Term list", [](World& w) { use(list("add", w.records)); }},
    {"Term map", [](World& w) { use(map({{"id", w.size}, {"items", w.records}})); }},
    {"Term copy", [](World& w) { use(Term(w.records)); }},
    {"Term kind, size, bytes", [](World& w) { use(w.zeros.kind()), use(w.zeros.size()), use(w.text.bytes()); }},
    {"Term as_string", [](World& w) { use(w.text.as_string()); }, linear},
    {"Term find in list", [](World& w) { use(w.records[w.somewhere()]); }},
    {"Term find in map", [](World& w) { use(w.zeros[w.somewhere()]); }},
    {"Term items", [](World& w) { use(w.records.items()); }, linear},
    {"Term entries, map_of", [](World& w) { use(map(w.zeros.entries())); }, linear},
    {"Term ==", [](World& w) { use(w.records == w.twin); }, linear},
    {"Term <=>", [](World& w) { use(w.records < w.twin); }, linear},
    {"Term to_string", [](World& w) { use(to_string(w.records)); }, linear},
    {"Term to_term", [](World& w) { use(to_term(w.names)); }, linear},
    {"Term from_term", [](World& w) { from_term<std::vector<std::string>>(w.words).value(); }, linear},
    {"JSON to_json", [](World& w) { to_json(w.records).value(); }, linear},
    {"JSON from_json", [](World& w) { from_json(w.json).value(); }, linear},
    {"JSON of a large map, both ways", [](World& w) { from_json(to_json(w.zeros).value()).value(); }, linear},

    {"Program from_text", [](World& w) { Program::from_text(w.source).value(); }, linear},
    {"Program from_file", [](World&) { Program::from_file("bench/guests/worker.sst").value(); }},
    {"Program exports", [](World& w) { use(w.functions.exports()); }, linear},

    {"CodePool load, present", [](World& w) { w.runtime.load(w.worker).value(); }},
    {"CodePool load, evicting", [](World& w) { w.runtime.load(w.programs[w.next_program++ % w.programs.size()]).value(); }},
    {"CodePool load, release", [](World& w) { w.runtime.load(w.programs[0]).value(), w.runtime.release(w.programs[0]); }},
    {"CodePool load large, release", [](World& w) { w.runtime.load(w.functions).value(), w.runtime.release(w.functions); }, linear},
    {"CodePool run", [](World& w) { w.runtime.run({}, w.functions, "echo", {1}).value(); }},
    {"CodePool run, large argument", [](World& w) { w.runtime.run({}, w.functions, "echo", {w.records}).value(); }, linear},
    {"CodePool run, fail", [](World& w) { use(w.runtime.run({}, w.functions, "crash").error()); }},
    {"CodePool stats", [](World& w) { use(w.runtime.pool().stats()); }, linear},
    {"CodePool find_scope", [](World& w) { use(w.runtime.pool().find_scope(w.some_name())); }},
    {"CodePool scopes", [](World& w) { use(w.runtime.pool().scopes()); }, linear},
    {"Scope configure", [](World& w) { w.runtime.scope(w.some_name(), {}); }},
    {"Scope stats", [](World& w) { use(w.runtime.pool().default_scope().stats()); }},
    {"Scope make, start, close", [](World& w) {
       const Scope scope = w.runtime.scope("brief");
       w.start({{.scope = scope}});
       must(w.runtime.close(scope));
     }},

    {"Runtime create, destroy", [](World&) { quiet_runtime(); }},
    {"Runtime start, stop", [](World& w) { must(w.start().stop()); }},
    {"Runtime start named, stop", [](World& w) { must(w.runtime.start({}, w.worker, 0, {.name = "brief"}).value().stop()); }},
    {"Runtime start large, stop", [](World& w) { must(w.runtime.start({}, w.worker, w.records).value().stop()); }, linear},
    {"Runtime call_or_start", [](World& w) { w.runtime.call_or_start(w.some_name(), {}, w.worker, 0, list("add", 1)).value(); }},
    {"Runtime whereis", [](World& w) { use(w.runtime.whereis(w.some_name())); }},
    {"Runtime inbox, stop", [](World& w) { must(w.runtime.inbox([](const Term&) {}).value().stop()); }},
    {"Runtime named_actors", [](World& w) { use(w.runtime.named_actors({}, "child5", 20)); }},
    {"Runtime busiest_actors", [](World& w) { use(w.runtime.busiest_actors(20)); }, linear},
    {"Runtime program_stats", [](World& w) { use(w.runtime.program_stats()); }, linear},
    {"Runtime recent_crashes", [](World& w) { use(w.runtime.recent_crashes()); }},
    {"Runtime timer_count", [](World& w) { use(w.runtime.timer_count()); }},
    {"Runtime async_run", [](World& w) { await([&](auto done) { w.runtime.async_run({}, w.functions, "echo", {1}, done); }); }},

    {"Actor call", [](World& w) { w.counter.call(list("add", 1)).value(); }},
    {"Actor call, large", [](World& w) { w.holder.call(list("set", w.records)).value(); }, linear},
    {"Actor async_call", [](World& w) { await([&](auto done) { w.counter.async_call(list("add", 1), done); }); }},
    {"Actor cast", [](World& w) { must(w.counter.cast(list("add", 1))); }},
    {"Actor send", [](World& w) { must(w.sink.send("hello")); }},
    {"Actor send, large", [](World& w) { must(w.sink.send(w.records)); }, linear},
    {"Actor start, kill, wait", [](World& w) { const Actor actor = w.start(); actor.kill(), actor.wait().value(); }},
    {"Actor monitor, cancel", [](World& w) { w.sink.monitor(w.counter).cancel(); }},
    {"Actor upgrade", [](World& w) { must(w.holder.upgrade(w.worker)); }},
    {"Actor state", [](World& w) { w.holder.state().value(); }, linear},
    {"Actor info", [](World& w) { use(w.holder.info()); }},
    {"Actor is_alive, term, from", [](World& w) { use(Actor::from(w.holder.term()).is_alive()); }},

    {"Supervisor start, stop", [](World& w) { must(Supervisor::start(w.runtime, {}, w.children).value().stop()); }, linear},
    {"Supervisor child", [](World& w) { use(w.tree.child(w.some_name())); }},
    {"Supervisor start_child, remove_child", [](World& w) { w.tree.start_child(w.child("brief")).value(), must(w.tree.remove_child("brief")); }},
    {"Supervisor terminate_child, restart_child", [](World& w) {
       const std::string& id = w.some_name();
       must(w.tree.terminate_child(id)), w.tree.restart_child(id).value();
     }},
    {"Supervisor terminate_child, delete_child, start_child", [](World& w) {
       const std::string& id = w.some_name();
       must(w.tree.terminate_child(id)), must(w.tree.delete_child(id)), w.tree.start_child(w.child(id)).value();
     }},
    {"Supervisor restart after a crash", [](World& w) {
       const Actor child = w.tree.child(w.some_name());
       use(child.call("crash").error()), child.call(list("add", 1)).value();
     }},
    {"Supervisor which_children", [](World& w) { w.tree.which_children().value(); }, linear},
    {"Supervisor count_children", [](World& w) { w.tree.count_children().value(); }},
    {"Supervisor peek", [](World& w) { use(w.tree.peek(20)); }},
};
// clang-format on

}  // namespace

std::vector<Case> operation_cases() {
  std::vector<Case> cases;
  for (const Operation& operation : operations) {
    const auto prepare = [&operation](World& world) {
      return [&operation, &world](std::int64_t count) {
        while (count-- > 0) operation.run(world);
        world.counter.state().value();  // So that casts are not only queued.
      };
    };
    cases.push_back({std::string(operation.name), operation.job, Engine::native, prepare});
  }
  return cases;
}

}  // namespace hostel::bench
