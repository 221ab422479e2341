// What happens when the system says no. This program replaces the functions that could.

#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdlib>
#include <thread>

#include "support/fixture.hpp"

namespace {

// Each counts down to the one request that it refuses.
std::atomic<std::int64_t> allocations_left{-1};
std::atomic<std::int64_t> threads_left{-1};
std::atomic<bool> refuses_code{false};

}  // namespace

void* operator new(std::size_t bytes) {
  void* memory = allocations_left-- == 0 ? nullptr : std::malloc(bytes);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

extern "C" int mprotect(void* address, std::size_t size, int protection) noexcept {
  EXPECT_NE(protection & (PROT_WRITE | PROT_EXEC), PROT_WRITE | PROT_EXEC);
  if (refuses_code && (protection & PROT_EXEC) != 0) return -1;
  return reinterpret_cast<decltype(&mprotect)>(dlsym(RTLD_NEXT, "mprotect"))(address, size,
                                                                             protection);
}

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*body)(void*), void* argument) noexcept {
  if (threads_left-- == 0) return EAGAIN;
  return reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"))(
      thread, attributes, body, argument);
}

namespace hostel::test {
namespace {

TEST(Refused, ExecutableMemoryFallsBackToTheInterpreterWithOneLogLine) {
  const Log log;
  const CodePool pool({}, log.logger());
  refuses_code = true;
  for (const int number : {1, 2}) {
    EXPECT_EQ(must(pool.run({}, program_of("fn @main() { const_i64 " + std::to_string(number) +
                                           " halt }")))
                  .results.at(0),
              number);
  }
  refuses_code = false;
  EXPECT_EQ(pool.stats().used.at(0).engine, Engine::interpreter);
  EXPECT_EQ(log.text(), "native code cannot run here, so guests run on the slower interpreter\n");
}

TEST(Refused, AnyThreadOfARuntimeIsAnError) {
  for (std::int64_t allowed = 0;; ++allowed) {
    threads_left = allowed;
    const Result<Runtime> runtime = Runtime::create({.workers = 1});
    if (threads_left.exchange(-1) >= 0) {
      EXPECT_EQ(code(runtime), "ok");
      EXPECT_GT(allowed, 5);
      return;
    }
    EXPECT_EQ(code(runtime), "heap/out_of_memory") << allowed;
  }
}

// Refuses each allocation of `work` in turn, on a new thread, whose cache of blocks is empty.
template <class Work>
void refuse_each_allocation(Work work) {
  for (std::int64_t allowed = 0;; ++allowed) {
    bool has_succeeded = false;
    bool was_refused = false;
    std::jthread([&] {
      allocations_left = allowed;
      has_succeeded = work();
      was_refused = allocations_left.exchange(-1) < 0;
    }).join();
    if (was_refused) continue;
    EXPECT_TRUE(has_succeeded);
    EXPECT_GT(allowed, 20);
    return;
  }
}

TEST(Refused, AnyAllocationOfReadingCompilingOrRunningIsAnError) {
  const std::string source = read_file("tests/sst/conformance/term.sst");
  const std::vector<Value> arguments{R"({"a": [0.1, "a string of some length"]})"};
  must(CodePool().load(must(Program::from_text(source))));
  for (const Engine engine : {Engine::native, Engine::interpreter}) {
    const CodePool pool({.engine = engine});
    const Spec spec{{.scope = pool.scope("acme")}};
    refuse_each_allocation([&] {
      const Result<Program> program = Program::from_text(source);
      const Result<RunResult> run =
          program ? pool.run(spec, *program, "reads_json", arguments) : Failure(program.error());
      if (program) pool.release(*program);
      EXPECT_TRUE(run || run.error().is(errors::out_of_memory));
      return run.has_value();
    });
    EXPECT_EQ(spec.policy.scope.stats().heap_words, 0);
  }
}

TEST(Refused, AnyAllocationInAnActorsLifeEndsItsCallsAndLeavesTheRuntimeWhole) {
  const Runtime runtime({.logger = Log().logger()});
  const Scope scope = runtime.scope("acme");
  const std::vector<ChildSpec> children{
      child_spec({{.scope = scope}}, guest("probe"), list("state"), {.id = "a", .name = "a"}),
      child_spec({{.scope = scope}}, guest("probe"), list("state"), {.id = "b"})};
  const std::vector<Term> requests{list("after", 1'000, "tick"), list("monitor", "a"),
                                   list("request", "a", "get", 100), "crash", "get"};
  must(must(Supervisor::start(runtime, {}, children)).stop());
  refuse_each_allocation([&] {
    const Result<Supervisor> tree =
        Supervisor::start(runtime, {.strategy = Strategy::one_for_all}, children);
    if (!tree) return false;
    const Actor b = tree->child("b");
    std::size_t answered = 0;
    for (const Term& request : requests) answered += b.call(request, unlimited) ? 1 : 0;
    while (tree->actor().is_alive()) std::ignore = tree->stop();
    return answered + 1 == requests.size();
  });
  const ScopeStats stats = scope.stats();
  EXPECT_EQ(std::tuple(stats.actors, stats.code_pins, stats.heap_words), std::tuple(0, 0, 0));
}

}  // namespace
}  // namespace hostel::test
