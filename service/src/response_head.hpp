#pragma once

#include "http.hpp"

namespace hostel::service {

/// Sets `head` to all that goes before the response's body. `version` is 10 or 11.
void write_head(std::string& head, const Response& response, unsigned version, bool keeps_alive);

}  // namespace hostel::service
