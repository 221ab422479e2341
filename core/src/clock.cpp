#include "hostel/core/clock.hpp"

namespace hostel {

const Clock& real_clock() {
  struct RealClock final : Clock {
    TimePoint now() const override { return std::chrono::steady_clock::now(); }
  };
  // Never destroyed: a runtime in a host's static storage reads it to the very end.
  static const Clock& clock = *new RealClock;
  return clock;
}

}  // namespace hostel
