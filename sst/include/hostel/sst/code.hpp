#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "hostel/sst/module.hpp"

namespace hostel {

/// Both engines give the same results, faults and reductions.
enum class Engine : std::uint8_t {
  native,  ///< x86-64 code. Where that cannot run, the interpreter stands in.
  interpreter,
};

/// An instruction that is about to run.
struct TracedInstruction {
  std::string_view function;
  std::uint32_t line = 0;
  std::uint32_t address = 0;
  std::string_view mnemonic;
};

/// Called on the running thread. Its time counts as the guest's.
using Tracer = std::function<void(const TracedInstruction&)>;

namespace sst {

/// A module made ready for one engine. Immutable, and any number of fibers may run it at once.
class Code;

struct CompileOptions {
  Engine engine = Engine::native;
  std::size_t max_bytes = std::size_t{1} << 30;
  Tracer tracer;
};

/// Takes time linear in the module's size. Fails with `code_pool/no_free_slot` past `max_bytes`,
/// and with `heap/out_of_memory`.
Result<std::shared_ptr<const Code>> compile(const Module& module, const CompileOptions& options);

Engine engine_of(const Code& code);
std::size_t bytes_of(const Code& code);

}  // namespace sst
}  // namespace hostel
