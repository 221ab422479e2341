#include <fmt/core.h>

#include "engine.hpp"
#include "lower/passes.hpp"

namespace hostel::sst {

void raise_code_too_large(std::size_t max_bytes) {
  raise_fault(errors::no_free_slot,
              fmt::format("the program's code is larger than the {} bytes allowed", max_bytes));
}

Result<std::shared_ptr<const Code>> compile(const Module& module, const CompileOptions& options) {
  return catch_fault([&] {
    Unit unit;
    std::vector<Routine> routines = lower(module.listing(), options.tracer, unit);
    std::shared_ptr<const Code> code;
    if (options.engine == Engine::native)
      code = make_native(module, unit, routines, options.max_bytes);
    if (!code) code = make_interpreted(module, unit, std::move(routines));
    if (bytes_of(*code) > options.max_bytes) raise_code_too_large(options.max_bytes);
    return code;
  });
}

Engine engine_of(const Code& code) { return code.engine(); }

std::size_t bytes_of(const Code& code) {
  const Unit& unit = code.unit;
  return code.bytes() + unit.sites.size() * sizeof(Site) + unit.frames.size() * sizeof(Frame) +
         unit.term_slots.size() * sizeof(std::uint32_t);
}

}  // namespace hostel::sst
