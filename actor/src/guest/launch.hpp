#pragma once

#include "hostel/actor/process/spawn.hpp"
#include "hostel/codepool/grant.hpp"
#include "tenant.hpp"

namespace hostel {

enum class Hook : std::uint8_t {
  init,
  handle_call,
  handle_cast,
  handle_info,
  handle_continue,
  terminate,
  code_change,
};

std::string_view name_of(Hook hook);

struct Launch {
  std::optional<std::uint32_t> function_of(Hook hook) const {
    return functions[static_cast<std::size_t>(hook)];
  }
  Error missing(Hook hook) const;
  void describe(ActorInfo& info) const;

  Grant grant;
  Ref<Tenant> tenant;
  ProgramTally* tally;
  MailboxLimits limits;
  bool calls_host;
  std::array<std::optional<std::uint32_t>, static_cast<std::size_t>(Hook::code_change) + 1>
      functions;
};

}  // namespace hostel
