#pragma once

#include <string>
#include <string_view>

#include "hostel/core/error.hpp"

namespace hostel {

/// Compact JSON with ascending keys. An int key is written as a decimal string, and an actor or a
/// ref as a string that does not read back as one. Fails with `output/not_json` for bytes that are
/// not UTF-8, other keys, and keys that would collide; and with `output/too_deep`.
Result<std::string> to_json(const Term& term);

/// Reads one JSON value, after a byte-order mark if there is one. Of equal keys the last wins.
/// Fails with `input/not_json`, also for a number that no term holds, and `input/too_deep`.
Result<Term> from_json(std::string_view text);

}  // namespace hostel
