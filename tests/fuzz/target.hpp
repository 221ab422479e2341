#pragma once

// What the fuzz targets share.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" {
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed);
std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);
}
// NOLINTEND(readability-identifier-naming)

namespace hostel::test {

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Ends the run unless `holds`, and libFuzzer then saves the input.
inline void require(bool holds, std::string_view complaint, std::string_view detail = {}) {
  if (holds) return;
  std::cerr << detail << "\nFAILED: " << complaint << '\n';
  std::abort();
}

/// The share of inputs that got past the first check. A run in which few do has tested little, and
/// fails as it ends.
class Acceptance {
 public:
  explicit Acceptance(std::string_view what) : what_(what) {}
  ~Acceptance() {
    std::cerr << "accepted: " << accepted_ << " of " << inputs_ << " inputs " << what_ << '\n';
    if (inputs_ >= 1'000 && accepted_ < inputs_ / 20) {
      std::cerr << "FAILED: that is less than one in twenty\n";
      std::_Exit(EXIT_FAILURE);
    }
  }

  bool count(bool is_accepted) {
    ++inputs_;
    accepted_ += is_accepted ? 1 : 0;
    return is_accepted;
  }

 private:
  std::string_view what_;
  std::uint64_t inputs_ = 0;
  std::uint64_t accepted_ = 0;
};

}  // namespace hostel::test
