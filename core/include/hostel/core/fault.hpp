#pragma once

#include <new>
#include <string>
#include <type_traits>
#include <utility>

#include "hostel/core/error.hpp"

namespace hostel {

/// Ends an instruction part-way. It is caught where the instruction was entered, so it never
/// crosses guest code and never reaches a host.
struct Fault {
  Error error;
};

[[noreturn]] void raise_fault(ErrorCode code, std::string message);

Error out_of_memory_error();

void wait_for_memory() noexcept;

/// For a small step that must happen and has nobody to fail to, such as telling a supervisor of an
/// exit. If memory is refused it waits and tries again, so `body` must allocate before it acts.
template <class Body>
void insist(Body&& body) noexcept {
  for (;;) {
    try {
      body();
      return;
    } catch (const std::bad_alloc&) {
      wait_for_memory();
    }
  }
}

/// Calls `receive(Result<T>&&)` with `result`, or if that runs out of memory, with that error.
template <class Receive, class T>
void insist_on_giving(Receive& receive, Result<T>&& result) noexcept {
  bool is_first = true;
  insist([&] {
    if (!std::exchange(is_first, false)) result = Failure(out_of_memory_error());
    receive(std::move(result));
  });
}

template <class T>
struct ResultOf : std::type_identity<Result<T>> {};
template <class T>
struct ResultOf<Result<T>> : std::type_identity<Result<T>> {};

/// Runs `body`, turning a fault or a failed allocation into a failed result.
template <class Body>
typename ResultOf<std::invoke_result_t<Body>>::type catch_fault(Body&& body) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
      body();
      return success();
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
