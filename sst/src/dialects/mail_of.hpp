#pragma once

#include "hostel/core/vm/mail.hpp"

namespace hostel::sst {

/// The running actor's mail, for an instruction that is about to use it.
inline Mail& mail_of(Context& context) {
  if (context.around.mail == nullptr) {
    raise_fault(errors::no_actor, "this instruction needs an actor, and this is a one-shot run");
  }
  // It may take a lock or wake a thread, which is far slower than its one reduction.
  context.account.meter.hasten(100);
  return *context.around.mail;
}

}  // namespace hostel::sst
