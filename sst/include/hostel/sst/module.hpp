#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hostel/core/error.hpp"
#include "hostel/sst/machine.hpp"

namespace hostel::sst {

inline constexpr std::size_t max_source_bytes = std::size_t{16} << 20;

struct Listing;

struct Signature {
  std::vector<Type> parameters;
  std::vector<Type> results;

  auto operator<=>(const Signature&) const = default;
};

/// As SST spells it: `(term, i64) -> term`.
std::string to_string(const Signature& signature);

/// A binding or a syscall that a program uses.
struct Import {
  std::string name;
  std::uint32_t arguments = 0;
  bool is_syscall = false;

  auto operator<=>(const Import&) const = default;
};

struct ReadOptions {
  std::string file = "program.sst";  ///< The name in diagnostics and traces.
  std::string section;               ///< A path such as `a/b`. Empty for the root.
  Machine machine;
};

/// One section of a source file, verified. Immutable, and safe to use from any thread.
/// Functions are numbered in the order of the text.
class Module {
 public:
  /// Fails with a `parse` or `verify` error that lists every problem, or with `api/not_found` if
  /// there is no such section.
  static Result<Module> read(std::string_view source, const ReadOptions& options = {});

  /// The same checks, on every section of the file.
  static Result<> check_all(std::string_view source, const ReadOptions& options = {});

  std::uint32_t function_count() const;
  std::optional<std::uint32_t> find_function(std::string_view name) const;
  std::string_view function_name(std::uint32_t function) const;
  const Signature& signature(std::uint32_t function) const;
  /// `main_function` of the metadata, or else `@main`.
  std::optional<std::uint32_t> entry() const;

  const std::vector<Import>& imports() const;
  /// The table that `str` values index.
  const std::vector<Term>& strings() const;
  /// The header's declarations other than `metadata`, as text.
  const std::vector<std::string>& declarations() const;
  /// The file's global block, as text.
  const std::string& global() const;
  /// The paths of the file's first hundred sections, other than the root.
  const std::vector<std::string>& sections() const;
  Machine machine() const;

  const Listing& listing() const { return *listing_; }

 private:
  explicit Module(std::shared_ptr<const Listing> listing) : listing_(std::move(listing)) {}

  std::shared_ptr<const Listing> listing_;
};

}  // namespace hostel::sst
