#pragma once

#include <boost/json/value.hpp>

#include "hostel/core/convert.hpp"

namespace hostel {

/// Lets `boost::json::value` be used with `to_term`, `from_term` and bindings, under the rules of
/// `to_json` and `from_json`.
template <>
struct Convert<boost::json::value> {
  static Term to(const boost::json::value& value);
  static Result<boost::json::value> from(const Term& term);
};

}  // namespace hostel
