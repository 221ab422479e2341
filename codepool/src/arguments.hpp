#pragma once

// Between a host's values and the typed words of a one-shot run.

#include "hostel/core/value.hpp"
#include "hostel/sst/fiber.hpp"

namespace hostel {

/// A scalar argument's bits, unless the value does not fit the type.
std::optional<Word> to_scalar(const Value& value, Type type, const sst::Module& module);

/// Copies a result out of the guest, and takes its words from `room`: the results together are one
/// message. May raise a fault.
Value to_value(sst::Fiber::Slot slot, const sst::Module& module, Meter& meter, std::int64_t& room);

}  // namespace hostel
