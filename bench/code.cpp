#include <fmt/core.h>

#include "workloads.hpp"

namespace hostel::bench {
namespace {

Measured kernel(const std::string& file, const std::string& name, Engine engine,
                std::int64_t size) {
  const CodePool pool({.engine = engine});
  const Program program = Program::from_file("bench/guests/" + file).value();
  const auto run = [&] {
    return pool.run({roomy}, program, name, {size}).value().results[0].term();
  };
  if (engine == Engine::native) run();
  return timed(1, run);
}

// Six instructions a line, and four more.
std::string arithmetic(const std::string& name, std::int64_t lines) {
  std::string text = fmt::format("fn @{}(x: i64) -> i64 {{ br @start label @start\n", name);
  for (std::int64_t i = 1; i <= lines; ++i) {
    text += fmt::format("load $x const_i64 3 mul_i64 const_i64 {} add_i64 store $x\n", i % 100);
  }
  return text + "load $x dup ret 1 }\n";
}

Term from_text_to_result(const CodePool& pool, const std::string& source) {
  const Program program = Program::from_text(source).value();
  Term result = pool.run({}, program, "f", {1}).value().results[0].term();
  pool.release(program);
  return result;
}

Measured compile(std::int64_t count) {
  const CodePool pool;
  const std::string source = "sst v1\n" + arithmetic("f", 16);
  from_text_to_result(pool, source);
  return timed_steps(count, [&](std::int64_t) { return from_text_to_result(pool, source); });
}

// For each instruction of a source of about `bytes`, in one function or in many of 100.
Measured compile_large(std::int64_t bytes, bool is_one_function) {
  const std::int64_t lines = std::max<std::int64_t>(bytes / 62, 16);
  std::string source = "sst v1\n" + arithmetic("f", is_one_function ? lines : 16);
  for (std::int64_t i = 1; !is_one_function && i < lines / 16; ++i)
    source += arithmetic(fmt::format("f{}", i), 16);
  const CodePool pool;
  from_text_to_result(pool, "sst v1\n" + arithmetic("f", 1));
  return timed(6 * lines, [&] { return from_text_to_result(pool, source); });
}

Measured refuse(std::int64_t bytes) {
  const std::string source = "sst v1" + std::string(bytes, ' ');
  return timed(1, [&] { return Program::from_text(source).error().reason; });
}

}  // namespace

Workloads code_workloads() {
  Workloads all{{"compile", compile},
                {"refuse", refuse},
                {"compile_one", [](std::int64_t bytes) { return compile_large(bytes, true); }},
                {"compile_many", [](std::int64_t bytes) { return compile_large(bytes, false); }}};
  const auto add = [&](const std::string& file, std::initializer_list<std::string> names) {
    for (const std::string& name : names) {
      all[name] = std::bind_front(kernel, file, name, Engine::native);
      all["interpreted_" + name] = std::bind_front(kernel, file, name, Engine::interpreter);
    }
  };
  add("kernels.sst", {"fib", "integers", "floats", "lists", "trees", "maps", "strings"});
  add("shapes.sst", {"nbody", "sieve", "words", "search", "records", "parser", "indirect",
                     "sorting", "quicksort"});
  return all;
}

}  // namespace hostel::bench
