#include "hostel/codepool/tally.hpp"

#include <utility>

namespace hostel {
namespace {

// Taking and giving back a part order its last owner's writes before its next one's.
constinit std::array<std::atomic<bool>, tally_parts> is_taken{};
constinit thread_local std::size_t own_part = tally_parts;

struct PartOwner {
  PartOwner() {
    own_part = tally_parts - 1;
    while (own_part > 0 && is_taken[own_part].exchange(true)) --own_part;
  }
  ~PartOwner() { is_taken[std::exchange(own_part, 0)] = false; }
};

}  // namespace

std::size_t tally_part() noexcept {
  if (own_part == tally_parts) {
    static thread_local const PartOwner owner;
  }
  return own_part;
}

}  // namespace hostel
