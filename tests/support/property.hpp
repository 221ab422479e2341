#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

namespace hostel::test {

/// Checks a property on `runs` inputs from a fixed seed, and shows the smallest that fails.
template <class Property>
void check_property(int runs, Property property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = runs;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

/// Steps for a model: each is an operation and two small numbers for it.
using Steps = std::vector<std::tuple<std::uint8_t, std::uint16_t, std::uint8_t>>;

inline Steps any_steps() {
  const auto step = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Steps::value_type>());
  return *rc::gen::container<Steps>(step);
}

}  // namespace hostel::test
