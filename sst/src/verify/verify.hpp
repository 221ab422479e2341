#pragma once

#include "text/listing.hpp"
#include "text/source.hpp"

namespace hostel::sst {

/// Types every local and the stack before every instruction, and reports all that is unsound.
/// The engines rely on a listing that passes, and check none of this again.
void verify(Source& source, Listing& listing);

}  // namespace hostel::sst
