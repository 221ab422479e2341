#include "hostel/core/term.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <ostream>

#include "heap/destroy.hpp"
#include "hostel/core/fault.hpp"
#include "hostel/core/heap/compare.hpp"
#include "hostel/core/heap/json.hpp"
#include "hostel/core/heap/list.hpp"
#include "hostel/core/heap/map.hpp"
#include "hostel/core/heap/scalars.hpp"

namespace hostel {
namespace {

using heap::Node;

// The orders are those of `Shared`, for the same reasons.
bool drop_shared(Node& node) noexcept {
  const std::atomic_ref refs(node.refs);
  return refs.load(std::memory_order_acquire) == 1 ||
         refs.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

// One node that takes `slots`, which in a map are pairs.
Term make_node(Kind kind, unsigned level, std::span<Term> slots) {
  Node& node = heap::Heap().allocate(kind, static_cast<unsigned>(slots.size()), level);
  const unsigned stride = kind == Kind::map ? 2 : 1;
  for (Term& slot : slots) {
    const Word word = node.slots()[node.count++] = slot.word();
    new (&slot) Term();  // The node has its reference now.
    if (node.count % stride == 0) node.size += level == 0 ? 1 : heap::node_of(word).size;
  }
  return Term::adopt(heap::from_node(node));
}

}  // namespace

std::string_view name_of(Kind kind) {
  constexpr std::array names{"null", "bool",  "int",  "float", "string",
                             "ref",  "actor", "list", "map"};
  return names.at(static_cast<std::size_t>(kind));
}

Term::Term(double value) {
  heap::Heap heap;
  word_ = heap::make_float(value, heap);
}

Term::Term(std::string_view bytes) {
  if (bytes.size() <= heap::short_string_bytes) {
    word_ = heap::short_string(bytes);
  } else {
    heap::Account account;
    word_ = heap::make_string(bytes, account);
  }
}

Word Term::of_large(std::int64_t value) {
  heap::Heap heap;
  return heap::make_int(value, heap);
}

Word Term::of_unsigned(std::uint64_t value) {
  if (std::in_range<std::int64_t>(value)) return of_int(static_cast<std::int64_t>(value));
  heap::Heap heap;
  return heap::make_float(std::numeric_limits<double>::infinity(), heap);
}

Term Term::list_of(std::span<Term> items) {
  std::vector<Term> row;
  unsigned level = 0;
  for (; items.size() > heap::fanout; ++level) {
    std::vector<Term> parents;
    for (std::size_t at = 0; at < items.size(); at += heap::fanout) {
      const auto count = std::min<std::size_t>(heap::fanout, items.size() - at);
      parents.push_back(make_node(Kind::list, level, items.subspan(at, count)));
    }
    row = std::move(parents);
    items = row;
  }
  return make_node(Kind::list, level, items);
}

Term Term::map_of(std::vector<Entry> entries) {
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& left, const Entry& right) { return left.first < right.first; });
  std::vector<Term> row;
  row.reserve(2 * entries.size());
  for (auto& [key, value] : entries) {
    if (!row.empty() && row[row.size() - 2] == key) row.resize(row.size() - 2);
    row.push_back(std::move(key));
    row.push_back(std::move(value));
  }
  unsigned level = 0;
  for (; row.size() > heap::fanout; ++level) {
    std::vector<Term> parents;
    for (std::size_t at = 0; at < row.size(); at += heap::fanout) {
      const auto count = std::min<std::size_t>(heap::fanout, row.size() - at);
      parents.push_back(row[at]);
      parents.push_back(make_node(Kind::map, level, std::span(row).subspan(at, count)));
    }
    row = std::move(parents);
  }
  return make_node(Kind::map, level, row);
}

Term Term::actor_of(Addressee& addressee) {
  heap::Heap heap;
  return adopt(heap::make_actor(addressee, heap));
}

Word Term::share(Word word) noexcept {
  if (heap::is_node(word)) {
    std::atomic_ref(heap::node_of(word).refs).fetch_add(1, std::memory_order_relaxed);
  }
  return word;
}

void Term::unshare(Word word) noexcept {
  Node& node = heap::node_of(word);
  if (drop_shared(node)) heap::destroy_tree(node, [](Node& child) { return drop_shared(child); });
}

std::optional<bool> Term::as_bool() const {
  return kind() == Kind::boolean ? std::optional(word_ == heap::true_word) : std::nullopt;
}

std::optional<std::int64_t> Term::as_int() const {
  return kind() == Kind::integer ? std::optional(heap::int_of(word_)) : std::nullopt;
}

std::optional<double> Term::as_float() const {
  if (kind() == Kind::integer) return static_cast<double>(heap::int_of(word_));
  return kind() == Kind::floating ? std::optional(heap::float_of(word_)) : std::nullopt;
}

std::optional<std::string> Term::as_string() const {
  return kind() == Kind::string ? std::optional(std::string(bytes())) : std::nullopt;
}

std::string_view Term::bytes() const& {
  return kind() == Kind::string ? heap::bytes_of(word_) : std::string_view();
}

Addressee* Term::addressee() const {
  return kind() == Kind::actor ? &heap::addressee_of(word_) : nullptr;
}

std::size_t Term::size() const {
  return kind() >= Kind::list ? heap::node_of(word_).size : bytes().size();
}

std::optional<Term> Term::find(const Term& key) const {
  Word found = heap::absent;
  if (kind() == Kind::map && heap::is_key(key.word_)) {
    Meter meter;
    found = heap::map_find(word_, key.word_, meter);
  } else if (kind() == Kind::list && heap::is_small(key.word_)) {
    const auto index = static_cast<std::uint64_t>(heap::small_of(key.word_));
    if (index < size()) found = heap::list_at(word_, index);
  }
  return found == heap::absent ? std::nullopt : std::optional(adopt(share(found)));
}

std::vector<Term> Term::items() const {
  std::vector<Term> items;
  if (kind() != Kind::list) return items;
  items.reserve(size());
  heap::Cursor cursor(word_);
  while (const Word* item = cursor.next()) items.push_back(adopt(share(*item)));
  return items;
}

std::vector<Term::Entry> Term::entries() const {
  std::vector<Entry> entries;
  if (kind() != Kind::map) return entries;
  entries.reserve(size());
  heap::Cursor cursor(word_);
  while (const Word* key = cursor.next()) {
    entries.emplace_back(adopt(share(*key)), adopt(share(*cursor.next())));
  }
  return entries;
}

bool operator==(const Term& left, const Term& right) {
  if (left.word_ == right.word_) return true;
  return heap::is_node(left.word_) && std::is_eq(left <=> right);
}

std::strong_ordering operator<=>(const Term& left, const Term& right) {
  Meter meter;
  return heap::compare(left.word_, right.word_, meter, std::numeric_limits<std::size_t>::max()) <=>
         0;
}

std::string to_string(const Term& term) {
  heap::Account account;
  const auto text = catch_fault(
      [&] { return heap::write_json(term.word(), heap::JsonStyle::readable, account); });
  return text ? *text : "<" + text.error().reason + ">";
}

std::ostream& operator<<(std::ostream& out, const Term& term) { return out << to_string(term); }

}  // namespace hostel
