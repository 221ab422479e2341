#pragma once

// Native code for one routine. The registers:
//
//   rbp  the guest's frame      r15  the Fiber      r14  the meter's fuel
//   rax, rcx, rdx, xmm0, xmm1   scratch, within one operation
//   all the others              the routine's hot slots, for its whole length
//
// Terms stay in their frame slots, so a fault needs no map of registers. A guest's call uses the
// processor's `call` and `ret`, so that returns are predicted, but the callee moves its return
// address to its frame at once: the host's stack never grows, and a fiber stops by just leaving.
//
// Every call to C++ that may fault or allocate goes through the routine's own `call_out`, which
// saves the hot registers and leaves the engine unless the function says `Status::done`.

#include <deque>
#include <functional>

#include "dialects/quick.hpp"
#include "engine.hpp"
#include "native/assembler.hpp"

namespace hostel::sst::native {

using namespace Xbyak::util;  // The registers' names.
using Xbyak::Address;
using Xbyak::Reg;
using Xbyak::Reg64;
using Xbyak::Xmm;

struct ReturnPoint {
  std::uint32_t offset;
  std::uint32_t site;
};

/// What the routines of one module share.
struct Image {
  Label entry_of(std::uint32_t routine) const {
    return static_cast<Label>(static_cast<std::uint32_t>(first_entry) + routine);
  }

  Assembler& code;
  const Listing& listing;
  const Unit& unit;
  std::size_t max_bytes;
  Label first_entry;
  Label entry_table;  ///< For each routine, its distance from the end of its place here.
  Label leave;        ///< Returns to C++ with the status in eax.
  std::vector<ReturnPoint> return_points;
};

/// The members of the fiber that native code uses.
namespace field {
Address fuel();
Address heap_used();
Address heap_room();
Address io(std::size_t index);
Address frame();
Address stack_end();
Address resume_at();
Address resume_via();
Address blocks();
}  // namespace field

/// The members of a node. A term's word is its node's address plus one.
namespace node {
inline Address refs(const Reg64& term) { return dword[term + offsetof(heap::Node, refs) - 1]; }
inline Address kind(const Reg64& term) { return byte[term + offsetof(heap::Node, kind) - 1]; }
inline Address level(const Reg64& term) { return byte[term + offsetof(heap::Node, level) - 1]; }
inline Address count(const Reg64& term) { return byte[term + offsetof(heap::Node, count) - 1]; }
inline Address capacity(const Reg64& term) {
  return byte[term + offsetof(heap::Node, capacity) - 1];
}
inline Address size(const Reg64& term) { return qword[term + offsetof(heap::Node, size) - 1]; }
inline constexpr std::size_t first_slot = sizeof(heap::Node) - 1;
inline constexpr std::size_t first_byte = first_slot + sizeof(Word);
}  // namespace node

class Emitter {
 public:
  Emitter(Image& image, const Routine& routine, std::uint32_t index);
  void emit();

 private:
  // places.cpp: where values are.
  const Reg64* register_of(const Arg& arg) const;
  const Xmm* xmm_of(const Arg& arg) const;
  static Address home(std::size_t slot);
  void load(const Reg64& into, const Arg& arg);
  void load(const Xmm& into, const Arg& arg);
  /// The argument's own register, or else `scratch` after loading it.
  Reg64 in_register(const Arg& arg, const Reg64& scratch);
  Xmm in_xmm(const Arg& arg, const Xmm& scratch);
  void store(const Arg& out, const Reg64& value);
  void store(const Arg& out, const Xmm& value);
  /// Writes an input to memory as its `Use` says. Uses rcx.
  void pass(const Address& to, const Arg& arg);
  void acquire(const Reg64& into, const Arg& arg);
  void retain(const Reg64& term);
  /// These keep rax.
  void release_rcx();
  void release_if_last(const Arg& arg);
  void put_result(const Arg& out);
  /// For the hot slots in `mask`.
  void spill(std::uint32_t mask);
  void reload(std::uint32_t mask);

  // emitter.cpp: control, calls, and the way out to C++.
  void emit_entry();
  void emit(const Op& op);
  void emit_branch(const Op& op);
  void emit_resolve_function(const Op& op);
  void emit_call(const Op& op);
  void emit_ret(const Op& op);
  void emit_return(std::uint32_t empty);
  void emit_call_out();
  void begin_step(const Op& op);
  void finish_step(const Op& op);
  template <class Function>
  void call_out(Function* function, Word argument, std::uint32_t site) {
    call_out_to(std::bit_cast<Word>(function), argument, site);
  }
  void call_out_to(Word function, Word argument, std::uint32_t site);
  /// Calls a function that cannot fault, on the operation's first two inputs and the context.
  void call_plain(Word function, const Op& op);
  Label label(std::uint32_t index) const;
  /// A label for code that is placed after the routine, out of the common path's way.
  Label cold(std::function<void()> body);
  /// A cold path that runs the whole step through C++, and goes on after the current operation.
  Label slow_step(const Op& op);
  Label after_op();

  // scalars.cpp and division.cpp. Those that return false have emitted nothing.
  bool emit_scalar(const Op& op);
  Condition emit_comparison(const Op& op);
  void emit_integer(const Op& op);
  void emit_shift(const Op& op);
  void emit_logic(const Op& op);
  bool emit_float(const Op& op);
  bool emit_conversion(const Op& op);
  void emit_division(const Op& op);
  void emit_division_by(const Op& op, Word divisor);
  void load_extended(const Reg64& into, const Arg& arg, Type type);

  // terms.cpp
  bool emit_term(const Op& op);
  void emit_new_node(const Op& op);
  void emit_test(const Op& op, Label mismatch);
  void emit_box(const Op& op);
  void emit_unbox(const Op& op);
  void emit_length(const Op& op);
  void emit_equal(const Op& op);
  void expect_node(const Reg64& term, Kind kind, Label otherwise);

  // allocation.cpp
  /// Leaves an uninitialized block in rax, counted in the heap. Uses rcx and rdx.
  void allocate(std::size_t words, Label otherwise);
  void emit_destroy();

  // collections.cpp
  void emit_look_up(const Op& op);
  void emit_get_at(const Op& op);
  bool emit_update(const Op& op);
  bool emit_pop(const Op& op);
  void emit_get_item(const Op& op);
  void descend_list(const Op& op, Label otherwise, bool is_writing);
  void find_place(const Op& op, quick::Find find, Label slow, bool must_exist);

  const Arg& in(const Op& op, std::size_t index = 0) const { return routine_.inputs(op)[index]; }
  const Arg& out(const Op& op) const { return routine_.outputs(op)[0]; }

  Image& image_;
  Assembler& code_;
  const Routine& routine_;
  const Frame& frame_;
  std::uint32_t index_;

  std::vector<std::int8_t> registers_;  // By slot: an index into its class's registers, or -1.
  std::uint32_t clobbered_ = 0;         // The hot slots whose registers C++ may change.
  Label first_label_;
  Label call_out_;
  Label destroy_;
  Label return_;
  bool destroys_ = false;
  bool shares_return_ = false;
  std::optional<Label> after_op_;
  std::deque<std::pair<Label, std::function<void()>>> cold_;  // A body may add more.
};

inline bool fits_immediate(Word word) {
  return static_cast<std::int64_t>(word) == static_cast<std::int32_t>(word);
}

}  // namespace hostel::sst::native
