#pragma once

#include <string>
#include <string_view>

#include "hostel/core/error.hpp"
#include "hostel/core/heap/heap.hpp"

namespace hostel::heap {

enum class JsonStyle : std::uint8_t {
  strict,    ///< Raises `bad_type`, `bad_key` or `bad_float` for what JSON cannot say.
  readable,  ///< Writes that too, as near as it can.
};

/// Raises `too_deep`, and the fault of any limit that the text passes.
std::string write_json(Word word, JsonStyle style, Account& account);
/// The same, strictly, as a string in the heap.
Word make_json_string(Word word, Account& account);

/// Fails for text that is not JSON, and raises the fault of any limit that the term passes.
Result<Owned> read_json(std::string_view text, Account& account);

}  // namespace hostel::heap
