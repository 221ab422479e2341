#include <fmt/format.h>

#include "text/literals.hpp"
#include "text/metadata.hpp"

namespace hostel::sst {

std::vector<std::string> write_metadata(const Listing& listing, std::string_view file) {
  // The text's own strings come first, so that their indices stay what they were.
  std::vector<std::string> strings;
  std::map<std::string_view, std::size_t> indices;
  const auto intern = [&](std::string_view bytes) {
    const auto [found, is_new] = indices.emplace(bytes, strings.size());
    if (is_new) strings.push_back(write_string(bytes));
    return found->second;
  };
  for (const Term& string : listing.strings) intern(string.bytes());
  const std::string file_name = printable(file.substr(file.rfind('/') + 1));

  std::vector<std::string> lines{"metadata {", "", "    functions: ["};
  for (const Function& function : listing.functions) {
    const Signature& signature = listing.signatures[function.signature];
    const std::size_t name = intern(function.name);
    std::vector<std::string> parameters;
    std::uint32_t local_count = 0;
    for (std::uint32_t i = 0; i < function.local_count; ++i) {
      const Local& local = listing.locals[function.first_local + i];
      local_count = std::max(local_count, local.number + 1);
      if (i >= signature.parameters.size()) continue;
      parameters.push_back(fmt::format("{{ name: {}, ty: {} }}", intern(local.name),
                                       name_of(signature.parameters[i])));
    }
    std::vector<std::string_view> results;
    for (const Type type : signature.results) results.push_back(name_of(type));
    lines.emplace_back("        {");
    lines.push_back(fmt::format("            name: {},", name));
    lines.push_back(fmt::format("            signature: {{ params: [{}], ret: [{}] }},",
                                fmt::join(parameters, ", "), fmt::join(results, ", ")));
    lines.push_back(
        fmt::format("            local_count: {}, start_address: {}, end_address: {}, file: {},",
                    local_count, function.begin, function.end, intern(file_name)));
    lines.emplace_back("        },");
  }
  lines.insert(lines.end(), {"    ],", "    labels: ["});
  for (const Label& label : listing.labels) {
    lines.push_back(
        fmt::format("        {{ name: {}, address: {} }},", intern(label.name), label.address));
  }
  lines.insert(lines.end(), {"    ],", "    constants: [],"});
  if (listing.entry) lines.push_back(fmt::format("    main_function: {},", *listing.entry));
  lines.insert(lines.end(), {"    source_symbols: [],", "    extra: {},", "};"});
  lines[1] = fmt::format("    strings: [{}],", fmt::join(strings, ", "));
  return lines;
}

}  // namespace hostel::sst
