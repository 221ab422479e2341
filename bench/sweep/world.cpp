#include "world.hpp"

#include <fmt/format.h>

#include "hostel/core/json.hpp"

namespace hostel::bench {
namespace {

std::string source_of(std::int64_t functions) {
  std::string text = "sst v1\n";
  for (std::int64_t i = 0; i < functions; ++i)
    text += fmt::format("fn @f{0}() -> i64 {{ const_i64 {0} ret 1 }}\n", i);
  return text + "fn @echo(x: term) -> term { load $x halt } fn @crash() { make crash fail }";
}

}  // namespace

World::World(std::int64_t count, Engine engine)
    : size(count),
      records(bench::records(count)),
      twin(bench::records(count)),
      zeros(bench::zeros(count)),
      json(to_json(records).value()),
      source(source_of(count)),
      runtime(quiet_runtime({}, {.slots = static_cast<std::size_t>(count), .engine = engine})),
      worker(worker_program()),
      functions(Program::from_text(source).value()),
      programs(distinct_programs(2 * count)) {
  std::vector<std::int64_t> numbers;
  for (std::int64_t i = 0; i < size; ++i) {
    numbers.push_back(i * 7'919 % size);
    names.push_back(fmt::format("child{}", i));
    children.push_back(child_spec({}, worker, 0, {.id = names.back()}));
    runtime.scope(names.back());
    runtime.load(programs[next_program++]).value();
  }
  ints = to_term(numbers);
  words = to_term(names);
  text = fmt::format("{}", fmt::join(names, " "));

  const Policy bottomless{.mailbox_messages = unlimited, .mailbox_words = unlimited};
  counter = start({bottomless});
  holder = runtime.start({roomy}, worker, records).value();
  sink = runtime.inbox([](const Term&) {}, {}, bottomless).value();
  tree = Supervisor::start(runtime, {.max_restarts = 1'000'000'000}).value();
  for (const std::string& name : names) {
    tree.start_child(child(name)).value();
    sink.begin_wait(std::chrono::hours(1), pending_for([](Result<Term>&&) {}));
  }
}

}  // namespace hostel::bench
