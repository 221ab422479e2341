#pragma once

#include "commands.hpp"
#include "hostel/codepool/code_pool.hpp"
#include "hostel/core/json.hpp"

namespace hostel::command {

inline PoolOptions pool_options(const Arguments& arguments) {
  return {.slots = 4,
          .engine = arguments.engine == "native" ? Engine::native : Engine::interpreter};
}

inline Result<Spec> spec_of(const Arguments& arguments) {
  Spec spec;
  for (const auto& [key, text] : arguments.limits) {
    if (auto set = spec.policy.set(key, from_json(text).value_or(text)); !set)
      return Failure(std::move(set.error()));
  }
  return spec;
}

/// The failure of a JSON argument that could not be read.
inline Failure not_json(std::string_view text, const Error& error) {
  const char* advice = text.starts_with("--") ? "there is no such option"
                                              : R"(a string needs its quotes, as in '"text"')";
  return failure(errors::bad_argument,
                 "`" + printable(text, 60) + "` is " + error.message + "; " + advice);
}

}  // namespace hostel::command
