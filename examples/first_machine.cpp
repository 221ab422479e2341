// A host's own instruction, and the state that it leaves behind.

#include <hostel/codepool/code_pool.hpp>
#include <iostream>

#include "calculator.hpp"

int main() {
  const auto program = hostel::Program::from_text(R"(sst v1
      fn @main() -> u64 {
          const_u64 20
          const_u64 22
          calculator::arithmetic::add
          ret 1
      })",
                                                  {.machine = hostel::Machine::of<FirstMachine>()})
                           .value();

  FirstMachine machine;
  const auto run = hostel::CodePool().run({}, program, "main", {}, {.machine = machine}).value();

  std::cout << run.results[0] << " after " << machine.calculator.additions << " addition\n";
  return run.results[0] == 42 && machine.calculator.additions == 1 ? 0 : 1;
}
