#pragma once

#include "hostel/sst/fiber.hpp"
#include "lower/routine.hpp"

namespace hostel::sst {

/// What an engine makes of a module.
///
/// While guest code runs, slot 0 of each frame holds the engine's own word for where to return to.
/// When it stops, `Fiber::frame` is the innermost frame and `resume_at` such a word for it. A
/// function's first result comes back in `io[0]`.
class Code {
 public:
  Code(Module given_module, Unit given_unit)
      : module(std::move(given_module)), unit(std::move(given_unit)) {}
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;
  virtual ~Code() = default;

  /// The frame has room for the function and holds its arguments.
  virtual Status enter(Fiber& fiber, std::uint32_t function) const noexcept = 0;
  virtual Status resume(Fiber& fiber) const noexcept = 0;
  virtual std::uint32_t site_of(Word resume_at) const noexcept = 0;

  virtual Engine engine() const = 0;
  virtual std::size_t bytes() const = 0;

  const Module module;
  const Unit unit;
};

std::shared_ptr<const Code> make_interpreted(const Module& module, Unit& unit,
                                             std::vector<Routine> routines);

/// Null, with `unit` untouched, where native code cannot run. Raises a fault past `max_bytes`.
std::shared_ptr<const Code> make_native(const Module& module, Unit& unit,
                                        const std::vector<Routine>& routines,
                                        std::size_t max_bytes);

[[noreturn]] void raise_code_too_large(std::size_t max_bytes);

/// The slow paths that both engines share. All are called as a `StepFunction` is.
namespace slow {

/// The fuel has run out.
Status refuel(Fiber& fiber, Word unused) noexcept;
/// The stack lacks `words` from the current frame on.
Status grow_stack(Fiber& fiber, Word words) noexcept;
/// Counts and allocates a block of `words`, and leaves its address in `io[0]`.
Status allocate(Fiber& fiber, Word words) noexcept;
/// A term's last reference has gone. Leaves `io` alone.
Status destroy(Fiber& fiber, Word term) noexcept;
Status halt(Fiber& fiber, Word unused) noexcept;

}  // namespace slow

/// The header of a new list or map of `count` slots.
constexpr heap::Node new_node_header(Kind kind, std::uint32_t count) {
  const auto slots = static_cast<std::uint8_t>(count);
  return {1, kind, 0, slots, slots, kind == Kind::map ? count / 2 : count};
}

}  // namespace hostel::sst
