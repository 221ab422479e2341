#include "hostel/sst/module.hpp"

#include <fmt/format.h>

#include "hostel/core/fault.hpp"
#include "text/section.hpp"
#include "verify/verify.hpp"

namespace hostel::sst {
namespace {

// A file may have very many sections with very long paths.
std::vector<std::string> first_paths(const Framing& framing) {
  std::vector<std::string> paths;
  for (std::uint32_t i = 1; i < framing.sections.size() && i <= 100; ++i) {
    paths.push_back(framing.path_of(i));
  }
  return paths;
}

// The lines between the markers, with every line ending made LF.
std::string global_text(const Source& source, Span span) {
  const std::vector<std::uint32_t>& starts = source.line_starts();
  std::string text;
  for (auto line = std::upper_bound(starts.begin(), starts.end(), span.begin);
       starts.end() - line > 1 && line[1] <= span.end; ++line) {
    const std::string_view whole = source.text({line[0], line[1]});
    text.append(whole.substr(0, whole.find_last_not_of("\r\n") + 1)) += '\n';
  }
  return text;
}

Result<std::shared_ptr<const Listing>> read_listing(std::string_view text,
                                                    const ReadOptions& options) {
  Source source(text, options.file);
  const std::optional<Framing> framing = read_framing(source);
  if (!framing) return source.failure();
  std::vector<std::string> paths = first_paths(*framing);
  const std::optional<std::uint32_t> section = framing->find(options.section);
  if (!section) {
    return failure(
        errors::not_found,
        fmt::format(
            "{} has no section {}; it has {}", printable(options.file), quoted(options.section),
            paths.empty() ? "only the root" : printable(fmt::to_string(fmt::join(paths, ", ")))));
  }
  Listing listing = read_section(source, framing->sections[*section], options.machine);
  verify(source, listing);
  if (source.problem_count() > 0) return source.failure();
  listing.line_starts = source.line_starts();
  listing.global = global_text(source, framing->global);
  listing.sections = std::move(paths);
  return std::make_shared<const Listing>(std::move(listing));
}

}  // namespace

std::string to_string(const Signature& signature) {
  const auto join = [](const std::vector<Type>& types) {
    std::string text;
    for (const Type type : types) text.append(text.empty() ? "" : ", ").append(name_of(type));
    return text;
  };
  std::string text = fmt::format("({})", join(signature.parameters));
  if (signature.results.size() == 1) text += " -> " + join(signature.results);
  if (signature.results.size() > 1) text += " -> (" + join(signature.results) + ")";
  return text;
}

Result<Module> Module::read(std::string_view source, const ReadOptions& options) {
  return catch_fault([&] { return read_listing(source, options); })
      .map([](std::shared_ptr<const Listing> listing) { return Module(std::move(listing)); });
}

Result<> Module::check_all(std::string_view text, const ReadOptions& options) {
  Source source(text, options.file);
  if (const std::optional<Framing> framing = read_framing(source)) {
    for (const Section& section : framing->sections) {
      Listing listing = read_section(source, section, options.machine);
      verify(source, listing);
    }
  }
  return source.problem_count() == 0 ? Result<>() : source.failure();
}

std::uint32_t Module::function_count() const {
  return static_cast<std::uint32_t>(listing_->functions.size());
}

std::optional<std::uint32_t> Module::find_function(std::string_view name) const {
  const auto found = listing_->function_names.find(name);
  return found == listing_->function_names.end() ? std::nullopt : std::optional(found->second);
}

std::string_view Module::function_name(std::uint32_t function) const {
  return listing_->functions.at(function).name;
}

const Signature& Module::signature(std::uint32_t function) const {
  return listing_->signatures[listing_->functions.at(function).signature];
}

std::optional<std::uint32_t> Module::entry() const { return listing_->entry; }
const std::vector<Import>& Module::imports() const { return listing_->imports; }
const std::vector<Term>& Module::strings() const { return listing_->strings; }
const std::vector<std::string>& Module::declarations() const { return listing_->declarations; }
const std::string& Module::global() const { return listing_->global; }
const std::vector<std::string>& Module::sections() const { return listing_->sections; }
Machine Module::machine() const { return listing_->machine; }

}  // namespace hostel::sst
