#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hostel/sst/module.hpp"

namespace hostel {

struct ProgramOptions {
  std::string name;     ///< In diagnostics, traces and metrics. By default the file's path.
  std::string section;  ///< A path such as `a/b`. By default the root.
  Machine machine;
  std::optional<std::size_t> window;  ///< Confines it to the pool's first so many slots.
};

/// A verified guest program. Immutable, cheap to copy, and safe to use from any thread.
class Program {
 public:
  /// Fails with a `parse` or `verify` error that lists every problem, or with an `api` error.
  static Result<Program> from_text(std::string_view source, ProgramOptions options = {});
  static Result<Program> from_file(const std::string& path, ProgramOptions options = {});

  /// SHA-256 of its content, section and machine, in hexadecimal.
  const std::string& hash() const { return data_->hash; }
  const std::string& name() const { return data_->name; }
  std::optional<std::size_t> window() const { return data_->window; }
  /// The names of its functions, in the order of the text.
  std::vector<std::string> exports() const;
  /// Signatures, imports, and the header's declarations.
  const sst::Module& module() const { return data_->module; }

  /// Whether this is a copy of `other`, and so alike in name and window too.
  bool is_same(const Program& other) const { return data_ == other.data_; }

 private:
  struct Data {
    sst::Module module;
    std::string hash;
    std::string name;
    std::optional<std::size_t> window;
  };

  explicit Program(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

/// A file's bytes, up to just past the limit on a source file. Fails with `api/not_found`.
Result<std::string> read_source_file(const std::string& path);

}  // namespace hostel
