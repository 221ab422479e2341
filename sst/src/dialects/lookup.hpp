#pragma once

// Reading and writing one place of a collection, for `get` and `put` and their typed variants.

#include "dialects/expect.hpp"
#include "hostel/core/heap/list.hpp"

namespace hostel::sst {

/// The item, value or byte at `key`, borrowed, or `heap::absent`.
inline Word look_up(const Word& collection, Word key, Meter& meter) {
  const Kind kind = heap::kind_of(collection);
  if (kind == Kind::map) return heap::map_find(collection, expect_key(key), meter);
  if (kind != Kind::list && kind != Kind::string) raise_bad_type("list, map or string", collection);
  const auto index = static_cast<std::uint64_t>(expect_int(key));
  if (kind == Kind::list) {
    return index < heap::node_of(collection).size ? heap::list_at(collection, index) : heap::absent;
  }
  const std::string_view bytes = heap::bytes_of(collection);
  return index < bytes.size() ? heap::from_small(static_cast<unsigned char>(bytes[index]))
                              : heap::absent;
}

inline Owned get(const Word& collection, Word key, Context& context) {
  const Word found = look_up(collection, key, context.account.meter);
  if (found == heap::absent) {
    raise_fault(errors::bad_key, "there is no such key or index; use `has` or `get_or`");
  }
  return context.own(heap::retain(found));
}

inline void put(Word& collection, Owned&& key, Owned&& value, Context& context) {
  if (heap::is_node_of(collection, Kind::map)) {
    expect_key(key.word());
    return heap::map_put(collection, std::move(key), std::move(value), context.account);
  }
  if (!heap::is_node_of(collection, Kind::list)) raise_bad_type("list or map", collection);
  const auto index = static_cast<std::uint64_t>(expect_int(key.word()));
  if (index >= heap::node_of(collection).size) {
    raise_fault(errors::bad_key, "the list has no such index; use `push` to make it longer");
  }
  heap::list_put(collection, index, std::move(value), context.account);
}

}  // namespace hostel::sst
