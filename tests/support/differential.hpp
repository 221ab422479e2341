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
std::vector<std::string> describe_printed(std::vector<std::string> lines);

/// Runs a function with zeros and nulls for its arguments, suspending it at one quantum in
/// `suspends_one_in`.
Outcome run_fiber(const sst::Code& code, const sst::Module& module, std::uint32_t function,
                  const Budget& budget, unsigned suspends_one_in = 0);

/// Runs the entry straight from the listing, with none of the engines' lowering, sharing or updates
/// in place. It counts no reductions.
Outcome run_reference(const sst::Module& module);

/// One module on both engines, and all that they have disagreed on or leaked.
class Engines {
 public:
  explicit Engines(sst::Module module);

  /// Runs a function within `roomy`, then suspended, short of reductions and short of heap at
  /// points that `seed` picks. Returns the first outcome.
  Outcome compare(std::uint32_t function, const Budget& roomy, std::uint64_t seed);
  void expect_same(std::string_view what, const Outcome& left, const Outcome& right);
  const std::string& complaint() const { return complaint_; }

 private:
  sst::Module module_;
  std::shared_ptr<const sst::Code> native_;
  std::shared_ptr<const sst::Code> interpreted_;
  std::string complaint_;
};

/// Runs one generated program in every way, and returns what disagreed, or nothing.
std::string check_generated(std::uint64_t seed, Outcome* plain = nullptr);

}  // namespace hostel::test
