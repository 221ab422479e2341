#pragma once

// For hosts that use CAF themselves. This is the only header that includes CAF's.
//
// To CAF, an actor of the runtime takes these messages:
//
//   request(guest, timeout, Term)      handle_call; answered with a Term, or an error for from_caf
//   send(guest, Term)                  handle_info
//   send(guest, cast_atom::value, Term)  handle_cast
//   an exit_msg with a reason          stops it; exit_reason::kill kills it
//
// and it sends the same to a CAF actor that it is given. It can be monitored and linked with. An
// exit with `normal` is CAF's normal exit, and any other is an error whose detail is the reason.

#include <caf/actor.hpp>
#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/atom.hpp>
#include <caf/error.hpp>
#include <functional>

#include "hostel/actor/runtime.hpp"

namespace hostel {

using cast_atom = caf::atom_constant<caf::atom("cast")>;

struct CafOptions {
  /// Adds modules, message types and settings, before the system starts.
  std::function<void(caf::actor_system_config&)> configure;
};

/// It lasts as long as the runtime. Its actors share the workers with guests, as one more scope,
/// and those that are left when the runtime is destroyed are ended. The host must first end
/// detached and blocking ones, and `lazy_init` ones that have had no message.
///
/// CAF makes the destructor wait for any other thread of the host that has spawned an actor, until
/// that thread ends or calls `caf::logger::set_current_actor_system(nullptr)`.
caf::actor_system& caf_system(const Runtime& runtime);

/// The CAF actor of the handle's current life. Null if it has none.
caf::actor to_caf(const Actor& actor);
/// A handle on any CAF actor, local or remote, for hosts and guests. The runtime holds such an
/// actor until it exits.
Actor from_caf(const Runtime& runtime, const caf::actor& actor);

caf::error to_caf(const Error& error);
/// CAF's own errors become `call/noconnection`, `call/noproc`, `call/timeout` or `call/stopped`.
Error from_caf(const caf::error& error);

/// How CAF carries terms between nodes. One that is malformed or too deep is an error.
caf::error inspect(caf::serializer& sink, Term& term);
caf::error inspect(caf::deserializer& source, Term& term);

}  // namespace hostel
