#include "caf/errors.hpp"

#include <caf/exit_reason.hpp>
#include <caf/make_message.hpp>
#include <caf/sec.hpp>

namespace hostel {
namespace {

// An error's code is its category plus one, and its context `[reason, message, trace, detail]`,
// without the last if there is none. An exit's context is just its reason.
constexpr caf::atom_value error_kind = caf::atom("hostel");
constexpr caf::atom_value exit_kind = caf::atom("hostelexit");

using Frame = std::tuple<std::string, std::string, std::uint32_t>;

Term context_of(const caf::error& error, caf::atom_value kind) {
  const bool has_term = error && error.category() == kind && error.context().match_elements<Term>();
  return has_term ? error.context().get_as<Term>(0) : Term();
}

}  // namespace

caf::error to_caf(const Error& error) {
  std::vector<Frame> trace;
  for (const TraceFrame& frame : error.trace)
    trace.emplace_back(frame.function, frame.file, frame.line);
  std::vector<Term> parts{error.reason, error.message, to_term(trace)};
  if (error.detail) parts.push_back(*error.detail);
  return {static_cast<std::uint8_t>(static_cast<int>(error.category) + 1), error_kind,
          caf::make_message(Term::list_of(parts))};
}

Error from_caf(const caf::error& error) {
  const Term parts = context_of(error, error_kind);
  if (parts.kind() == Kind::list && error.code() <= category_count) {
    const std::string reason = parts[0].as_string().value_or("");
    Error found({static_cast<Category>(error.code() - 1), reason},
                parts[1].as_string().value_or(""), parts.find(3));
    for (auto& [function, file, line] :
         from_term<std::vector<Frame>>(parts[2]).value_or(std::vector<Frame>())) {
      found.trace.push_back({std::move(function), std::move(file), line});
    }
    return found;
  }
  const Term reason = reason_of(error);
  if (reason == "noconnection") return {errors::noconnection, "the other node cannot be reached"};
  if (reason == "noproc") return {errors::noproc, "there is no such actor"};
  if (error == caf::sec::request_timeout) return {errors::timeout, "no answer came in time"};
  return {errors::stopped, "the actor stopped or refused; the detail is its reason", reason};
}

caf::error exit_error(const Term& reason) { return {1, exit_kind, caf::make_message(reason)}; }

Term reason_of(const caf::error& error) {
  using caf::exit_reason;
  if (!error || error == exit_reason::normal) return "normal";
  if (error.category() == exit_kind) return context_of(error, exit_kind);
  if (error == exit_reason::remote_link_unreachable || error == caf::sec::remote_lookup_failed ||
      error == caf::sec::disconnect_during_handshake || error == caf::sec::cannot_connect_to_node) {
    return "noconnection";
  }
  if (error == exit_reason::unknown) return "noproc";
  if (error == exit_reason::kill) return "killed";
  if (error == exit_reason::user_shutdown) return "shutdown";
  return list("caf", caf::to_string(error.category()), error.code());
}

}  // namespace hostel
