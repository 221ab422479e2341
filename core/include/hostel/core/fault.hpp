#pragma once

#include <new>
#include <string>
#include <type_traits>

#include "hostel/core/error.hpp"

namespace hostel {

/// Ends an instruction part-way. It is caught where the instruction was entered, so it never
/// crosses guest code and never reaches a host.
struct Fault {
  Error error;
};

[[noreturn]] void raise_fault(ErrorCode code, std::string message);

Error out_of_memory_error();

/// Runs `body`, turning a fault or a failed allocation into a failed result.
template <class Body>
Result<std::invoke_result_t<Body>> catch_fault(Body&& body) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
      body();
      return {};
    } else {
      return body();
    }
  } catch (Fault& fault) {
    return Failure(std::move(fault.error));
  } catch (const std::bad_alloc&) {
    return Failure(out_of_memory_error());
  }
}

}  // namespace hostel
