// The cells of the commonest term instructions. Each changes nothing until it knows that its case
// holds, so any other can still go to `step`.

#include "dialects/quick.hpp"
#include "interpreter/cell.hpp"

namespace hostel::sst::interpreter {
namespace {

// Ends an instruction that has borrowed its inputs and has one result.
template <std::uint32_t Inputs>
[[gnu::always_inline]] inline Next give(Word result, const Cell* cell, Word* frame, Fiber& fiber) {
  for (std::uint32_t i = 0; i < Inputs; ++i) release_if_last(cell->args[i], frame, fiber);
  write(cell->args[Inputs], result, frame, fiber);
  return go_on(cell, frame, fiber, result);
}

Next box_int(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  const auto number = static_cast<std::int64_t>(frame[cell->slot]);
  if (!heap::fits_small(number)) return step(cell, frame, fiber, last);
  write(cell->args[1], heap::from_small(number), frame, fiber);
  return go_on(cell, frame, fiber, heap::from_small(number));
}

// A term that is no node needs no release.
Next unbox_int(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  const Word term = frame[cell->slot];
  if (!heap::is_small(term)) return step(cell, frame, fiber, last);
  return go_on(cell, frame, fiber, frame[cell->out] = heap::small_of(term));
}

Next unbox_float(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  const Word term = frame[cell->slot];
  if (!heap::is_node_of(term, Kind::floating)) return step(cell, frame, fiber, last);
  return give<1>(heap::node_of(term).size, cell, frame, fiber);
}

Next length(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  const Word term = frame[cell->slot];
  const bool has_size = heap::is_node(term) && (heap::node_of(term).kind >= Kind::list ||
                                                heap::node_of(term).kind == Kind::string);
  if (!has_size) return step(cell, frame, fiber, last);
  return give<1>(heap::node_of(term).size, cell, frame, fiber);
}

template <Intrinsic Which, quick::Find Where = quick::find>
Next look_up(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  const auto [slot, cost] = Where(frame[cell->slot], read(cell->args[1], frame));
  std::int64_t& fuel = fiber.account.meter.fuel();
  if (fuel < cost || (Which == Intrinsic::get && slot == nullptr)) {
    return step(cell, frame, fiber, last);
  }
  fuel -= cost;
  if constexpr (Which == Intrinsic::get) {
    return give<2>(heap::retain(*slot), cell, frame, fiber);
  } else if constexpr (Which == Intrinsic::get_or) {
    const Word found = slot != nullptr ? *slot : read(cell->args[2], frame);
    return give<3>(heap::retain(found), cell, frame, fiber);
  } else if constexpr (Which == Intrinsic::has) {
    return give<2>(slot != nullptr ? 1 : 0, cell, frame, fiber);
  } else {
    return give<2>(slot != nullptr ? *slot : heap::absent, cell, frame, fiber);
  }
}

// `put`, or with two inputs `push`, on a collection that is moved in.
template <quick::Find Where, std::uint32_t Inputs, bool OwnsKey = false>
Next update(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  std::int64_t& fuel = fiber.account.meter.fuel();
  const Word collection = frame[cell->slot];
  const auto [slot, cost] = Where(collection, read(cell->args[1], frame));
  if (slot == nullptr || fuel < cost) return step(cell, frame, fiber, last);
  fuel -= cost;
  heap::Heap& heap = fiber.account.heap;
  heap.release(std::exchange(*const_cast<Word*>(slot), acquire(cell->args[Inputs - 1], frame)));
  if (OwnsKey && cell->args[1].is_last) heap.release(acquire(cell->args[1], frame));
  if (cell->out != cell->slot) {
    frame[cell->slot] = heap::null;
    write(cell->args[Inputs], collection, frame, fiber);
  }
  return go_on(cell, frame, fiber, collection);
}

Next get_item(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  const Word* item = quick::object_item(frame[cell->slot], read(cell->args[1], frame), fiber);
  if (item == nullptr) return step(cell, frame, fiber, last);
  return go_on(cell, frame, fiber, frame[cell->out] = *item);
}

Next unbox_bool(const Cell* cell, Word* frame, Fiber& fiber, Word last) noexcept {
  const Word term = frame[cell->slot];
  if (term != heap::true_word && term != heap::false_word) return step(cell, frame, fiber, last);
  return go_on(cell, frame, fiber, frame[cell->out] = term == heap::true_word ? 1 : 0);
}

Handler update_handler(Intrinsic which) {
  if (which == Intrinsic::put) return update<quick::find_own, 3, true>;
  if (which == Intrinsic::put_at) return update<quick::at<quick::find_own>, 3>;
  return update<quick::extend, 2>;
}

}  // namespace

Handler term_handler(const Op& op, const Arg* args) {
  if (op.code != OpCode::step || op.inputs == 0 || args[0].is_constant) return nullptr;
  switch (op.info->intrinsic) {
    case Intrinsic::box_typed: return op.info->pops[0].type == Type::i64 ? box_int : nullptr;
    case Intrinsic::unbox_typed:
      if (op.info->pushes[0] == Type::f64) return unbox_float;
      if (op.info->pushes[0] == Type::boolean) return unbox_bool;
      return op.info->pushes[0] == Type::i64 ? unbox_int : nullptr;
    case Intrinsic::get_item: return get_item;
    case Intrinsic::len: return length;
    case Intrinsic::get: return look_up<Intrinsic::get>;
    case Intrinsic::get_at: return look_up<Intrinsic::get, quick::at<quick::find>>;
    case Intrinsic::get_or: return look_up<Intrinsic::get_or>;
    case Intrinsic::has: return look_up<Intrinsic::has>;
    case Intrinsic::value_of: return look_up<Intrinsic::value_of>;
    case Intrinsic::put:
    case Intrinsic::put_at:
    case Intrinsic::push: return args[0].is_last ? update_handler(op.info->intrinsic) : nullptr;
    default: return nullptr;
  }
}

}  // namespace hostel::sst::interpreter
