#include "hostel/codepool/tally.hpp"

#include <utility>

namespace hostel {
namespace {

// Taking and giving back a part order its last owner's writes before its next one's.
constinit std::array<std::atomic<bool>, tally_parts> is_taken{};

struct PartOwner {
  PartOwner() {
    own_tally_part = tally_parts - 1;
    while (own_tally_part > 0 && is_taken[own_tally_part].exchange(true)) --own_tally_part;
  }
  ~PartOwner() { is_taken[std::exchange(own_tally_part, 0)] = false; }
};

}  // namespace

constinit thread_local std::size_t own_tally_part = tally_parts;

void take_tally_part() noexcept { static thread_local const PartOwner owner; }

}  // namespace hostel
