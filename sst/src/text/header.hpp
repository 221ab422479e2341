#pragma once

#include "text/lexer.hpp"
#include "text/listing.hpp"

namespace hostel::sst {

/// A value of the metadata: a list, an object, or one or two tokens such as `u64 5`.
struct Datum {
  bool is_list() const { return token.is("["); }
  bool is_object() const { return token.is("{"); }
  const Datum* find(std::string_view name) const;

  Token token;
  Token second;
  Token key;  ///< In an object.
  std::vector<Datum> children;
};

/// Keeps a header's other declarations in the listing, and returns its metadata if it has any.
std::optional<Datum> read_header(Source& source, Span span, Listing& listing);

}  // namespace hostel::sst
