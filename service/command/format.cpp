#include "hostel/sst/format.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "commands.hpp"

namespace hostel::command {
namespace {

namespace fs = std::filesystem;

// Through a file beside it, so that a full disk or a kill cannot leave half a program.
Exit replace(const std::string& file, const std::string& text) {
  fs::path temporary;
  try {
    const fs::path target = fs::canonical(file);
    temporary = fmt::format("{}.{}.tmp", target.string(), getpid());
    std::ofstream out;
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out.open(temporary, std::ios::binary);
    fs::permissions(temporary, fs::status(target).permissions());
    out << text;
    out.close();
    fs::rename(temporary, target);
    return Exit::success;
  } catch (const std::system_error&) {
    std::cerr << fmt::format("cannot write {}: {}\n", printable(file),
                             std::generic_category().message(errno));
    std::error_code ignored;
    fs::remove(temporary, ignored);
    return Exit::failure;
  }
}

Exit format_file(const std::string& file, const Arguments& arguments) {
  const Result<std::string> source = read_source_file(file);
  const Result<std::string> text = source.and_then([&](const std::string& given) {
    return sst::format(given, arguments.is_full ? sst::Form::full : sst::Form::as_written,
                       {file, {}, machine()});
  });
  if (!text) return report(text.error());
  if (!arguments.checks && !arguments.writes) {
    std::cout << *text;
  } else if (*text != *source) {
    if (arguments.writes) return replace(file, *text);
    std::cout << printable(file, std::string::npos) << '\n';
    return Exit::failure;
  }
  return Exit::success;
}

}  // namespace

Exit format(const Arguments& arguments) {
  Exit status = Exit::success;
  for (const std::string& file : arguments.files)
    status = std::max(status, format_file(file, arguments));
  return status;
}

}  // namespace hostel::command
