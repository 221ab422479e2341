#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "scheduler.hpp"

namespace hostel {
namespace {

// The process's group in the unified hierarchy, whose line is "0::/path".
std::filesystem::path own_group() {
  std::ifstream file("/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("0::/")) return line.substr(4);
  }
  return {};
}

}  // namespace

std::size_t usable_cpus() {
  cpu_set_t allowed;
  std::size_t cpus =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  // A group and each of its ancestors may have a quota. One without says "max", which is no number.
  for (std::filesystem::path group = own_group();; group = group.parent_path()) {
    std::size_t quota = 0;
    std::size_t period = 0;
    if (std::ifstream("/sys/fs/cgroup" / group / "cpu.max") >> quota >> period; period > 0) {
      cpus = std::min(cpus, (quota + period - 1) / period);
    }
    if (group.empty()) return std::max<std::size_t>(cpus, 1);
  }
}

}  // namespace hostel
