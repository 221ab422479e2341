#pragma once

#include "verify/inference.hpp"
#include "verify/stacks.hpp"
#include "verify/verify.hpp"

namespace hostel::sst {

/// What the walks of one listing share.
struct Verification {
  Source& source;
  Listing& listing;
  Stacks stacks;
  /// Values that calls, returns and joins may still move. It bounds the time to verify and the size
  /// of the code, which wide signatures and deep stacks could otherwise make quadratic.
  std::int64_t work_left;
};

/// Follows every path through one function with a stack of types. With an `Inference` it only
/// gathers what the locals' uses say; without, it checks, and records each instruction's stack.
class Walk {
 public:
  Walk(Verification& shared, const Function& function, Inference* inference);
  void run();

 private:
  /// Returns whether the path goes on to the next instruction.
  bool step();
  bool step_control();
  bool call(const Signature& signature);
  bool ret();

  void branch_to(std::uint32_t address);
  /// Returns whether the instruction is new, and is to be walked.
  bool enter(std::uint32_t address);
  void join(std::uint32_t recorded, std::uint32_t address);

  bool has(std::uint64_t count);
  std::uint32_t pop();
  void pop(Type wanted, bool boxes = false);
  void push(std::uint32_t value) { stack_ = shared_.stacks.push(stack_, value); }
  void push(Type type) { push(static_cast<std::uint32_t>(type)); }
  std::uint32_t local(std::uint32_t index) const;
  void check_template();

  bool spend(std::uint64_t work);
  void report(ErrorCode code, std::string message, std::uint32_t at = none);
  std::string describe(std::uint32_t stack) const;
  std::uint32_t operand(std::size_t index) const { return listing_.index(*instruction_, index); }

  Verification& shared_;
  Listing& listing_;
  const Function& function_;
  Inference* inference_;
  std::vector<std::uint32_t> entries_;  // The stack before each instruction.
  std::vector<std::uint32_t> pending_;
  const Instruction* instruction_ = nullptr;
  std::uint32_t stack_ = Stacks::empty;
  bool has_fallen_off_ = false;
};

}  // namespace hostel::sst
