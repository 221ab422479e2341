#include "native/executable_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace hostel::sst::native {

std::optional<ExecutableMemory> ExecutableMemory::of(std::span<const std::uint8_t> code) {
  constexpr std::uint8_t trap = 0xCC;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t size = (code.size() + page - 1) / page * page;
  auto* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return std::nullopt;
  ExecutableMemory memory({static_cast<std::uint8_t*>(mapped), size});
  std::fill(std::copy(code.begin(), code.end(), memory.pages_.begin()), memory.pages_.end(), trap);
  if (mprotect(mapped, size, PROT_READ | PROT_EXEC) != 0) return std::nullopt;
  return memory;
}

ExecutableMemory::~ExecutableMemory() {
  if (!pages_.empty()) munmap(pages_.data(), pages_.size());
}

}  // namespace hostel::sst::native
