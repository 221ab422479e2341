#include "hostel/core/vm/context.hpp"

namespace hostel {

void Context::enter_host_code() {
  around.overseer->before_host_code();
  account.meter.start_clock();
}

// Without memory for the error `fault` stays null, which the engine reads as `out_of_memory`.
Status Context::fail(Error&& error) noexcept {
  fault.reset(new (std::nothrow) Error(std::move(error)));
  return Status::faulted;
}

Status Context::fail_with_current_exception() noexcept {
  try {
    throw;
  } catch (Fault& raised) {
    return fail(std::move(raised.error));
  } catch (const std::bad_alloc&) {
    return fail(out_of_memory_error());
  } catch (const std::exception& exception) {
    around.overseer->report_host_fault(exception.what());
  } catch (...) {
    around.overseer->report_host_fault("an exception of an unknown type");
  }
  insist([&] {
    fail({errors::component, "a component of the machine threw; see the host's log"});
  });
  return Status::faulted;
}

Scratch& Context::scratch() {
  if (!made) made = std::make_unique<Scratch>();
  return *made;
}

}  // namespace hostel
