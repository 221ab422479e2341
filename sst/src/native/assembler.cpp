#include "native/assembler.hpp"

#include <stdexcept>

namespace hostel::sst::native {
namespace {

int code_of(Condition condition) { return static_cast<int>(condition); }

std::uint8_t short_distance(std::int64_t distance) {
  if (distance < -128 || distance > 127) throw std::logic_error("a short jump is too long");
  return static_cast<std::uint8_t>(distance);
}

}  // namespace

Label Assembler::new_labels(std::uint32_t count) {
  const auto first = static_cast<Label>(places_.size());
  places_.resize(places_.size() + count);
  return first;
}

void Assembler::distance_to(Label label) {
  dd(0);
  fixups_.push_back({here(), label});
}

void Assembler::jump(Label label) {
  db(0xE9);
  distance_to(label);
}

void Assembler::jump_if(Condition condition, Label label) {
  db(0x0F);
  db(0x80 | code_of(condition));
  distance_to(label);
}

void Assembler::call_label(Label label) {
  db(0xE8);
  distance_to(label);
}

void Assembler::load_address_in_rcx(Label label) {
  for (const int each : {0x48, 0x8D, 0x0D}) db(each);
  distance_to(label);
}

void Assembler::set_al(Condition condition) {
  for (const int each : {0x0F, 0x90 | code_of(condition), 0xC0}) db(each);
}

std::uint32_t Assembler::skip_if(Condition condition) {
  db(0x70 | code_of(condition));
  db(0);
  return here();
}

void Assembler::land(std::uint32_t skip) { rewrite(skip - 1, short_distance(here() - skip), 1); }

void Assembler::loop_if(Condition condition, std::uint32_t place) {
  db(0x70 | code_of(condition));
  db(short_distance(std::int64_t{place} - here() - 1));
}

std::span<const std::uint8_t> Assembler::finish() {
  for (const Fixup& fixup : fixups_) rewrite(fixup.end - 4, place_of(fixup.label) - fixup.end, 4);
  return {getCode(), getSize()};
}

}  // namespace hostel::sst::native
