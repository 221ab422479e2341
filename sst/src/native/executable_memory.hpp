#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace hostel::sst::native {

/// Pages that hold finished code. They are never writable and executable at once.
class ExecutableMemory {
 public:
  /// Nothing if the system refuses.
  static std::optional<ExecutableMemory> of(std::span<const std::uint8_t> code);

  ExecutableMemory(ExecutableMemory&& other) noexcept : pages_(std::exchange(other.pages_, {})) {}
  ExecutableMemory& operator=(ExecutableMemory&&) = delete;
  ~ExecutableMemory();

  std::span<const std::uint8_t> pages() const { return pages_; }

 private:
  explicit ExecutableMemory(std::span<std::uint8_t> pages) : pages_(pages) {}

  std::span<std::uint8_t> pages_;
};

}  // namespace hostel::sst::native
