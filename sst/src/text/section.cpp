#include "text/section.hpp"

#include <numeric>

#include "text/functions.hpp"
#include "text/metadata.hpp"

namespace hostel::sst {

Listing read_section(Source& source, const Section& section, Machine machine) {
  Listing listing{.machine = machine};
  const std::optional<Datum> metadata =
      read_header(source, section.header.value_or(Span()), listing);
  if (metadata && !read_strings(*metadata, source, listing)) return listing;
  const std::size_t listed_strings = listing.strings.size();

  const auto references = read_functions(source, section.text.value_or(Span()), listing);
  if (const auto main = listing.function_names.find("main"); main != listing.function_names.end()) {
    listing.entry = main->second;
  }
  listing.has_metadata = metadata.has_value();
  if (metadata) {
    check_metadata(*metadata, listed_strings, source, listing);
  } else {
    listing.function_table.resize(listing.functions.size());
    std::iota(listing.function_table.begin(), listing.function_table.end(), 0);
  }
  resolve(references, source, listing);

  std::vector<Import>& imports = listing.imports;
  std::sort(imports.begin(), imports.end());
  imports.erase(std::unique(imports.begin(), imports.end()), imports.end());
  return listing;
}

}  // namespace hostel::sst
