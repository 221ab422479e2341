#include "hostel/core/heap/compare.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>

#include "hostel/core/fault.hpp"

namespace hostel::heap {
namespace {

template <class T>
int order(T left, T right) {
  return static_cast<int>(left > right) - static_cast<int>(left < right);
}

// Exact, although no double holds every int. Of equal values the int comes first.
int order_mixed(std::int64_t whole, double real) {
  if (!(real < 0x1p63)) return -1;
  if (real < -0x1p63) return 1;
  return whole <= static_cast<std::int64_t>(std::floor(real)) ? -1 : 1;
}

// Only a host's term can hold a NaN. It sorts last, so that the order stays total.
int order_floats(double left, double right) {
  if (std::isunordered(left, right)) return order(std::isnan(left), std::isnan(right));
  return order(left, right);
}

int order_strings(std::string_view left, std::string_view right, Meter& meter) {
  constexpr std::size_t piece = 256;
  const std::size_t common = std::min(left.size(), right.size());
  for (std::size_t at = 0; at < common; at += piece) {
    const std::size_t count = std::min(piece, common - at);
    meter.charge(static_cast<std::int64_t>(count / 8));
    if (const int found = left.substr(at, count).compare(right.substr(at, count))) {
      return order(found, 0);
    }
  }
  return order(left.size(), right.size());
}

// The order as far as it shows without looking inside a list or a map.
int order_shallow(const Word& left, const Word& right, Meter& meter) {
  const Kind kind = kind_of(left);
  const Kind other = kind_of(right);
  if (kind == Kind::integer && other == Kind::floating) {
    return order_mixed(int_of(left), float_of(right));
  }
  if (kind == Kind::floating && other == Kind::integer) {
    return -order_mixed(int_of(right), float_of(left));
  }
  if (kind != other) return order(kind, other);
  switch (kind) {
    case Kind::integer: return order(int_of(left), int_of(right));
    case Kind::floating: return order_floats(float_of(left), float_of(right));
    case Kind::string:
      if (const int found = order(string_rank(left), string_rank(right))) return found;
      return order_strings(bytes_of(left), bytes_of(right), meter);
    case Kind::actor: return order(node_of(left).size, node_of(right).size);
    case Kind::list:
    case Kind::map: return 0;
    default: return order(left, right);
  }
}

bool is_container(Word word) { return is_node(word) && node_of(word).kind >= Kind::list; }

int order_contents(Word left, Word right, Meter& meter, std::size_t depth_limit) {
  boost::container::small_vector<std::pair<Cursor, Cursor>, 8> open;
  open.emplace_back(Cursor(left), Cursor(right));
  while (!open.empty()) {
    const Word* first = open.back().first.next();
    const Word* second = open.back().second.next();
    if (first == nullptr || second == nullptr) {
      if (first != second) return first == nullptr ? -1 : 1;
      open.pop_back();
      continue;
    }
    meter.charge(1);
    if (*first == *second) continue;
    if (const int found = order_shallow(*first, *second, meter)) return found;
    if (!is_container(*first)) continue;
    if (open.size() >= depth_limit) {
      raise_fault(errors::too_deep, "terms nested more than 128 deep cannot be compared");
    }
    open.emplace_back(Cursor(*first), Cursor(*second));
  }
  return 0;
}

}  // namespace

int compare(Word left, Word right, Meter& meter, std::size_t depth_limit) {
  if (left == right) return 0;
  if (is_small(left) && is_small(right)) return order(small_of(left), small_of(right));
  const int found = order_shallow(left, right, meter);
  return found == 0 && is_container(left) ? order_contents(left, right, meter, depth_limit) : found;
}

}  // namespace hostel::heap
