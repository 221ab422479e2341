#pragma once

#include "hostel/actor/caf.hpp"

namespace hostel {

/// An exit's reason as CAF carries it, and back.
caf::error exit_error(const Term& reason);
Term reason_of(const caf::error& error);

}  // namespace hostel
