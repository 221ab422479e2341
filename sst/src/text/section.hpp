#pragma once

#include "text/framing.hpp"
#include "text/listing.hpp"

namespace hostel::sst {

/// Reads one section's header and text. What is wrong with them is reported to `source`.
Listing read_section(Source& source, const Section& section, Machine machine);

}  // namespace hostel::sst
