#pragma once

#include "text/lexer.hpp"

namespace hostel::sst {

/// The bits of a number or bool, unless the text is no value of that type.
std::optional<Word> read_literal(std::string_view text, Type type);

/// The bytes of a string token. Reports what is wrong with it.
std::optional<std::string> read_string(const Token& token, Source& source);

/// A string token that reads back as `bytes`, which are UTF-8.
std::string write_string(std::string_view bytes);

}  // namespace hostel::sst
