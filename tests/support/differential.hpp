#pragma once

#include <string>
#include <vector>

#include "hostel/sst/code.hpp"

namespace hostel::test {

/// What a run came to, in a form that can be compared and shown.
struct Outcome {
  bool operator==(const Outcome&) const = default;
  bool hit_limit() const {
    return fault.starts_with("heap/") || fault.starts_with("reductions/") ||
           fault.starts_with("output/") || fault.starts_with("input/");
  }

  std::vector<std::string> results;
  std::vector<std::string> printed;
  std::string fault;  ///< Its code and detail.
  std::vector<std::uint32_t> lines;
  std::int64_t reductions = 0;
  std::int64_t leaked_words = 0;
};

std::string describe(const Outcome& outcome);
std::string describe_value(Type type, Word word);
std::string describe_fault(const Error& error);

/// Runs a function with zeros and nulls for its arguments, suspending it at one quantum in
/// `suspends_one_in`.
Outcome run_fiber(const sst::Code& code, const sst::Module& module, std::uint32_t function,
                  const Budget& budget, unsigned suspends_one_in = 0);

/// Runs the entry straight from the listing, with none of the engines' lowering, sharing or updates
/// in place. It counts no reductions.
Outcome run_reference(const sst::Module& module);

/// Runs one generated program in every way, and returns what disagreed, or nothing.
std::string check_generated(std::uint64_t seed, Outcome* plain = nullptr);

}  // namespace hostel::test
