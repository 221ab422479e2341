#pragma once

#include "text/header.hpp"

namespace hostel::sst {

/// Fills `strings`, which the text may index, before the text is read. Returns false if the
/// metadata is of a kind that makes reading the text pointless.
bool read_strings(const Datum& metadata, Source& source, Listing& listing);

/// Holds the metadata to the text, and takes the function table and the entry from it.
/// `string_count` is the size of its own table, without the text's further literals.
void check_metadata(const Datum& metadata, std::size_t string_count, Source& source,
                    Listing& listing);

/// The lines of a `metadata` declaration for a listing that was read without one.
std::vector<std::string> write_metadata(const Listing& listing, std::string_view file);

}  // namespace hostel::sst
