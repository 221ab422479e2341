#pragma once

#include "hostel/core/vm/instruction.hpp"

namespace hostel {

enum class Intrinsic : std::uint8_t {
  none,

  // Their stack effects depend on their operands, so the verifier and the lowering carry them out.
  constant,
  load,
  store,
  dup,
  drop,
  swap,
  br,
  cond_br,
  call,
  call_indirect,
  ret,
  halt,
  heap_alloc,
  make,
  match,
  box,
  unbox,
  convert,

  // The reader or the verifier takes note of these.
  print,
  fail,
  invoke,
  syscall,

  // The engines do these in line, and call their `execute` in the rare cases.
  add,
  sub,
  mul,
  div,
  rem,
  neg,
  shl,
  shr,
  rol,
  ror,
  bit_and,
  bit_or,
  bit_xor,
  logic_not,
  logic_and,
  logic_or,
  logic_xor,
  eq,
  ne,
  lt,
  gt,
  le,
  ge,
  sqrt,
  floor,
  abs,
  convert_typed,
  box_typed,
  unbox_typed,
  len,
  equal,
  get,
  get_or,
  has,
  put,
  push,
  pop,
  value_of,
  get_item,
  resolve_function,
  get_at,
  put_at,
  has_kind,
  is_list_of,
  leaf_item,
};

constexpr bool is_comparison(Intrinsic intrinsic) {
  return intrinsic >= Intrinsic::eq && intrinsic <= Intrinsic::ge;
}

}  // namespace hostel
