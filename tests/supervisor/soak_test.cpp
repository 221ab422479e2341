// Many threads do everything at once, and then the runtime is destroyed under them. Every call must
// end, and every message must be accounted for. `HOSTEL_SOAK_SECONDS` makes it longer.

#include <random>
#include <thread>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

struct Books {
  std::atomic<std::int64_t> calls_begun{0};
  std::atomic<std::int64_t> calls_ended{0};
  std::atomic<std::int64_t> calls_that_ran{0};  // By what their callers were told.
  std::atomic<std::int64_t> calls_seen{0};      // By the binding.
  std::atomic<std::int64_t> casts_taken{0};
  std::atomic<std::int64_t> casts_seen{0};
};

void use(const Actor& actor, std::uint64_t dice, Books& books) {
  const auto book = [&books](Result<Term>&& result) {
    if (result || result.error().is(errors::binding_failed)) ++books.calls_that_ran;
    ++books.calls_ended;
  };
  if (dice % 3 == 0) {
    books.casts_taken += actor.cast("cast") ? 1 : 0;
    return;
  }
  ++books.calls_begun;
  const char* request = dice % 50 == 1 ? "crash" : "call";
  dice % 3 == 1 ? book(actor.call(request, unlimited))
                : actor.begin_call(request, unlimited, pending_for(book));
}

void soak_one_runtime(std::uint64_t seed) {
  const std::string source = read_file("tests/guests/caller.sst");
  const std::array programs{must(Program::from_text(source)),
                            must(Program::from_text(source + "\n"))};
  Books books;
  Spec spec;
  spec.bind("host", [&](const std::string& what) {
    ++(what == "cast" ? books.casts_seen : books.calls_seen);
    if (what == "crash") throw std::runtime_error("a crash");
  });
  auto runtime = std::make_unique<Runtime>(RuntimeOptions{
      .workers = 1 + seed % 3, .pool = {.slots = 2}, .logger = Log().logger(), .shutdown = 1min});
  const Supervisor tree =
      must(Supervisor::start(*runtime, {static_cast<Strategy>(seed % 3), 1'000'000},
                             {child_spec(spec, programs[0], 0, {.id = "0"}),
                              child_spec(spec, programs[1], 0, {.id = "1"})}));
  const std::array actors{tree.child("0"), tree.child("1")};
  const auto on_threads = [&](int count, auto step) {
    std::vector<std::jthread> threads;
    while (std::ssize(threads) < count) {
      threads.emplace_back(
          [step, random = std::mt19937_64(seed * 100 + threads.size() + count * 10U)]() mutable {
            for (int i = 0; i < 1'500; ++i) step(random());
          });
    }
    return threads;
  };

  const auto use_children = [&](std::uint64_t dice) { use(actors[dice >> 63], dice, books); };
  auto users = on_threads(3, use_children);
  on_threads(2, [&](std::uint64_t dice) {
    const Program& program = programs[dice >> 63];
    if (dice % 4 == 0) return runtime->release(program);
    if (dice % 4 == 1) return void(runtime->load(program));
    if (dice % 4 == 2) return void(actors[dice >> 62 & 1].upgrade(program, {}, unlimited));
    Spec scoped = spec;
    scoped.policy.scope = runtime->scope("brief");
    if (const Result<Actor> actor = runtime->start(scoped, program)) {
      ++books.calls_begun;
      actor->begin_call("call", unlimited, pending_for([&](Result<Term>&& result) {
                          books.calls_that_ran += result ? 1 : 0;
                          ++books.calls_ended;
                        }));
    }
    if (dice % 16 == 3) must(runtime->close(scoped.policy.scope, unlimited));
  });
  users.clear();
  wait_until([&] {
    std::int64_t dropped = 0;
    for (const ProgramStats& stats : runtime->program_stats()) dropped += stats.dropped_casts;
    return books.casts_taken == books.casts_seen + dropped;
  });
  users = on_threads(3, use_children);
  runtime.reset();
  users.clear();
  EXPECT_EQ(books.calls_ended, books.calls_begun);
  EXPECT_EQ(books.calls_that_ran, books.calls_seen);
}

TEST(Soak, EveryMessageIsAccountedFor) {
  const char* seconds = std::getenv("HOSTEL_SOAK_SECONDS");
  const TimePoint end =
      real_clock().now() + std::chrono::seconds(seconds != nullptr ? std::stoi(seconds) : 0);
  std::uint64_t seed = 0;
  for (; (seed < 6 || real_clock().now() < end) && !HasFailure(); ++seed) {
    soak_one_runtime(seed);
    if (seed % 500 == 5)
      std::cout << resident_bytes() / 1024 << " KiB after " << seed + 1 << " runtimes\n";
  }
  std::cout << resident_bytes() / 1024 << " KiB after all " << seed << "\n";
}

}  // namespace
}  // namespace hostel::test
