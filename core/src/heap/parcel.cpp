#include "hostel/core/heap/parcel.hpp"

#include <fmt/core.h>

#include <cmath>

#include "hostel/core/fault.hpp"
#include "hostel/core/heap/map.hpp"
#include "hostel/core/heap/scalars.hpp"

namespace hostel::heap {
namespace {

// Copies node by node. It only reads the original, whose counts may be atomic or another thread's.
// Each copy is linked in before it is filled, so a fault leaves one tree for its owner to free.
class Copier {
 public:
  Copier(std::int64_t word_limit, Category category, Meter& meter)
      : word_limit_(word_limit), category_(category), meter_(meter) {}

  void copy(Word original, Word& into, int depth) {
    Node& from = node_of(original);
    if (from.kind < Kind::list) return copy_leaf(original, into);
    if (depth >= max_depth) refuse("too_deep", "a message may nest at most 128 deep");
    admit(header_words + from.count);
    Node& to = account_.heap.allocate(from.kind, from.count, from.level);
    to.size = from.size;
    into = from_node(to);
    for (const Word word : from.terms()) {
      Word& slot = to.slots()[to.count++] = is_node(word) ? null : word;
      if (!is_node(word)) continue;
      if (from.kind == Kind::map && to.count % 2 == 1 && !is_key(word)) {
        refuse("not_json", "a float, list or map cannot be a key");
      }
      copy(word, slot, from.level == 0 ? depth + 1 : depth);
    }
  }

  std::int64_t words() const { return account_.heap.used; }

 private:
  void copy_leaf(Word original, Word& into) {
    const Node& from = node_of(original);
    if (from.kind == Kind::string) {
      admit(header_words + 1 + static_cast<std::int64_t>((from.size + 7) / 8));
      into = make_string(bytes_of(original), account_);
    } else if (from.kind == Kind::actor) {
      admit(header_words + 1);
      into = make_actor(addressee_of(original), account_.heap);
    } else {
      if (from.kind == Kind::floating && !std::isfinite(float_of(original))) {
        refuse("not_json", "a term cannot hold a NaN, an infinity or an int above 2^63 - 1");
      }
      admit(header_words);
      into = make_number(from.kind, from.size, account_.heap);
    }
  }

  void admit(std::int64_t more) {
    if (words() + more > word_limit_) {
      refuse("too_large", fmt::format("the message is larger than {} words; send less or raise "
                                      "message_words",
                                      word_limit_));
    }
    meter_.charge(more);
  }

  [[noreturn]] void refuse(std::string_view reason, std::string message) const {
    raise_fault({category_, reason}, std::move(message));
  }

  Account account_;
  std::int64_t word_limit_;
  Category category_;
  Meter& meter_;
};

}  // namespace

Parcel Parcel::copy_node(Word word, std::int64_t word_limit, Category category, Meter& meter) {
  Copier copier(word_limit, category, meter);
  Parcel parcel;
  copier.copy(word, parcel.word_, 0);
  parcel.words_ = copier.words();
  return parcel;
}

Parcel Parcel::pair(Word tag, Parcel rest) {
  Heap heap{.used = rest.words_};
  Node& node = heap.allocate(Kind::list, 2);
  node.size = node.count = 2;
  node.slots()[0] = tag;
  node.slots()[1] = std::exchange(rest.word_, null);
  return {from_node(node), heap.used};
}

Result<Parcel> Parcel::of(const Term& term, std::int64_t word_limit) {
  Meter meter;
  return catch_fault([&] { return copy(term.word(), word_limit, Category::input, meter); });
}

}  // namespace hostel::heap
