// Lists and maps against the standard containers, with earlier versions kept to catch an update
// that reaches into what it shares.

#include <map>

#include "hostel/core/heap/compare.hpp"
#include "hostel/core/heap/list.hpp"
#include "hostel/core/heap/map.hpp"
#include "support/property.hpp"
#include "support/support.hpp"

namespace hostel::test {
namespace {

using heap::Owned;

Term sample(int n) {
  if (n % 4 == 0) return n;
  if (n % 4 == 1) return std::to_string(n);
  return n % 4 == 2 ? Term("a long string " + std::to_string(n)) : Term(INT64_MAX - n);
}

template <class Model>
class Versions {
 public:
  explicit Versions(Word (*make)(heap::Heap&)) : current_(make(account.heap), account.heap) {}

  Word& word() { return current_.word(); }
  Owned own(const Term& term) {
    return must(heap::Parcel::of(term, Budget::no_limit)).into(account.heap);
  }
  void keep() { kept_.emplace_back(Owned(heap::retain(word()), account.heap), model); }

  void check_all() {
    keep();
    for (auto& [version, expected] : kept_) {
      const Term copy =
          heap::Parcel::copy(version.word(), Budget::no_limit, Category::output, account.meter)
              .into_term();
      RC_ASSERT(copy.size() == expected.size());
      RC_ASSERT(copy == to_term(expected));
    }
    kept_.clear();
    current_ = Owned(heap::null, account.heap);
    RC_ASSERT(account.heap.used == 0);
  }

  heap::Account account;
  Model model;

 private:
  Owned current_;
  std::vector<std::pair<Owned, Model>> kept_;
};

TEST(List, ActsAsAVector) {
  check_property(100, [] {
    Versions<std::vector<Term>> list([](heap::Heap& heap) { return heap::make_list(heap); });
    for (const auto& [operation, number, times] : any_steps()) {
      if (operation % 8 == 0) list.keep();
      for (int i = 0; i < times; ++i) {
        if (operation % 4 < 2 || list.model.empty()) {
          heap::list_push(list.word(), list.own(list.model.emplace_back(sample(number + i))),
                          list.account);
        } else if (operation % 4 == 2) {
          Owned last = heap::list_pop(list.word(), list.account);
          RC_ASSERT(heap::equal(last.word(), list.model.back().word(), list.account.meter));
          list.model.pop_back();
        } else {
          const std::size_t index = (number + i * 37U) % list.model.size();
          heap::list_put(list.word(), index, list.own(list.model[index] = sample(i)), list.account);
        }
      }
    }
    list.check_all();
  });
}

TEST(Map, ActsAsAnOrderedMap) {
  check_property(100, [] {
    Versions<std::map<Term, Term>> map(heap::make_map);
    for (const auto& [operation, number, times] : any_steps()) {
      if (operation % 8 == 0) map.keep();
      for (int i = 0; i < times; ++i) {
        const Term key = operation % 3 == 2 && operation > 200 && !map.model.empty()
                             ? map.model.begin()->first
                             : sample((number + i * (operation / 64 + 1)) % 3'000);
        RC_ASSERT((heap::map_find(map.word(), key.word(), map.account.meter) != heap::absent) ==
                  map.model.contains(key));
        if (operation % 3 == 2) {
          heap::map_remove(map.word(), key.word(), map.account);
          map.model.erase(key);
        } else {
          heap::map_put(map.word(), map.own(key), map.own(map.model[key] = sample(i)), map.account);
        }
      }
    }
    map.check_all();
  });
}

}  // namespace
}  // namespace hostel::test
