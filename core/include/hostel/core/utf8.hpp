#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hostel {

/// The bytes of the character that `text` starts with, or 0 if that is not valid UTF-8.
std::size_t utf8_width(std::string_view text);

/// Returns false, and appends nothing, for a surrogate or a number past U+10FFFF.
bool append_utf8(std::string& text, char32_t code_point);

}  // namespace hostel
