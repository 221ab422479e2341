#include "hostel/codepool/program.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "hostel/core/fault.hpp"

namespace hostel {
namespace {

// No part but the last can hold a zero byte, so no two different lists of parts hash alike.
Result<std::string> sha256(std::initializer_list<std::string_view> parts) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  bool is_sound = context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1;
  for (const std::string_view part : parts) {
    is_sound = is_sound && EVP_DigestUpdate(context.get(), "", 1) == 1 &&
               EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
  }
  std::array<unsigned char, 32> digest{};
  if (!is_sound || EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) != 1) {
    return Failure(out_of_memory_error());
  }
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

Result<std::string> read_source_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  std::string text;
  std::array<char, 16'384> piece;
  while (file && text.size() <= sst::max_source_bytes && std::feof(file.get()) == 0 &&
         std::ferror(file.get()) == 0) {
    text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
  }
  if (file && std::ferror(file.get()) == 0) return text;
  const std::string cause = std::generic_category().message(errno);
  return failure(errors::not_found, fmt::format("cannot read {}: {}", printable(path), cause));
}

Result<Program> Program::from_text(std::string_view source, ProgramOptions options) {
  return catch_fault([&]() -> Result<Program> {
    if (options.window == 0) return failure(errors::bad_argument, "`window` must be above zero");
    if (options.name.empty()) options.name = "program.sst";
    if (options.section == "root") options.section.clear();
    auto module = sst::Module::read(source, {options.name, options.section, options.machine});
    if (!module) return Failure(std::move(module.error()));
    auto hash = sha256({options.machine.type().name(), options.section, source});
    if (!hash) return Failure(std::move(hash.error()));
    return Program(std::make_shared<const Data>(
        Data{std::move(*module), std::move(*hash), std::move(options.name), options.window}));
  });
}

Result<Program> Program::from_file(const std::string& path, ProgramOptions options) {
  if (options.name.empty()) options.name = path;
  return read_source_file(path).and_then(
      [&](const std::string& source) { return from_text(source, std::move(options)); });
}

std::vector<std::string> Program::exports() const {
  std::vector<std::string> names;
  for (std::uint32_t i = 0; i < module().function_count(); ++i) {
    names.emplace_back(module().function_name(i));
  }
  return names;
}

}  // namespace hostel
