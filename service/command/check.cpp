#include <algorithm>

#include "commands.hpp"

namespace hostel::command {

Exit check(const Arguments& arguments) {
  Exit status = Exit::success;
  for (const std::string& file : arguments.files) {
    const sst::ReadOptions options{file, arguments.section, machine()};
    const Result<> checked = read_source_file(file).and_then([&](const std::string& source) {
      if (options.section.empty()) return sst::Module::check_all(source, options);
      return sst::Module::read(source, options).map([](const sst::Module&) {});
    });
    if (!checked) status = std::max(status, report(checked.error()));
  }
  return status;
}

}  // namespace hostel::command
