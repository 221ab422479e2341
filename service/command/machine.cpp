#include "commands.hpp"

namespace hostel::command {
namespace {

struct Add {
  static constexpr std::string_view mnemonic = "add";
  static constexpr std::string_view summary = "Adds, and faults with `overflow`";
};

struct Calculator {
  using Instructions = Dialect<"arithmetic", Add>;
  static constexpr bool is_quick = true;

  Result<PushToStack<std::uint64_t>> execute(const Add&,
                                             PopFromStack<std::uint64_t, std::uint64_t> in) {
    const auto [left, right] = in;
    if (left + right < left) return failure(errors::overflow, "the sum does not fit a u64");
    ++additions;
    return left + right;
  }

  std::uint64_t additions = 0;
};

struct CommandMachine {
  Calculator calculator;
  using Devices = hostel::Devices<Device<"calculator", 1, &CommandMachine::calculator>>;
};

}  // namespace

Machine machine() { return Machine::of<CommandMachine>(); }

Result<Program> read_program(const Arguments& arguments) {
  return Program::from_file(arguments.files.front(),
                            {.section = arguments.section, .machine = machine()});
}

}  // namespace hostel::command
