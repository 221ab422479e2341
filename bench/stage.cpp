#include "stage.hpp"

#include <spdlog/logger.h>

namespace hostel::bench {

Runtime quiet_runtime(std::optional<std::size_t> workers, const PoolOptions& pool) {
  const auto logger = std::make_shared<spdlog::logger>("bench");
  logger->set_level(spdlog::level::off);
  return Runtime({.workers = workers, .pool = pool, .logger = logger});
}

Program worker_program(const std::string& more) {
  return Program::from_text(read_source_file("bench/guests/worker.sst").value() + more).value();
}

std::vector<Program> distinct_programs(std::int64_t count) {
  std::vector<Program> programs;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::string text = fmt::format("sst v1 fn @main() -> i64 {{ const_i64 {} ret 1 }}", i);
    programs.push_back(Program::from_text(text).value());
  }
  return programs;
}

Term records(std::int64_t count) {
  std::vector<Term> items(count);
  for (std::int64_t i = 0; i < count; ++i)
    items[i] = map({{"id", i}, {"name", fmt::format("customer {}", i)}});
  return Term::list_of(items);
}

Term zeros(std::int64_t count) {
  std::vector<Term::Entry> entries(count);
  for (std::int64_t key = 0; key < count; ++key) entries[key] = {key, 0};
  return map(std::move(entries));
}

}  // namespace hostel::bench
