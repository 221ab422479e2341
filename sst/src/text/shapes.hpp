#pragma once

#include "text/locals.hpp"

namespace hostel::sst {

/// Reads a template or a pattern into the listing's `shapes`, and returns the index of its root.
std::optional<std::uint32_t> read_shape(OperandKind kind, Tokens& tokens, Locals& locals,
                                        Listing& listing);

}  // namespace hostel::sst
