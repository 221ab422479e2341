// The term device's instructions on lists and maps.

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <vector>

#include "dialects/devices.hpp"
#include "dialects/intrinsic.hpp"
#include "dialects/lookup.hpp"
#include "hostel/core/heap/compare.hpp"
#include "hostel/core/heap/scalars.hpp"

namespace hostel::sst {
namespace {

struct Len : Plain<"len", "The length of a list, a map or a string", Intrinsic::len> {};
struct Get : Plain<"get",
                   "Collection and key: a list's item, a map's value or a string's byte. Faults "
                   "with `bad_key`",
                   Intrinsic::get> {};
struct GetOr
    : Plain<"get_or", "Collection, key and default: as `get`, or the default", Intrinsic::get_or> {
};
struct Has
    : Plain<"has", "Collection and key: whether `get` would find something", Intrinsic::has> {};
struct Put : Plain<"put", "Collection, key and value. A list's index must exist", Intrinsic::put> {
};
struct Remove : Plain<"remove", "Map and key: the map without it"> {};
struct Push : Plain<"push", "List and value: adds it at the end", Intrinsic::push> {};
struct Pop : Plain<"pop", "The list without its last item, and that item. Faults with `bad_key`",
                   Intrinsic::pop> {};
struct Keys : Plain<"keys", "A map's keys, ascending"> {};
struct Sort : Plain<"sort", "A list's items, ascending"> {};
struct Slice : Plain<"slice", "List or string, from and to: that part. The bounds are clamped"> {};
struct Concat : Plain<"concat", "Joins two lists, strings or maps. Of equal keys the top's wins"> {
};

class Collections {
 public:
  using Instructions =
      Dialect<"term", Len, Get, GetOr, Has, Put, Remove, Push, Pop, Keys, Sort, Slice, Concat>;
  using One = PushToStack<Owned>;
  static constexpr bool is_quick = true;

  static PushToStack<std::int64_t> execute(const Len&, PopFromStack<Borrowed> in) {
    return length(std::get<0>(in).word);
  }

  static One execute(const Get&, PopFromStack<Borrowed, Borrowed> in, Context& context) {
    return get(std::get<0>(in).word, std::get<1>(in).word, context);
  }

  static One execute(const GetOr&, PopFromStack<Borrowed, Borrowed, Borrowed> in,
                     Context& context) {
    const auto& [collection, key, otherwise] = in;
    const Word found = look_up(collection.word, key.word, context.account.meter);
    return context.own(heap::retain(found == heap::absent ? otherwise.word : found));
  }

  static PushToStack<bool> execute(const Has&, PopFromStack<Borrowed, Borrowed> in,
                                   Context& context) {
    const auto& [collection, key] = in;
    return look_up(collection.word, key.word, context.account.meter) != heap::absent;
  }

  static One execute(const Put&, PopFromStack<Owned, Owned, Owned> in, Context& context) {
    auto& [collection, key, value] = in;
    put(collection.word(), std::move(key), std::move(value), context);
    return std::move(collection);
  }

  static One execute(const Remove&, PopFromStack<Owned, Borrowed> in, Context& context) {
    auto& [map, key] = in;
    expect(Kind::map, map.word());
    heap::map_remove(map.word(), expect_key(key.word), context.account);
    return std::move(map);
  }

  static One execute(const Push&, PopFromStack<Owned, Owned> in, Context& context) {
    auto& [list, item] = in;
    expect(Kind::list, list.word());
    heap::list_push(list.word(), std::move(item), context.account);
    return std::move(list);
  }

  static PushToStack<Owned, Owned> execute(const Pop&, PopFromStack<Owned> in, Context& context) {
    auto& [list] = in;
    expect(Kind::list, list.word());
    if (length(list.word()) == 0) raise_fault(errors::bad_key, "an empty list has nothing to pop");
    Owned item = heap::list_pop(list.word(), context.account);
    return {std::move(list), std::move(item)};
  }

  static One execute(const Keys&, PopFromStack<Borrowed> in, Context& context) {
    const Word map = std::get<0>(in).word;
    expect(Kind::map, map);
    Owned keys = new_list(length(map), context);
    heap::Cursor cursor(map);
    for (; const Word* key = cursor.next(); cursor.next()) add(keys, *key, context);
    return keys;
  }

  static One execute(const Sort&, PopFromStack<Borrowed> in, Context& context) {
    const Word list = std::get<0>(in).word;
    expect(Kind::list, list);
    context.account.heap.require(length(list));
    std::vector<Word> items;
    items.reserve(length(list));
    heap::Cursor cursor(list);
    for (; const Word* item = cursor.next(); context.charge(1)) items.push_back(*item);
    // No input makes either sort slow. The second keeps 0.0 and -0.0 in their order.
    if (std::all_of(items.begin(), items.end(), heap::is_small)) {
      boost::sort::pdqsort_branchless(items.begin(), items.end(), [&](Word left, Word right) {
        context.charge(1);
        return static_cast<std::int64_t>(left) < static_cast<std::int64_t>(right);
      });
    } else {
      std::stable_sort(items.begin(), items.end(), [&](Word left, Word right) {
        context.charge(1);
        return heap::compare(left, right, context.account.meter) < 0;
      });
    }
    Owned sorted = new_list(length(list), context);
    for (const Word item : items) add(sorted, item, context);
    return sorted;
  }

  static One execute(const Slice&, PopFromStack<Borrowed, Borrowed, Borrowed> in,
                     Context& context) {
    const auto& [whole, first, last] = in;
    const Kind kind = heap::kind_of(whole.word);
    if (kind != Kind::list && kind != Kind::string) raise_bad_type("list or string", whole.word);
    const std::int64_t from =
        std::clamp<std::int64_t>(expect_int(first.word), 0, length(whole.word));
    const std::int64_t count = std::clamp(expect_int(last.word), from, length(whole.word)) - from;
    if (kind == Kind::string) {
      const std::string_view part = heap::bytes_of(whole.word).substr(from, count);
      return context.own(heap::make_string(part, context.account));
    }
    Owned part = new_list(count, context);
    heap::Cursor cursor(whole.word, from);
    for (std::int64_t i = 0; i < count; ++i) add(part, *cursor.next(), context);
    return part;
  }

  static One execute(const Concat&, PopFromStack<Owned, Borrowed> in, Context& context) {
    auto& [left, right] = in;
    const Kind kind = heap::kind_of(left.word());
    length(left.word());
    expect(kind, right.word);
    if (kind == Kind::string) {
      heap::append(left.word(), heap::bytes_of(right.word), context.account);
      return std::move(left);
    }
    heap::Cursor cursor(right.word);
    while (const Word* slot = cursor.next()) {
      if (kind == Kind::list) {
        add(left, *slot, context);
      } else {
        heap::map_put(left.word(), context.own(heap::retain(*slot)),
                      context.own(heap::retain(*cursor.next())), context.account);
        context.account.heap.check();
        context.charge(2);
      }
    }
    return std::move(left);
  }

 private:
  static std::int64_t length(const Word& word) {
    const Kind kind = heap::kind_of(word);
    if (kind == Kind::string) return static_cast<std::int64_t>(heap::bytes_of(word).size());
    if (kind < Kind::list) raise_bad_type("list, map or string", word);
    return static_cast<std::int64_t>(heap::node_of(word).size);
  }

  static Owned new_list(std::int64_t expected, Context& context) {
    return context.own(heap::make_list(context.account.heap, expected));
  }

  static void add(Owned& list, Word item, Context& context) {
    heap::list_push(list.word(), context.own(heap::retain(item)), context.account);
    context.account.heap.check();
    context.charge(1);
  }
};

}  // namespace

DeviceInfo collection_instructions() { return describe_device<Collections>("term", 0); }

}  // namespace hostel::sst
