// What the verifier accepts is safe: every function does the same on both engines, and leaks
// nothing, wherever it is suspended or runs out.

#include <functional>

#include "fuzz/target.hpp"
#include "support/differential.hpp"

namespace hostel::test {
namespace {

Acceptance acceptance("were verified and run");

bool check(std::string_view source) {
  const Result<sst::Module> module = sst::Module::read(source);
  if (!acceptance.count(module.has_value())) return false;
  const Budget small{.reductions = 3'000, .heap_words = 4'000, .message_words = 1'000};
  const std::uint64_t seed = std::hash<std::string_view>()(source);
  Engines engines(*module);
  for (std::uint32_t function = 0; function < module->function_count(); ++function) {
    engines.compare(function, small, seed + function);
    require(engines.complaint().empty(),
            "the runs of @" + std::string(module->function_name(function)) + " differ or leak",
            engines.complaint());
  }
  return true;
}

}  // namespace
}  // namespace hostel::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // What is refused stays out of the corpus, so that each input is one change from a valid program.
  return hostel::test::check(hostel::test::text_of(data, size)) ? 0 : -1;
}
