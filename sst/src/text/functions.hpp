#pragma once

#include "text/operands.hpp"

namespace hostel::sst {

/// Reads the functions of a text block. It goes on after a problem, from the next line.
std::vector<Reference> read_functions(Source& source, Span span, Listing& listing);

/// Fills in the operands that name labels, functions, strings and an implied signature.
void resolve(std::span<const Reference> references, Source& source, Listing& listing);

/// Whether a word is `label`, in any of its spellings.
bool is_label_keyword(std::string_view word);

}  // namespace hostel::sst
