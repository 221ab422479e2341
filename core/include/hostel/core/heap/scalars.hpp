#pragma once

// Makes the terms that hold no others. Each function returns one reference.

#include <string_view>

#include "hostel/core/heap/heap.hpp"

namespace hostel::heap {

inline Word make_number(Kind kind, Word bits, Heap& heap) {
  Node& node = heap.allocate(kind, 0);
  node.size = bits;
  return from_node(node);
}

inline Word make_int(std::int64_t value, Heap& heap) {
  return fits_small(value) ? from_small(value)
                           : make_number(Kind::integer, static_cast<Word>(value), heap);
}

inline Word make_float(double value, Heap& heap) {
  return make_number(Kind::floating, std::bit_cast<Word>(value), heap);
}

Word make_actor(Addressee& addressee, Heap& heap);

inline Addressee& addressee_of(Word actor) {
  return *std::bit_cast<Addressee*>(node_of(actor).slots()[0]);
}

Word make_string(std::string_view bytes, Account& account);

/// An empty string with room for `size` bytes. It is no proper term until it has been given them.
Word reserve_string(std::uint64_t size, Heap& heap);

/// Appends to the string in `string`: in place, in amortized time, if no one else refers to it.
void append(Word& string, std::string_view bytes, Account& account);

}  // namespace hostel::heap
