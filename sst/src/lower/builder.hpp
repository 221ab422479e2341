#pragma once

#include <array>
#include <initializer_list>

#include "lower/routine.hpp"

namespace hostel::sst {

/// A value on the operand stack. Until something forces a copy, it is only where the value already
/// is: a constant, a local, or the temporary of its own depth.
struct Pending {
  Type type;
  Arg place;
};

/// Builds one routine, while keeping a picture of the guest's operand stack.
///
/// Between blocks every value is in its depth's integer or term temporary. Within one, only the
/// top few may be elsewhere, so that no instruction has to look far down the stack.
class Builder {
 public:
  Builder(const Listing& listing, std::uint32_t function, Unit& unit);

  const Listing& listing() const { return listing_; }
  Unit& unit() { return unit_; }
  Routine& routine() { return routine_; }

  /// Later operations belong to this place in the source.
  void locate(std::uint32_t at);
  std::uint32_t site();

  /// Starts a block whose stack is `stack` of the listing.
  void begin_block(std::uint32_t stack);
  /// Adds to what the current block costs.
  void charge(std::uint64_t reductions);
  std::uint32_t new_label() { return routine_.labels++; }

  std::uint32_t depth() const;
  void push(Pending value);
  Pending pop();
  /// Puts every value where the next block expects it.
  void settle_stack();

  Pending local(std::uint32_t index) const;
  void store(std::uint32_t index, Pending value);
  Pending temporary(Type type, std::uint32_t depth);

  /// How an operation takes a value, or gives one.
  Arg input(const Pending& value, Use use) const;
  Arg output(const Pending& value) const;

  Op& emit(Op op, std::span<const Arg> in = {}, std::span<const Arg> out = {});
  void move(const Pending& to, const Pending& from);
  void drop(const Pending& value);
  /// Runs an instruction with one result, which goes to the temporary at `depth`.
  Pending apply(const InstructionInfo& info, std::initializer_list<Arg> in, std::uint32_t depth,
                const BoundOperands* bound = nullptr);
  void branch(const InstructionInfo& test, Arg left, Arg right, bool when, std::uint32_t label);
  /// Takes back the last operation if all it did was compute `value`.
  std::optional<Op> retract(const Pending& value);
  /// For a term that will only be read, and never kept: if it has just been copied from a constant
  /// of the module, it becomes that constant.
  void lend_constant(Pending& value);

  // Each of these gives the value as it is, or one in the temporary at `depth`.
  Pending convert(const Pending& value, Type to, std::uint32_t depth);
  /// Makes a raw word a proper value of a 32-bit type or a bool.
  Pending narrow(const Pending& value, Type to, std::uint32_t depth);
  Pending box(const Pending& value, std::uint32_t depth);
  Pending constant_term(const Term& term, std::uint32_t depth);

 private:
  void settle(std::size_t index, bool for_next_block);
  bool is_temporary(const Pending& value) const;

  const Listing& listing_;
  std::uint32_t function_;
  Unit& unit_;
  Routine routine_;

  std::uint32_t at_ = 0;
  std::uint32_t site_ = none;
  std::size_t block_start_ = 0;  // The block's charge.

  std::uint32_t first_local_slot_ = 0;
  std::uint32_t first_temporary_slot_ = 0;
  std::array<std::vector<std::uint32_t>, 3> temporaries_;  // Integer, float and term, by depth.

  std::uint32_t base_ = 0;       // What is left of the stack with which the block began.
  std::vector<Pending> pushed_;  // What lies above it.
};

}  // namespace hostel::sst
