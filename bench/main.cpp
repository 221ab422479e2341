// Runs one workload once, and prints its figure and its answer, as each peer does.

#include <spdlog/logger.h>

#include <iostream>

#include "workloads.hpp"

namespace hostel::bench {

Runtime quiet_runtime(std::optional<std::size_t> workers) {
  const auto logger = std::make_shared<spdlog::logger>("bench");
  logger->set_level(spdlog::level::off);
  return Runtime({.workers = workers, .logger = logger});
}

Program worker_program(const std::string& more) {
  return Program::from_text(read_source_file("bench/guests/worker.sst").value() + more).value();
}

}  // namespace hostel::bench

int main(int count, char** words) {
  using namespace hostel::bench;
  Workloads all = messaging_workloads();
  all.merge(code_workloads());
  all.merge(isolation_workloads());
  if (count != 3 || !all.contains(words[1])) {
    std::cerr << "usage: workload NAME SIZE, where NAME is one of:";
    for (const auto& [name, run] : all) std::cerr << ' ' << name;
    std::cerr << '\n';
    return 2;
  }
  const Measured measured = all.at(words[1])(std::stoll(words[2]));
  std::cout << std::fixed << measured.figure << ' ' << measured.answer << '\n';
}
