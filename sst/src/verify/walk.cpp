#include "verify/walk.hpp"

#include <fmt/core.h>

#include "dialects/intrinsic.hpp"

namespace hostel::sst {
namespace {

bool is_boxable(Type type) { return type != Type::fn && type != Type::heap; }

bool accepts(Type wanted, Type found) {
  if (wanted == found || wanted == Type::any) return true;
  if (wanted == Type::term || found == Type::term) return false;
  switch (wanted) {
    case Type::word: return true;
    case Type::integer: return found == Type::word || is_integer(found);
    case Type::truth: return found == Type::word || is_integer(found) || found == Type::boolean;
    case Type::number: return found == Type::word || found <= Type::boolean;
    default: return found == Type::word;
  }
}

// Where paths join there is no instruction to narrow a raw word, so only these may meet one.
bool is_plain_64_bit(Type type) {
  return type != Type::term && type != Type::boolean && !is_float(type) && !is_32_bit(type);
}

}  // namespace

Walk::Walk(Verification& shared, const Function& function, Inference* inference)
    : shared_(shared),
      listing_(shared.listing),
      function_(function),
      inference_(inference),
      entries_(function.end - function.begin, none) {}

void Walk::run() {
  if (enter(function_.begin)) pending_.push_back(function_.begin);
  while (!pending_.empty() && shared_.work_left >= 0) {
    std::uint32_t address = pending_.back();
    pending_.pop_back();
    stack_ = entries_[address - function_.begin];
    do {
      instruction_ = &listing_.code[address];
    } while (step() && enter(++address));
  }
  if (inference_ != nullptr) return;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    listing_.code[function_.begin + i].stack = entries_[i];
  }
}

bool Walk::step() {
  const InstructionInfo& info = *instruction_->info;
  if (info.step == nullptr) return step_control();
  const bool is_variadic = !info.pops.empty() && info.pops[0].passing == Passing::arguments;
  const std::size_t count = is_variadic ? operand(info.operands.size() - 1) : info.pops.size();
  if (!has(count)) return false;
  for (std::size_t i = count; i-- > 0;) {
    const Type wanted = info.pops[is_variadic ? 0 : i].type;
    // `print` shows even what cannot be boxed, as its number.
    pop(info.intrinsic == Intrinsic::print ? Type::any : wanted, true);
  }
  for (const Type type : info.pushes) push(type);
  return info.intrinsic != Intrinsic::fail;
}

bool Walk::step_control() {
  const InstructionInfo& info = *instruction_->info;
  switch (info.intrinsic) {
    case Intrinsic::constant: push(info.type); return true;
    case Intrinsic::load:
      push(info.type == Type::any ? local(operand(0)) : static_cast<std::uint32_t>(info.type));
      return true;
    case Intrinsic::store: {
      if (!has(1)) return false;
      const std::uint32_t value = pop();
      const Local& stored = listing_.locals[function_.first_local + operand(0)];
      const Type wanted = info.type == Type::any ? stored.type : info.type;
      if (inference_ != nullptr) {
        inference_->unify(value, local(operand(0)));
      } else if (!accepts(wanted, static_cast<Type>(value))) {
        report(info.type == Type::any ? problems::local_type : problems::wrong_type,
               fmt::format("this local is of type {}, and the value of type {}", name_of(wanted),
                           name_of(static_cast<Type>(value))));
      }
      return true;
    }
    case Intrinsic::dup:
      if (!has(1)) return false;
      push(shared_.stacks[stack_].top);
      return true;
    case Intrinsic::drop: return has(1) && (pop(), true);
    case Intrinsic::swap: {
      if (!has(2)) return false;
      const std::uint32_t top = pop();
      const std::uint32_t second = pop();
      push(top);
      push(second);
      return true;
    }
    case Intrinsic::br: branch_to(operand(0)); return false;
    case Intrinsic::cond_br:
      if (!has(1)) return false;
      pop(Type::truth);
      branch_to(operand(1));
      branch_to(operand(0));
      return false;
    case Intrinsic::call: {
      const Function& callee = listing_.functions[operand(1)];
      const Signature& signature = listing_.signatures[callee.signature];
      if (callee.end_at == 0) return false;  // Its heading could not be read.
      if (operand(0) == signature.parameters.size()) return call(signature);
      report(problems::wrong_count, fmt::format("{} takes {} arguments", quoted("@" + callee.name),
                                                signature.parameters.size()));
      return false;
    }
    case Intrinsic::call_indirect:
      if (!has(1)) return false;
      pop(Type::fn);
      return call(listing_.signatures[operand(0)]);
    case Intrinsic::ret: return ret();
    case Intrinsic::halt: spend(shared_.stacks[stack_].depth); return false;
    case Intrinsic::heap_alloc:
      if (!has(operand(0))) return false;
      for (std::uint32_t i = 0; i < operand(0); ++i) pop(Type::word);
      push(Type::heap);
      return true;
    case Intrinsic::make:
      check_template();
      push(Type::term);
      return true;
    default: break;
  }
  // The rest take one value.
  if (!has(1)) return false;
  pop(info.intrinsic == Intrinsic::convert ? Type::number : Type::term, true);
  if (info.intrinsic == Intrinsic::match) {
    check_template();
    branch_to(operand(1));
  } else {
    push(info.intrinsic == Intrinsic::box ? Type::term : static_cast<Type>(operand(0)));
  }
  return true;
}

bool Walk::call(const Signature& signature) {
  if (!has(signature.parameters.size()) || !spend(signature.results.size())) return false;
  for (std::size_t i = signature.parameters.size(); i-- > 0;) pop(signature.parameters[i]);
  for (const Type type : signature.results) push(type);
  return true;
}

bool Walk::ret() {
  const std::vector<Type>& results = listing_.signatures[function_.signature].results;
  if (operand(0) != results.size()) {
    report(problems::wrong_count,
           fmt::format("{} has {} results, so write `ret {}`", quoted("@" + function_.name),
                       results.size(), results.size()));
  } else if (has(results.size()) && spend(shared_.stacks[stack_].depth - results.size())) {
    for (std::size_t i = results.size(); i-- > 0;) pop(results[i]);
  }
  return false;
}

void Walk::branch_to(std::uint32_t address) {
  if (address < function_.end) listing_.code[address].is_target = true;
  if (enter(address)) pending_.push_back(address);
}

bool Walk::enter(std::uint32_t address) {
  if (address == function_.end) {
    if (!std::exchange(has_fallen_off_, true)) {
      report(problems::falls_off_end, "a path runs off the function's end; add `ret`",
             function_.end_at);
    }
    return false;
  }
  std::uint32_t& recorded = entries_[address - function_.begin];
  if (recorded == none) {
    recorded = stack_;
    return true;
  }
  join(recorded, address);
  return false;
}

void Walk::join(std::uint32_t recorded, std::uint32_t address) {
  const Stacks& stacks = shared_.stacks;
  bool agrees = stacks[recorded].depth == stacks[stack_].depth;
  for (std::uint32_t left = recorded, right = stack_; agrees && left != right && spend(1);
       left = stacks[left].below, right = stacks[right].below) {
    if (inference_ != nullptr) {
      inference_->unify(stacks[left].top, stacks[right].top);
      continue;
    }
    const auto one = static_cast<Type>(stacks[left].top);
    const auto other = static_cast<Type>(stacks[right].top);
    agrees = one == other ||
             (std::max(one, other) == Type::word && is_plain_64_bit(std::min(one, other)));
  }
  if (agrees) return;
  report(problems::stack_mismatch,
         fmt::format("paths join here with different stacks: {} and {}", describe(recorded),
                     describe(stack_)),
         listing_.code[address].at);
}

bool Walk::has(std::uint64_t count) {
  const std::uint32_t depth = shared_.stacks[stack_].depth;
  if (count <= depth) return spend(count);
  report(problems::stack_underflow,
         fmt::format("{} needs {} on the stack, which has {}", quoted(instruction_->info->mnemonic),
                     count, depth));
  return false;
}

std::uint32_t Walk::pop() {
  const StackEntry& entry = shared_.stacks[stack_];
  stack_ = entry.below;
  return entry.top;
}

void Walk::pop(Type wanted, bool boxes) {
  const std::uint32_t value = pop();
  const bool would_box = boxes && wanted == Type::term;
  if (inference_ != nullptr) {
    if (!would_box && wanted != Type::word)
      inference_->unify(value, static_cast<std::uint32_t>(wanted));
    return;
  }
  const auto found = static_cast<Type>(value);
  if (would_box ? is_boxable(found) : accepts(wanted, found)) return;
  const char* advice = found == Type::term                                 ? "; use `unbox`"
                       : wanted == Type::term && is_boxable(found)         ? "; use `box`"
                       : found <= Type::boolean && wanted <= Type::boolean ? "; use `convert`"
                                                                           : "";
  report(problems::wrong_type,
         fmt::format("{} expects {}, found {}{}", quoted(instruction_->info->mnemonic),
                     wanted == Type::word ? "a scalar" : name_of(wanted), name_of(found), advice));
}

std::uint32_t Walk::local(std::uint32_t index) const {
  if (inference_ != nullptr) return Inference::first_local + index;
  return static_cast<std::uint32_t>(listing_.locals[function_.first_local + index].type);
}

void Walk::check_template() {
  const std::span<const Shape> shapes = listing_.shape(operand(0));
  if (!spend(2 * shapes.size()) || inference_ != nullptr) return;
  for (const Shape& shape : shapes) {
    if (shape.form != Shape::Form::local && shape.form != Shape::Form::pinned) continue;
    const auto type = static_cast<Type>(local(shape.index));
    if (is_boxable(type)) continue;
    report(problems::wrong_type, fmt::format("a term cannot hold a {}", name_of(type)), shape.at);
  }
}

bool Walk::spend(std::uint64_t work) {
  return (shared_.work_left -= static_cast<std::int64_t>(work)) >= 0;
}

void Walk::report(ErrorCode code, std::string message, std::uint32_t at) {
  if (inference_ != nullptr) return;
  shared_.source.report(code, at == none ? instruction_->at : at, std::move(message));
}

std::string Walk::describe(std::uint32_t stack) const {
  if (inference_ != nullptr) return {};
  std::string text;
  for (int shown = 0; stack != Stacks::empty; stack = shared_.stacks[stack].below) {
    if (++shown > 8) return "[... " + text + "]";
    const std::string_view name = name_of(static_cast<Type>(shared_.stacks[stack].top));
    text = fmt::format("{}{}{}", name, text.empty() ? "" : " ", text);
  }
  return "[" + text + "]";
}

}  // namespace hostel::sst
