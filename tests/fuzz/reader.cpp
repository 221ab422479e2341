// Any text is read or refused with a reason, and formatting what is read changes only its layout.

#include "fuzz/target.hpp"
#include "hostel/sst/format.hpp"

namespace hostel::test {
namespace {

Acceptance acceptance("were parsed");

void require_same_functions(std::string_view source, const std::string& formatted) {
  const Result<sst::Module> before = sst::Module::read(source);
  const Result<sst::Module> after = sst::Module::read(formatted);
  require(before.has_value() == after.has_value(), "formatting changed the root's verdict",
          formatted);
  if (!before) return;
  require(before->function_count() == after->function_count() &&
              before->entry() == after->entry() && before->imports() == after->imports() &&
              before->sections() == after->sections(),
          "formatting changed the module", formatted);
  for (std::uint32_t i = 0; i < before->function_count(); ++i) {
    require(before->function_name(i) == after->function_name(i) &&
                before->signature(i) == after->signature(i),
            "formatting changed a function", formatted);
  }
}

void check_formatted(std::string_view source, const Result<>& verdict, sst::Form form,
                     const std::string& formatted) {
  const Result<> again = sst::Module::check_all(formatted);
  require(again.has_value() == verdict.has_value(), "formatting changed the verdict",
          formatted + (again ? "" : to_string(again.error())));
  const Result<std::string> twice = sst::format(formatted, form);
  require(twice && *twice == formatted, "formatting twice changed the text",
          formatted + "----\n" + (twice ? *twice : to_string(twice.error())));
  if (verdict) require_same_functions(source, formatted);
}

void check(std::string_view source) {
  const Result<> verdict = sst::Module::check_all(source);
  if (!verdict) {
    const Error& error = verdict.error();
    require(error.category == Category::parse || error.category == Category::verify,
            "a refusal is neither the reader's nor the verifier's", to_string(error));
  }
  const Result<std::string> as_written = sst::format(source, sst::Form::as_written);
  require(as_written || !verdict, "a valid text cannot be formatted");
  if (!acceptance.count(as_written.has_value())) return;
  check_formatted(source, verdict, sst::Form::as_written, *as_written);
  if (!verdict) return;
  const Result<std::string> full = sst::format(source, sst::Form::full);
  require(full.has_value(), "a valid text has no full form");
  check_formatted(source, verdict, sst::Form::full, *full);
}

}  // namespace
}  // namespace hostel::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hostel::test::check(hostel::test::text_of(data, size));
  return 0;
}
