#pragma once

// All that a host needs to embed the runtime, except CAF's side of it (<hostel/actor/caf.hpp>) and
// conversions to Boost.JSON (<hostel/core/boost_json.hpp>).

#include "hostel/actor/asio.hpp"
#include "hostel/actor/node.hpp"
#include "hostel/actor/runtime.hpp"
#include "hostel/core/json.hpp"
#include "hostel/supervisor/asio.hpp"
#include "hostel/supervisor/supervisor.hpp"
