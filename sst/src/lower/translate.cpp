#include "dialects/intrinsic.hpp"
#include "dialects/variants.hpp"
#include "lower/passes.hpp"
#include "lower/shapes.hpp"

namespace hostel::sst {
namespace {

// A block is charged as a whole, so its length is how far a guest can run past a limit unchecked.
constexpr std::uint32_t longest_block = 1'024;
// Templates, patterns and frames up to these sizes are part of their instruction's one reduction.
constexpr std::uint32_t free_shape_nodes = 16;
constexpr std::size_t free_frame_slots = 128;

class Translator {
 public:
  Translator(const Listing& listing, std::uint32_t function, Unit& unit)
      : listing_(listing),
        index_(function),
        function_(listing.functions[function]),
        builder_(listing, function, unit),
        labels_(function_.end - function_.begin, none) {}

  Routine run() {
    builder_.begin_block(0);
    const auto parameters = builder_.unit().frames[index_].parameters;
    for (std::uint32_t i = parameters; i < function_.local_count; ++i) {
      const Pending local = builder_.local(i);
      if (local.type != Type::term) builder_.move(local, {local.type, Arg::constant(0)});
    }
    for (std::uint32_t address = function_.begin; address < function_.end; ++address) {
      if (listing_.code[address].stack != none) translate(address);
    }
    for (const Mismatch& mismatch : mismatches_) {
      builder_.emit({.code = OpCode::label, .target = mismatch.label});
      builder_.drop(mismatch.subject);
      jump(mismatch.address);
    }
    Routine& routine = builder_.routine();
    if (routine.slots.size() > free_frame_slots) {
      routine.ops.front().target += static_cast<std::uint32_t>(routine.slots.size() / 8);
    }
    return std::move(routine);
  }

 private:
  // Where a failed match frees its subject on the way to its label.
  struct Mismatch {
    std::uint32_t label;
    Pending subject;
    std::uint32_t address;
  };

  std::uint32_t operand(std::size_t index) const { return listing_.index(*instruction_, index); }

  std::uint32_t label_of(std::uint32_t address) {
    std::uint32_t& label = labels_[address - function_.begin];
    if (label == none) label = builder_.new_label();
    return label;
  }

  void jump(std::uint32_t address) {
    builder_.emit({.code = OpCode::jump, .target = label_of(address)});
    falls_through_ = false;
  }

  void translate(std::uint32_t address) {
    instruction_ = &listing_.code[address];
    builder_.locate(instruction_->at);
    if (instruction_->is_target || block_length_ >= longest_block) {
      if (falls_through_) builder_.settle_stack();
      if (instruction_->is_target)
        builder_.emit({.code = OpCode::label, .target = label_of(address)});
      builder_.begin_block(instruction_->stack);
      block_length_ = 0;
    }
    falls_through_ = true;
    ++block_length_;
    builder_.charge(1);
    if (const BoundOperands* tracer = builder_.unit().tracer_operands.get()) {
      builder_.emit({.code = OpCode::step, .info = &variants().trace, .bound = tracer},
                    std::array{Arg::constant(index_), Arg::constant(address)});
    }
    if (instruction_->info->step != nullptr) {
      step(*instruction_->info);
    } else {
      control(*instruction_->info);
    }
  }

  void control(const InstructionInfo& info) {
    switch (info.intrinsic) {
      case Intrinsic::constant:
        return builder_.push({info.type, Arg::constant(listing_.operand(*instruction_, 0))});
      case Intrinsic::load: return builder_.push(builder_.local(operand(0)));
      case Intrinsic::store: return builder_.store(operand(0), builder_.pop());
      case Intrinsic::dup: return dup();
      case Intrinsic::drop: return builder_.drop(builder_.pop());
      case Intrinsic::swap: return swap();
      case Intrinsic::br: builder_.settle_stack(); return jump(operand(0));
      case Intrinsic::cond_br: return cond_br();
      case Intrinsic::call:
      case Intrinsic::call_indirect: return call(info.intrinsic == Intrinsic::call);
      case Intrinsic::ret: return ret();
      case Intrinsic::halt: return halt();
      case Intrinsic::heap_alloc: return heap_alloc();
      case Intrinsic::make:
        return builder_.push(lower_template(builder_, shape(), builder_.depth()));
      case Intrinsic::match: return match();
      default: break;
    }
    const Pending value = builder_.pop();
    const std::uint32_t depth = builder_.depth();
    if (info.intrinsic == Intrinsic::box) return builder_.push(builder_.box(value, depth));
    const auto type = static_cast<Type>(operand(0));
    if (info.intrinsic == Intrinsic::convert)
      return builder_.push(builder_.convert(value, type, depth));
    const Arg term = builder_.input(builder_.box(value, depth), Use::borrow);
    builder_.push(builder_.apply(variants().unbox(type), {term}, depth));
  }

  // The deepest first.
  std::vector<Pending>& pop(std::size_t count) {
    popped_.resize(count);
    while (count > 0) popped_[--count] = builder_.pop();
    return popped_;
  }

  Arg pass(const Pending& value, Input wanted, std::uint32_t depth) {
    if (wanted.type == Type::term) {
      return builder_.input(builder_.box(value, depth),
                            wanted.passing == Passing::owned ? Use::own : Use::borrow);
    }
    if (wanted.type != Type::word || !is_float(value.type)) return value.place;
    const Variants& all = variants();
    return builder_
        .apply(value.type == Type::f32 ? all.f32_to_word : all.f64_to_word, {value.place}, depth)
        .place;
  }

  void step(const InstructionInfo& spelled) {
    const InstructionInfo* info = &spelled;
    inputs_.clear();
    if (!info->pops.empty() && info->pops[0].passing == Passing::arguments) {
      const std::vector<Pending>& values = pop(operand(info->operands.size() - 1));
      const std::uint32_t depth = builder_.depth();
      const Pending list = lower_list(builder_, static_cast<std::uint32_t>(values.size()), depth,
                                      [&](std::uint32_t index, std::uint32_t) {
                                        return builder_.box(values[index], depth + index);
                                      });
      inputs_.push_back(builder_.input(list, Use::borrow));
    } else {
      std::vector<Pending>& values = pop(info->pops.size());
      if (info->intrinsic == Intrinsic::get && unbox_index(values[1])) info = &variants().get_at;
      if (info->intrinsic == Intrinsic::put && unbox_index(values[1])) info = &variants().put_at;
      if (only_compares_second(info->intrinsic)) builder_.lend_constant(values[1]);
      for (std::uint32_t i = 0; i < values.size(); ++i) {
        inputs_.push_back(pass(values[i], info->pops[i], builder_.depth() + i));
      }
    }
    finish({.code = OpCode::step, .info = info, .bound = instruction_->bound}, info->pushes);
    if (info->intrinsic == Intrinsic::fail) end_with_nothing();
  }

  // No path goes on from here, but the operations after must not be taken for one.
  void end_with_nothing() {
    builder_.emit({OpCode::halt});
    falls_through_ = false;
  }

  static bool only_compares_second(Intrinsic which) {
    return which >= Intrinsic::equal && which <= Intrinsic::has;
  }

  static bool unbox_index(Pending& key) {
    if (key.type == Type::term && key.place.is_constant && heap::is_small(key.place.value)) {
      key = {Type::i64, Arg::constant(heap::small_of(key.place.value))};
    }
    return key.type == Type::i64;
  }

  // Emits an operation on `inputs_`, and pushes its results.
  void finish(const Op& op, std::span<const Type> results) {
    const std::uint32_t depth = builder_.depth();
    outputs_.clear();
    for (std::uint32_t i = 0; i < results.size(); ++i) {
      outputs_.push_back(builder_.output(builder_.temporary(results[i], depth + i)));
    }
    builder_.emit(op, inputs_, outputs_);
    for (std::uint32_t i = 0; i < results.size(); ++i) {
      builder_.push({results[i], Arg::in_slot(outputs_[i].slot())});
    }
  }

  // A constant or a local can stand at any depth; a temporary only at its own.
  bool is_anywhere(const Pending& value) {
    return value.place.is_constant ||
           value.place.slot() <
               builder_.unit().frames[index_].first_parameter + function_.local_count;
  }

  void dup() {
    const Pending value = builder_.pop();
    builder_.push(value);
    if (is_anywhere(value)) return builder_.push(value);
    const Pending copy = builder_.temporary(value.type, builder_.depth());
    Arg from = builder_.input(value, Use::own);
    from.is_last = false;
    builder_.emit({OpCode::move}, std::array{from}, std::array{builder_.output(copy)});
    builder_.push(copy);
  }

  void swap() {
    const auto moved = [&](const Pending& value, std::uint32_t depth) {
      if (is_anywhere(value)) return value;
      const Pending to = builder_.temporary(value.type, depth);
      builder_.move(to, value);
      return to;
    };
    const Pending top = builder_.pop();
    const Pending second = builder_.pop();
    const std::uint32_t depth = builder_.depth();
    const Pending aside = moved(second, depth + 2);
    const Pending lower = moved(top, depth);
    const Pending upper = moved(aside, depth + 1);
    builder_.push(lower);
    builder_.push(upper);
  }

  // Settling the stack writes only temporaries below the test's operands, so it can go first.
  void cond_br() {
    const Pending condition = builder_.pop();
    Routine& routine = builder_.routine();
    const Op last = routine.ops.back();
    const bool fuses = last.code == OpCode::step && is_comparison(last.info->intrinsic);
    const InstructionInfo* test = variants().ne;
    std::array operands{condition.place, Arg::constant(0)};
    if (fuses && builder_.retract(condition)) {
      test = last.info;
      operands = {routine.inputs(last)[0], routine.inputs(last)[1]};
    }
    builder_.settle_stack();
    builder_.branch(*test, operands[0], operands[1], true, label_of(operand(0)));
    jump(operand(1));
  }

  void pass_exactly(std::span<const Type> types) {
    const std::vector<Pending>& values = pop(types.size());
    inputs_.clear();
    for (std::uint32_t i = 0; i < values.size(); ++i) {
      const Pending value = builder_.narrow(values[i], types[i], builder_.depth() + i);
      inputs_.push_back(builder_.input(value, Use::own));
    }
    if (values.size() > free_shape_nodes) builder_.charge(values.size());
  }

  void call(bool is_direct) {
    const std::uint32_t target = operand(is_direct ? 1 : 0);
    const Signature& signature =
        listing_.signatures[is_direct ? listing_.functions[target].signature : target];
    Arg callee;
    if (!is_direct) {
      const Arg index = builder_.pop().place;
      callee = builder_
                   .apply(variants().resolve_function, {index, Arg::constant(target)},
                          builder_.depth(), builder_.unit().listing_operands.get())
                   .place;
    }
    pass_exactly(signature.parameters);
    if (!is_direct) inputs_.push_back(callee);
    finish({.code = is_direct ? OpCode::call : OpCode::call_indirect, .target = target},
           signature.results);
  }

  void ret() {
    pass_exactly(listing_.signatures[function_.signature].results);
    // A local among these may also be a result, and the return releases the locals anyway.
    while (builder_.depth() > 0) {
      if (const Pending value = builder_.pop(); !is_anywhere(value)) builder_.drop(value);
    }
    builder_.emit({OpCode::ret}, inputs_);
    falls_through_ = false;
  }

  void halt() {
    builder_.settle_stack();
    std::vector<TypedSlot>& results = builder_.unit().halts[builder_.site()];
    inputs_.clear();
    for (const Pending& value : pop(builder_.depth())) {
      results.push_back({value.type, value.place.slot()});
      inputs_.push_back(value.place);
    }
    builder_.emit({OpCode::halt}, inputs_);
    falls_through_ = false;
  }

  void heap_alloc() {
    const Variants& all = variants();
    const std::vector<Pending>& items = pop(operand(0));
    const std::uint32_t depth = builder_.depth();
    const std::uint32_t above = depth + operand(0);
    const Pending object = builder_.apply(*all.heap_reserve, {Arg::constant(items.size())}, above);
    for (std::uint32_t i = 0; i < items.size(); ++i) {
      builder_.apply(*all.heap_push,
                     {object.place, pass(items[i], all.heap_push->pops[1], depth + i)}, above);
    }
    if (items.size() > free_shape_nodes) builder_.charge(items.size());
    const Pending result = builder_.temporary(Type::heap, depth);
    builder_.move(result, object);
    builder_.push(result);
  }

  const Shape& shape() {
    const Shape& root = listing_.shapes[operand(0)];
    if (root.size > free_shape_nodes) builder_.charge(root.size);
    block_length_ += root.size / free_shape_nodes;
    return root;
  }

  void match() {
    const Pending value = builder_.pop();
    builder_.settle_stack();
    const Pending subject = builder_.box(value, builder_.depth());
    std::uint32_t mismatch = label_of(operand(1));
    if (!is_anywhere(subject)) {
      mismatch = builder_.new_label();
      mismatches_.push_back({mismatch, subject, operand(1)});
    }
    lower_pattern(builder_, shape(), subject, mismatch);
    block_length_ = longest_block;  // What follows is paid for only if the pattern matched.
  }

  const Listing& listing_;
  std::uint32_t index_;
  const Function& function_;
  Builder builder_;
  const Instruction* instruction_ = nullptr;
  std::vector<std::uint32_t> labels_;
  std::vector<Mismatch> mismatches_;
  std::uint32_t block_length_ = 0;
  bool falls_through_ = true;
  std::vector<Pending> popped_;
  std::vector<Arg> inputs_;
  std::vector<Arg> outputs_;
};

}  // namespace

Routine translate(const Listing& listing, std::uint32_t function, Unit& unit) {
  return Translator(listing, function, unit).run();
}

}  // namespace hostel::sst
