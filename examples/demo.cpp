// A supervised counter, a crash, and three guests that run away.

#include <hostel/hostel.hpp>
#include <iostream>

using namespace std::chrono_literals;

int main() {
  const hostel::Runtime runtime;
  const auto program = hostel::Program::from_file("examples/guests/counter.sst").value();
  runtime.load(program).value();  // Optional: compiles it ahead of time.

  const hostel::Spec spec{.policy = {.wall = 50ms, .scope = runtime.scope("acme")}};
  const auto tree =
      hostel::Supervisor::start(runtime, {.strategy = hostel::Strategy::one_for_one},
                                {hostel::child_spec(spec, program, 0, {.id = "counter"})})
          .value();
  const hostel::Actor counter = tree.child("counter");  // Stays valid across restarts.

  std::cout << "add 2 -> " << counter.call(hostel::list("add", 2)).value() << '\n';
  std::cout << "add 40 -> " << counter.call(hostel::list("add", 40)).value() << '\n';

  const auto crash = counter.call("nonsense");
  std::cout << "nonsense -> " << hostel::code_of(crash.error()) << '\n';
  std::cout << "restarted, add 1 -> " << counter.call(hostel::list("add", 1)).value() << '\n';

  const auto runaway = hostel::Program::from_file("examples/guests/runaway.sst").value();
  const auto show = [&](const char* function, const hostel::Policy& policy) {
    const auto run = runtime.run({policy}, runaway, function);
    std::cout << function << " -> " << hostel::code_of(run.error()) << '\n';
  };
  show("spin", {.wall = 10ms, .max_reductions = hostel::unlimited});
  show("spin", {.max_reductions = 1'000'000});
  show("hoard", {.heap_words = 10'000});
}
