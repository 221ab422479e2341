#pragma once

// The JSON of runs and errors, which the command and the server share.

#include <string>

#include "hostel/codepool/code_pool.hpp"

namespace hostel::service {

/// `{"results": [...], "stdout": [...], "reductions": N, "wall_us": N}`. Fails with an `output`
/// error if a result is no JSON.
Result<std::string> run_to_json(const RunResult& run);

/// `{"error": {"category", "reason", "message", ...}}`
std::string error_to_json(const Error& error);

}  // namespace hostel::service
