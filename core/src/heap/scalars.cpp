#include "hostel/core/heap/scalars.hpp"

#include <algorithm>

namespace hostel::heap {
namespace {

constexpr std::uint64_t string_header_words = header_words + 1;

std::uint64_t byte_capacity(Node& string) { return (words_of(string) - string_header_words) * 8; }

[[gnu::always_inline]] inline Node& allocate_string(std::uint64_t capacity, Heap& heap) {
  const std::uint64_t words = string_header_words + (capacity + 7) / 8;
  heap.require(words);
  Node& node = *new (allocate_block(words)) Node{1, Kind::string, 0, 0, 0, 0};
  heap.used += static_cast<std::int64_t>(words);
  node.slots()[0] = words;
  return node;
}

// In pieces, so that a limit can end a long copy.
[[gnu::always_inline]] inline void write(Node& string, std::string_view bytes, Meter& meter) {
  constexpr std::size_t piece = std::size_t{64} << 10;
  while (!bytes.empty()) {
    const std::size_t count = std::min(piece, bytes.size());
    meter.charge(static_cast<std::int64_t>(count / 8));
    std::copy_n(bytes.data(), count, string_data(string) + string.size);
    string.size += count;
    bytes.remove_prefix(count);
  }
}

}  // namespace

Word make_actor(Addressee& addressee, Heap& heap) {
  Node& node = heap.allocate(Kind::actor, 1);
  node.size = addressee.id();
  node.slots()[0] = std::bit_cast<Word>(&addressee);
  intrusive_ptr_add_ref(&addressee);
  return from_node(node);
}

Word make_string(std::string_view bytes, Account& account) {
  if (bytes.size() <= short_string_bytes) return short_string(bytes);
  Owned string(from_node(allocate_string(bytes.size(), account.heap)), account.heap);
  write(node_of(string.word()), bytes, account.meter);
  return string.take();
}

Word reserve_string(std::uint64_t size, Heap& heap) {
  return size <= short_string_bytes ? short_string("") : from_node(allocate_string(size, heap));
}

void append(Word& string, std::string_view bytes, Account& account) {
  if (bytes.empty()) return;
  const std::string_view old = bytes_of(string);
  const std::uint64_t size = old.size() + bytes.size();
  if (size <= short_string_bytes && !is_node(string)) {
    string += (bytes.size() << 3) + (short_string(bytes) >> 8 << (8 * old.size() + 8));
    return;
  }
  const bool is_unique = is_node(string) && node_of(string).refs == 1;
  if (is_unique && byte_capacity(node_of(string)) >= size) {
    return write(node_of(string), bytes, account.meter);
  }
  // Spare room is worth its memory only in a string that is being built up, and only if it fits.
  Heap& heap = account.heap;
  const std::uint64_t roomy = size + size / 2;
  const bool has_room = heap.limit - heap.used > static_cast<std::int64_t>(roomy / 8 + 8);
  Owned grown(from_node(allocate_string(is_unique && has_room ? roomy : size, heap)), heap);
  write(node_of(grown.word()), old, account.meter);
  write(node_of(grown.word()), bytes, account.meter);
  std::swap(string, grown.word());
}

}  // namespace hostel::heap
