#pragma once

#include <map>

#include "text/lexer.hpp"
#include "text/listing.hpp"

namespace hostel::sst {

/// Collects the locals of the function that is being read, by name and by number.
class Locals {
 public:
  Locals(Source& source, Listing& listing)
      : source_(source),
        listing_(listing),
        first_(static_cast<std::uint32_t>(listing.locals.size())) {}

  bool add_parameter(const Token& name, Type type);
  /// For `$name`, `$3` or `3`: its index among the function's locals.
  std::optional<std::uint32_t> find(const Token& token);
  /// Numbers the named locals, after the highest number that the function uses.
  void finish(Function& function);

 private:
  std::optional<std::uint32_t> add(const Token& token, Local local);

  Source& source_;
  Listing& listing_;
  std::uint32_t first_;
  bool is_full_ = false;
  std::map<std::string_view, std::uint32_t> by_name_;
  std::map<std::uint32_t, std::uint32_t> by_number_;
};

}  // namespace hostel::sst
