#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "hostel/core/reply.hpp"
#include "hostel/core/vm/context.hpp"

namespace hostel {

/// What the `host` device asks of the spec under which it runs.
class HostCalls {
 public:
  enum class Door : std::uint8_t { binding, syscall };

  /// Makes the reply that a binding finishes later. An error in it faults the guest.
  class Later {
   public:
    virtual Ref<Reply> reply() = 0;

   protected:
    ~Later() = default;
  };

  /// Returns the answer, or nothing after it has asked `later` for a reply. May raise a fault.
  virtual std::optional<Term> call(Context& context, Door door, std::string_view name,
                                   std::span<const Term> arguments, Later& later) = 0;

 protected:
  ~HostCalls() = default;
};

}  // namespace hostel
