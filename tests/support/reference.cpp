// A stack machine that follows the manual word for word. It shares only the instructions' `execute`
// with the engines, and gives each of those fresh copies of its terms.

#include <cmath>

#include "dialects/intrinsic.hpp"
#include "hostel/core/vm/stack_value.hpp"
#include "support/differential.hpp"
#include "support/stand_ins.hpp"
#include "text/listing.hpp"

namespace hostel::test {
namespace {

using sst::Shape;

struct Item {
  Type type = Type::term;
  Word bits = 0;
  Term term;
};

template <class Visit>
auto visit_number(const Item& item, Visit visit) {
  switch (item.type) {
    case Type::i32: return visit(from_bits<std::int32_t>(item.bits));
    case Type::i64: return visit(from_bits<std::int64_t>(item.bits));
    case Type::u32: return visit(from_bits<std::uint32_t>(item.bits));
    case Type::f32: return visit(from_bits<float>(item.bits));
    case Type::f64: return visit(from_bits<double>(item.bits));
    case Type::boolean: return visit(from_bits<bool>(item.bits));
    default: return visit(item.bits);
  }
}

Item convert(const Item& item, Type type) {
  return {type, visit_number(item, [&]<class From>(From from) {
            return visit_number({type}, [&]<class To>(To) {
              if constexpr (std::floating_point<From> && std::integral<To>) {
                using Limits = std::numeric_limits<To>;
                if (std::isnan(from)) return Word{0};
                if (std::same_as<To, bool>) return to_bits(from != 0);
                return to_bits(
                    static_cast<To>(std::clamp<long double>(from, Limits::min(), Limits::max())));
              } else {
                return to_bits(static_cast<To>(from));
              }
            });
          })};
}

Item unbox(const Term& term, Type type) {
  const bool fits = type == Type::boolean ? term.as_bool().has_value()
                    : type == Type::f64   ? term.as_float().has_value()
                                          : term.as_int().has_value();
  if (!fits) raise_fault(errors::bad_type, {});
  if (type == Type::u64 && term < 0) raise_fault(errors::overflow, {});
  if (type == Type::boolean) return {type, to_bits(term == true)};
  return {type, type == Type::f64 ? to_bits(term.as_float().value_or(0))
                                  : to_bits(term.as_int().value_or(0))};
}

class Reference {
 public:
  explicit Reference(const sst::Module& module) : listing_(module.listing()) {}

  Outcome run() {
    Outcome outcome;
    const Result<> results = catch_fault([&] {
      for (const Item& item : call(listing_.entry.value_or(0), {})) {
        outcome.results.push_back(
            describe_value(item.type, item.type == Type::term ? item.term.word() : item.bits));
      }
    });
    if (!results) {
      outcome.fault = describe_fault(results.error());
      outcome.lines.assign(lines_.rbegin(), lines_.rend());
    }
    outcome.printed = describe_printed(context_.scratch().output);
    return outcome;
  }

 private:
  struct Frame {
    std::vector<Item> take(std::size_t count) {
      std::vector<Item> top(stack.end() - static_cast<std::ptrdiff_t>(count), stack.end());
      stack.resize(stack.size() - count);
      return top;
    }
    Item pop() { return take(1)[0]; }

    std::vector<Item> locals;
    std::vector<Item> stack;
  };

  std::vector<Item> call(std::uint32_t index, std::vector<Item> arguments) {
    const sst::Function& function = listing_.functions[index];
    Frame frame{std::move(arguments), {}};
    while (frame.locals.size() < function.local_count)
      frame.locals.push_back({listing_.locals[function.first_local + frame.locals.size()].type});
    lines_.emplace_back();
    for (std::uint32_t address = function.begin;;) {
      const sst::Instruction& instruction = listing_.code[address++];
      const auto operand = [&](std::size_t which) { return listing_.index(instruction, which); };
      lines_.back() = listing_.line_of(instruction.at);
      switch (instruction.info->intrinsic) {
        case Intrinsic::br: address = operand(0); break;
        case Intrinsic::cond_br: address = operand(frame.pop().bits != 0 ? 0 : 1); break;
        case Intrinsic::match: {
          std::vector<Item> bound = frame.locals;
          if (matches(listing_.shapes[operand(0)], box(frame.pop()), frame.locals, bound)) {
            frame.locals = bound;
          } else {
            address = operand(1);
          }
          break;
        }
        case Intrinsic::call:
        case Intrinsic::call_indirect: {
          const bool is_direct = instruction.info->intrinsic == Intrinsic::call;
          const std::uint32_t callee =
              is_direct ? operand(1) : listing_.function_table[frame.pop().bits];
          std::vector<Item> results = call(
              callee,
              frame.take(
                  listing_.signatures[listing_.functions[callee].signature].parameters.size()));
          if (has_halted_) return results;
          frame.stack.insert(frame.stack.end(), results.begin(), results.end());
          break;
        }
        case Intrinsic::ret: lines_.pop_back(); return frame.take(operand(0));
        case Intrinsic::halt: has_halted_ = true; return frame.stack;
        default: step(instruction, frame);
      }
    }
  }

  void step(const sst::Instruction& instruction, Frame& frame) {
    const InstructionInfo& info = *instruction.info;
    std::vector<Item>& stack = frame.stack;
    const Word operand = info.operands.empty() ? 0 : listing_.operand(instruction, 0);
    switch (info.intrinsic) {
      case Intrinsic::constant: return stack.push_back({info.type, operand});
      case Intrinsic::load: return stack.push_back(frame.locals[operand]);
      case Intrinsic::store: {
        Item& local = frame.locals[operand];
        const Item value = frame.pop();
        local = {local.type,
                 is_32_bit(local.type)         ? value.bits & UINT32_MAX
                 : local.type == Type::boolean ? Word{value.bits != 0}
                                               : value.bits,
                 value.term};
        return;
      }
      case Intrinsic::dup: return stack.push_back(Item(stack.back()));
      case Intrinsic::drop: return stack.pop_back();
      case Intrinsic::swap: return std::swap(stack.back(), stack[stack.size() - 2]);
      case Intrinsic::make:
        return stack.push_back({.term = make(listing_.shapes[operand], frame.locals)});
      case Intrinsic::box: return stack.push_back({.term = box(frame.pop())});
      case Intrinsic::unbox:
        return stack.push_back(unbox(box(frame.pop()), static_cast<Type>(operand)));
      case Intrinsic::convert:
        return stack.push_back(convert(frame.pop(), static_cast<Type>(operand)));
      case Intrinsic::heap_alloc: {
        const std::vector<Item> items = frame.take(operand);
        stack.push_back({Type::u64, operand});
        execute(*listing_.machine.find("heap_reserve")->info, nullptr, frame);
        for (const Item& item : items) {
          stack.push_back(item);
          execute(*listing_.machine.find("heap_push")->info, nullptr, frame);
        }
        return;
      }
      default: break;
    }
    if (!info.pops.empty() && info.pops[0].passing == Passing::arguments) {
      std::vector<Term> arguments;
      for (const Item& item : frame.take(listing_.operand(instruction, 1)))
        arguments.push_back(box(item));
      stack.push_back({.term = Term::list_of(arguments)});
    }
    execute(info, instruction.bound, frame);
  }

  void execute(const InstructionInfo& info, const BoundOperands* bound, Frame& frame) {
    std::vector<Item> inputs = frame.take(info.pops.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (info.pops[i].type == Type::term) inputs[i].term = box(inputs[i]);
    }
    std::vector<heap::Owned> lent;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      Word& word = context_.io.at(i) = inputs[i].bits;
      if (info.pops[i].type == Type::word &&
          describe_value(inputs[i].type, inputs[i].type == Type::term ? 0 : word) == "nan") {
        word = inputs[i].type == Type::f32 ? to_bits(std::nanf("")) : to_bits(std::nan(""));
      }
      if (info.pops[i].type != Type::term) continue;
      heap::Owned& copy = lent.emplace_back(context_.copy_in(inputs[i].term));
      word = info.pops[i].passing == Passing::owned ? copy.take() : copy.word();
    }
    const Status status = info.step(context_, bound);
    if (status == Status::faulted) throw Fault{*context_.fault};
    if (status == Status::parked) std::exchange(context_.parking, nullptr)->resume(context_);
    for (std::size_t i = 0; i < info.pushes.size(); ++i) {
      Item& item = frame.stack.emplace_back(Item{info.pushes[i], context_.io.at(i)});
      if (item.type == Type::term)
        item.term = context_.copy_out(context_.own(item.bits).word()).into_term();
    }
  }

  Term box(const Item& item) const {
    if (item.type == Type::term) return item.term;
    if (item.type == Type::str) return listing_.strings.at(item.bits);
    return visit_number(item, [](auto number) {
      if (!std::isfinite(static_cast<double>(number))) raise_fault(errors::bad_float, {});
      if (std::same_as<decltype(number), Word> &&
          static_cast<Word>(number > 0 ? number : 0) > INT64_MAX)
        raise_fault(errors::overflow, {});
      return Term(number);
    });
  }

  static std::vector<const Shape*> children_of(const Shape& shape) {
    std::vector<const Shape*> children;
    for (const Shape* child = &shape + 1; child != &shape + shape.size; child += child->size)
      children.push_back(child);
    return children;
  }

  Term make(const Shape& shape, const std::vector<Item>& locals) const {
    if (shape.form == Shape::Form::constant) return shape.constant;
    if (shape.form == Shape::Form::local) return box(locals[shape.index]);
    std::vector<const Shape*> children = children_of(shape);
    std::stable_sort(children.begin(), children.end(),
                     [](const Shape* left, const Shape* right) { return left->key < right->key; });
    std::vector<Term> items;
    std::vector<Term::Entry> entries;
    for (const Shape* child : children)
      entries.emplace_back(child->key, items.emplace_back(make(*child, locals)));
    return shape.form == Shape::Form::list ? Term::list_of(items) : Term::map_of(entries);
  }

  bool matches(const Shape& shape, const Term& term, const std::vector<Item>& locals,
               std::vector<Item>& bound) const {
    if (shape.kind && shape.kind != term.kind() &&
        !(shape.kind == Kind::floating && term.as_float()))
      return false;
    switch (shape.form) {
      case Shape::Form::anything: return true;
      case Shape::Form::constant: return term == shape.constant;
      case Shape::Form::pinned: return term == box(locals[shape.index]);
      case Shape::Form::local:
        bound[shape.index] = locals[shape.index].type == Type::term
                                 ? Item{.term = term}
                                 : unbox(term, locals[shape.index].type);
        return true;
      default: break;
    }
    const bool is_list = shape.form == Shape::Form::list;
    if (term.kind() != (is_list ? Kind::list : Kind::map)) return false;
    if (is_list && (shape.is_open ? term.size() < shape.index : term.size() != shape.index))
      return false;
    int index = 0;
    const std::vector<const Shape*> children = children_of(shape);
    return std::all_of(children.begin(), children.end(), [&](const Shape* child) {
      const std::optional<Term> part = term.find(is_list ? Term(index++) : child->key);
      return part && matches(*child, *part, locals, bound);
    });
  }

  const sst::Listing& listing_;
  StandIns stand_ins_{{.message_words = 20'000}};
  Context context_{stand_ins_.surroundings(), stand_ins_.empty_heap()};
  std::vector<std::uint32_t> lines_;
  bool has_halted_ = false;
};

}  // namespace

Outcome run_reference(const sst::Module& module) { return Reference(module).run(); }

}  // namespace hostel::test
