#include "dialects/variants.hpp"
#include "lower/passes.hpp"

namespace hostel::sst {
namespace {

// Slots are made in order, so a frame's parameters come before its other locals.
void lay_out_terms(const Routine& routine, Frame& frame, Unit& unit) {
  frame.first_term = static_cast<std::uint32_t>(unit.term_slots.size());
  for (const SlotKind kind : {SlotKind::term_local, SlotKind::term_temporary}) {
    for (std::uint32_t slot = 0; slot < routine.slots.size(); ++slot) {
      if (routine.slots[slot] != kind) continue;
      unit.term_slots.push_back(slot);
      ++frame.terms;
      if (kind == SlotKind::term_local) ++frame.term_locals;
      if (slot < frame.first_parameter + frame.parameters) ++frame.term_parameters;
    }
  }
}

void lay_out_frames(const Listing& listing, const std::vector<Routine>& routines, Unit& unit) {
  // A raw word can name any function, so an indirect call may reach all of its signature.
  std::vector<std::uint32_t> largest(listing.signatures.size());
  for (std::size_t i = 0; i < routines.size(); ++i) {
    Frame& frame = unit.frames[i];
    frame.size = static_cast<std::uint32_t>(routines[i].slots.size());
    lay_out_terms(routines[i], frame, unit);
    std::uint32_t& of_signature = largest[listing.functions[i].signature];
    of_signature = std::max(of_signature, frame.size);
  }
  for (std::size_t i = 0; i < routines.size(); ++i) {
    std::uint32_t callee = 0;
    for (const Op& op : routines[i].ops) {
      if (op.code == OpCode::call) callee = std::max(callee, unit.frames[op.target].size);
      if (op.code == OpCode::call_indirect) callee = std::max(callee, largest[op.target]);
    }
    unit.frames[i].reach = unit.frames[i].size + callee;
  }
}

}  // namespace

std::vector<Routine> lower(const Listing& listing, const Tracer& tracer, Unit& unit) {
  unit.listing_operands = bind_listing(listing);
  if (tracer) unit.tracer_operands = bind_tracer(listing, tracer);
  unit.frames.resize(listing.functions.size());
  std::vector<Routine> routines;
  routines.reserve(listing.functions.size());
  for (std::uint32_t function = 0; function < listing.functions.size(); ++function) {
    simplify_flow(routines.emplace_back(translate(listing, function, unit)));
  }
  inline_calls(routines, unit);
  for (std::size_t i = 0; i < routines.size(); ++i) analyze_liveness(routines[i], unit.frames[i]);
  lay_out_frames(listing, routines, unit);
  return routines;
}

}  // namespace hostel::sst
