#pragma once

// The common cases of term instructions, for both engines. They cannot fault or allocate, and where
// one does not apply the engine runs the instruction's `execute`, which would do just the same.

#include <array>

#include "dialects/intrinsic.hpp"
#include "hostel/core/heap/list.hpp"
#include "hostel/core/heap/map.hpp"
#include "hostel/core/vm/context.hpp"

namespace hostel::sst::quick {

/// Where a collection keeps the item, value or byte of a key.
struct Place {
  static constexpr std::int64_t unknown = std::numeric_limits<std::int64_t>::max();

  const Word* slot;   ///< Null if there is none.
  std::int64_t cost;  ///< Reductions. If the fuel does not cover them, this must not be used.
};

using Find = Place (*)(Word collection, Word key) noexcept;

inline constexpr auto byte_terms = [] {
  std::array<Word, 256> terms{};
  for (std::int64_t byte = 0; byte < 256; ++byte) terms[byte] = heap::from_small(byte);
  return terms;
}();

inline Place find(Word collection, Word key) noexcept {
  if (!heap::is_node(collection)) return {nullptr, Place::unknown};
  heap::Node& node = heap::node_of(collection);
  if (node.kind == Kind::map && heap::is_brief_key(key)) {
    return {heap::map_slot(collection, key), node.level};
  }
  const auto index = static_cast<std::uint64_t>(heap::small_of(key));
  if (heap::is_small(key) && index < node.size) {
    if (node.kind == Kind::list) return {&heap::list_at(collection, index), 0};
    if (node.kind == Kind::string) {
      return {&byte_terms[static_cast<unsigned char>(heap::string_data(node)[index])], 0};
    }
  }
  return {nullptr, Place::unknown};
}

/// As `find`, for a slot that exists and that nothing else shares. Otherwise its slot is null.
inline Place find_own(Word collection, Word key) noexcept {
  if (!heap::is_node(collection)) return {};
  heap::Node* node = &heap::node_of(collection);
  if (node->kind == Kind::map && heap::is_brief_key(key)) {
    return {heap::map_slot<true>(collection, key), node->level};
  }
  const auto index = static_cast<std::uint64_t>(heap::small_of(key));
  if (node->kind != Kind::list || !heap::is_small(key) || index >= node->size) return {};
  while (node->refs == 1) {
    const Word* slot = node->slots() + heap::digit(index, node->level);
    if (node->level == 0) return {slot, 0};
    node = &heap::node_of(*slot);
  }
  return {};
}

/// For the forms whose key is an `i64`.
template <Find Where>
Place at(Word collection, Word index) noexcept {
  const auto number = static_cast<std::int64_t>(index);
  if (!heap::fits_small(number)) return {nullptr, Place::unknown};
  return Where(collection, heap::from_small(number));
}

/// The slot for `push` to fill. It is free, and the fuel is never negative between instructions.
inline Place extend(Word list, Word /*unused*/) noexcept {
  return {heap::is_node_of(list, Kind::list) ? heap::list_extend(list) : nullptr, 0};
}

/// The slot of the item that `pop` has just taken off.
inline Place shrink(Word list, Word /*unused*/) noexcept {
  return {heap::is_node_of(list, Kind::list) ? heap::list_shrink(list) : nullptr, 0};
}

/// An item of a heap object, or null. One that has been freed has none.
inline const Word* object_item(Word handle, Word index, const Context& context) noexcept {
  if (!context.made || handle >= context.made->objects.size()) return nullptr;
  const std::vector<Word>& items = context.made->objects[handle].items;
  return index < items.size() ? &items[index] : nullptr;
}

inline bool has_kind(Word term, Word kind) noexcept {
  const Kind found = heap::kind_of(term);
  const auto wanted = static_cast<Kind>(kind);
  return found == wanted || (found == Kind::integer && wanted == Kind::floating);
}

inline bool is_list_of(Word term, Word length) noexcept {
  return heap::is_node_of(term, Kind::list) && heap::node_of(term).size == length;
}

}  // namespace hostel::sst::quick
