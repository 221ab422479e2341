#pragma once

#include <cstdint>
#include <string_view>

namespace hostel {

/// What a term is. Terms sort in this order, except that ints and floats sort together by value.
enum class Kind : std::uint8_t { null, boolean, integer, floating, string, ref, actor, list, map };

/// The kind as SST spells it: `null`, `bool`, `int`, `float`, `string` and so on.
std::string_view name_of(Kind kind);

/// How deeply lists and maps may nest in anything that is walked, and brackets in a source file.
inline constexpr int max_depth = 128;

}  // namespace hostel
