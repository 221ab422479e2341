#include "engine.hpp"

namespace hostel::sst::slow {
namespace {

template <class Body>
Status guarded(Fiber& fiber, Body body) noexcept {
  try {
    body();
    return Status::done;
  } catch (...) {
    return fiber.fail_with_current_exception();
  }
}

}  // namespace

Status refuel(Fiber& fiber, Word) noexcept {
  const Status status = guarded(fiber, [&] { fiber.account.meter.refuel(); });
  return status == Status::done && fiber.account.meter.take_suspension() ? Status::suspended
                                                                         : status;
}

Status grow_stack(Fiber& fiber, Word words) noexcept {
  return guarded(fiber, [&] { fiber.grow_stack(words); });
}

Status allocate(Fiber& fiber, Word words) noexcept {
  return guarded(fiber, [&] {
    fiber.account.heap.require(words);
    fiber.io[0] = std::bit_cast<Word>(heap::allocate_block(words));
    fiber.account.heap.used += static_cast<std::int64_t>(words);
  });
}

Status destroy(Fiber& fiber, Word term) noexcept {
  fiber.account.heap.destroy(heap::node_of(term));
  return Status::done;
}

Status halt(Fiber&, Word) noexcept { return Status::halted; }

}  // namespace hostel::sst::slow
