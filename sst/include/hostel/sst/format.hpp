#pragma once

#include <string>
#include <string_view>

#include "hostel/sst/module.hpp"

namespace hostel::sst {

enum class Form : std::uint8_t {
  as_written,
  full,  ///< With framing, metadata, full instruction names and numbered locals.
};

/// Lays a source file out, keeping its comments. Formatting the result again changes nothing.
/// `as_written` fails only on `parse` problems; `full` needs every section to verify.
Result<std::string> format(std::string_view source, Form form, const ReadOptions& options = {});

/// A Markdown table for each device of the machine: every instruction with its operands, stack
/// effect and summary.
std::string instruction_reference(const Machine& machine);

}  // namespace hostel::sst
