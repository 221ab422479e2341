#pragma once

#include <hostel/sst/machine.hpp>

struct Add {
  static constexpr std::string_view mnemonic = "add";
};

struct Calculator {
  using Instructions = hostel::Dialect<"arithmetic", Add>;
  using Operands = hostel::PopFromStack<std::uint64_t, std::uint64_t>;

  hostel::Result<hostel::PushToStack<std::uint64_t>> execute(const Add&, Operands operands) {
    const auto [left, right] = operands;
    if (left + right < left) return hostel::failure(hostel::errors::overflow, "the sum is too big");
    ++additions;
    return left + right;
  }

  std::uint64_t additions = 0;
};

struct FirstMachine {
  Calculator calculator;
  using Devices = hostel::Devices<hostel::Device<"calculator", 1, &FirstMachine::calculator>>;
};
