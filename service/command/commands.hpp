#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hostel/codepool/program.hpp"

namespace hostel::command {

enum class Exit : std::uint8_t { success = 0, failure = 1, misuse = 2 };

struct Arguments {
  std::vector<std::string> files;
  std::string section;

  // run
  std::vector<std::string> values;
  std::string entry;
  std::string engine = "native";
  std::vector<std::pair<std::string, std::string>> limits;  ///< Policy keys and their values.
  bool traces = false;
  bool is_json = false;
  // fmt
  bool checks = false;
  bool writes = false;
  bool is_full = false;
  // shell
  std::string argument = "null";
  // serve
  std::optional<std::string> listen;
};

Exit run(const Arguments& arguments);
Exit check(const Arguments& arguments);
Exit format(const Arguments& arguments);
Exit shell(const Arguments& arguments);
Exit serve(const Arguments& arguments);

/// The standard devices, and `calculator::arithmetic`.
Machine machine();
Result<Program> read_program(const Arguments& arguments);
/// Prints an error to stderr, or as JSON to stdout, and returns the status that it calls for.
Exit report(const Error& error, bool is_json = false);

}  // namespace hostel::command
