// The cells that compute on plain words. Each operation is compiled once for each way in which its
// operands can come, so that a cell decodes nothing.

#include <map>

#include "dialects/cpu_operations.hpp"
#include "dialects/quick.hpp"
#include "interpreter/cell.hpp"

namespace hostel::sst::interpreter {
namespace {

enum class From : std::uint8_t { slot, other_slot, constant, last };

constexpr std::array<std::pair<From, From>, 6> forms{{{From::slot, From::other_slot},
                                                      {From::slot, From::constant},
                                                      {From::last, From::other_slot},
                                                      {From::last, From::constant},
                                                      {From::slot, From::last},
                                                      {From::constant, From::slot}}};

using Handlers = std::array<Handler, forms.size()>;

template <From Source>
Word operand(const Cell* cell, const Word* frame, Word last) {
  if constexpr (Source == From::slot) return frame[cell->slot];
  if constexpr (Source == From::other_slot) return frame[cell->other];
  return Source == From::constant ? cell->other : last;
}

// An operation of the cpu device, on words.
template <class I, class = typename I::Message>
struct Cpu;
template <class I, class T, class... Others>
struct Cpu<I, PopFromStack<T, Others...>> {
  // Only a division can fault, and only by these.
  static bool may_fault([[maybe_unused]] Word right) {
    if constexpr (noexcept(I::apply(T(), Others()...))) {
      return false;
    } else {
      return from_bits<T>(right) == 0 || from_bits<T>(right) == static_cast<T>(-1);
    }
  }
  static Word apply(const Cell*, Word left, [[maybe_unused]] Word right) {
    return to_bits(I::apply(from_bits<T>(left), from_bits<Others>(right)...));
  }
};

template <auto Function>
struct Inlined {
  static bool may_fault(Word) { return false; }
  static Word apply(const Cell*, Word left, Word right) { return Function(left, right); }
};

// Whichever instruction is a pure function.
struct Called {
  static bool may_fault(Word) { return false; }
  static Word apply(const Cell* cell, Word left, Word right) {
    return cell->op->info->pure(left, right);
  }
};

Word first(Word left, Word) { return left; }
Word leaf_item(Word list, Word index) { return heap::node_of(list).slots()[index]; }

template <class Operation, bool Branches, From Left, From Right>
Next compute(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  const Word right = operand<Right>(cell, frame, last);
  if (Operation::may_fault(right)) return step(cell, frame, fiber, last);
  const Word result = Operation::apply(cell, operand<Left>(cell, frame, last), right);
  if constexpr (Branches) {
    if (result == cell->out) return jump(cell, frame, fiber);
  } else {
    frame[cell->out] = result;
  }
  return go_on(cell, frame, fiber, result);
}

template <class Operation, bool Branches>
constexpr Handlers handlers = []<std::size_t... Form>(std::index_sequence<Form...>) {
  return Handlers{compute<Operation, Branches, forms[Form].first, forms[Form].second>...};
}
(std::make_index_sequence<forms.size()>());

struct Key {
  auto operator<=>(const Key&) const = default;

  Intrinsic intrinsic;
  Type type;
  bool branches;
};

std::map<Key, const Handlers*> make_table() {
  std::map<Key, const Handlers*> table{
      {{Intrinsic::has_kind, Type::any, true}, &handlers<Inlined<quick::has_kind>, true>},
      {{Intrinsic::is_list_of, Type::any, true}, &handlers<Inlined<quick::is_list_of>, true>},
      {{Intrinsic::leaf_item, Type::any, false}, &handlers<Inlined<leaf_item>, false>}};
  cpu::for_each_operation([&]<class I>(I) {
    Type type = Type::any;
    if constexpr (requires { I::suffix; }) type = I::suffix;
    constexpr bool needs_context =
        std::same_as<I, cpu::Rem<float>> || std::same_as<I, cpu::Rem<double>>;
    if constexpr (is_comparison(I::intrinsic)) {
      table[{I::intrinsic, type, true}] = &handlers<Cpu<I>, true>;
    } else if constexpr (!needs_context) {
      table[{I::intrinsic, type, false}] = &handlers<Cpu<I>, false>;
    }
  });
  return table;
}

const Handlers* handlers_of(const Op& op, const Arg* args) {
  // Never destroyed, like a machine.
  static const auto& table = *new auto(make_table());
  if (op.code == OpCode::move) {
    return args[1].use == Use::bits ? &handlers<Inlined<first>, false> : nullptr;
  }
  if (op.info == nullptr || op.inputs == 0) return nullptr;
  const auto found = table.find({op.info->intrinsic, op.info->type, op.code == OpCode::branch});
  if (found != table.end()) return found->second;
  return op.code == OpCode::step && op.info->pure != nullptr ? &handlers<Called, false> : nullptr;
}

}  // namespace

bool make_scalar_cell(Cell& cell, std::uint32_t last) {
  const Op& op = *cell.op;
  const Handlers* choices = handlers_of(op, cell.args);
  if (choices == nullptr) return false;
  const Arg left = cell.args[0];
  const Arg right = op.inputs > 1      ? cell.args[1]
                    : left.is_constant ? Arg::in_slot(0)
                                       : Arg::constant(0);
  if (left.is_constant && right.is_constant) return false;
  std::pair form{left.is_slot(last) ? From::last : From::slot,
                 right.is_constant ? From::constant : From::other_slot};
  if (form.first == From::slot && right.is_slot(last)) form.second = From::last;
  if (left.is_constant) form = {From::constant, From::slot};
  cell.slot = (left.is_constant ? right : left).slot();
  cell.other = (left.is_constant ? left : right).value;
  if (op.code == OpCode::branch) cell.out = op.when ? 1 : 0;  // The result that jumps.
  cell.run = choices->at(std::find(forms.begin(), forms.end(), form) - forms.begin());
  return true;
}

}  // namespace hostel::sst::interpreter
