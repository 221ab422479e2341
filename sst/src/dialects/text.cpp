// The term device's instructions on strings and JSON.

#include <algorithm>
#include <cstring>

#include "dialects/devices.hpp"
#include "dialects/expect.hpp"
#include "hostel/core/heap/json.hpp"
#include "hostel/core/heap/list.hpp"
#include "hostel/core/heap/scalars.hpp"

namespace hostel::sst {
namespace {

struct Find : Plain<"find", "String, needle and from: the index of the next match, or -1"> {};
struct Split : Plain<"split", "String and separator: its parts. An empty one splits into bytes"> {};
struct Join : Plain<"join", "List of strings and separator: one string"> {};
struct ToJson : Plain<"to_json",
                      "Compact JSON with ascending keys. Faults with `bad_type` on invalid UTF-8, "
                      "and `bad_key` on keys that JSON lacks or would confuse"> {};
struct FromJson : Plain<"from_json", "`[ok, term]` or `[error, message]`"> {};

constexpr std::size_t nowhere = std::string_view::npos;

// `memmem` takes linear time, and a window at a time lets a limit end a long search.
std::size_t search(std::string_view text, std::string_view needle, std::size_t from,
                   Context& context) {
  if (from > text.size() || needle.size() > text.size() - from) return nowhere;
  const std::size_t stride = std::max(std::size_t{4} << 10, needle.size());
  for (; from + needle.size() <= text.size(); from += stride) {
    const std::string_view window = text.substr(from, stride + needle.size() - 1);
    const auto* found = static_cast<const char*>(
        memmem(window.data(), window.size(), needle.data(), needle.size()));
    const std::size_t read = found ? found - window.data() + needle.size() : window.size();
    context.charge(static_cast<std::int64_t>(read / 8));
    if (found != nullptr) return found - text.data();
  }
  return nowhere;
}

struct Text {
  using Instructions = Dialect<"term", Find, Split, Join, ToJson, FromJson>;
  using One = PushToStack<Owned>;
  static constexpr bool is_quick = true;

  static PushToStack<std::int64_t> execute(const Find&,
                                           PopFromStack<Borrowed, Borrowed, Borrowed> in,
                                           Context& context) {
    const std::string_view text = expect_string(std::get<0>(in).word);
    const std::string_view needle = expect_string(std::get<1>(in).word);
    const auto from = std::max<std::int64_t>(expect_int(std::get<2>(in).word), 0);
    return static_cast<std::int64_t>(search(text, needle, from, context));
  }

  static One execute(const Split&, PopFromStack<Borrowed, Borrowed> in, Context& context) {
    const std::string_view text = expect_string(std::get<0>(in).word);
    const std::string_view separator = expect_string(std::get<1>(in).word);
    heap::Account& account = context.account;
    Owned parts = context.own(heap::make_list(account.heap, 4));
    const auto add = [&](std::string_view part) {
      heap::list_push(parts.word(), context.own(heap::make_string(part, account)), account);
      account.heap.check();
      context.charge(2);
    };
    if (separator.empty()) {
      for (std::size_t at = 0; at < text.size(); ++at) add(text.substr(at, 1));
      return parts;
    }
    for (std::size_t from = 0;;) {
      const std::size_t found = search(text, separator, from, context);
      add(text.substr(from, found - from));
      if (found == nowhere) return parts;
      from = found + separator.size();
    }
  }

  static One execute(const Join&, PopFromStack<Borrowed, Borrowed> in, Context& context) {
    const Word list = std::get<0>(in).word;
    expect(Kind::list, list);
    const std::string_view separator = expect_string(std::get<1>(in).word);
    std::uint64_t size = 0;
    heap::Cursor measuring(list);
    for (bool first = true; const Word* part = measuring.next(); first = false) {
      size += expect_string(*part).size() + (first ? 0 : separator.size());
      context.account.heap.require(size / 8);
      context.charge(1);
    }
    Owned joined = context.own(heap::reserve_string(size, context.account.heap));
    heap::Cursor cursor(list);
    for (bool first = true; const Word* part = cursor.next(); first = false) {
      if (!first) heap::append(joined.word(), separator, context.account);
      heap::append(joined.word(), heap::bytes_of(*part), context.account);
      context.charge(1);
    }
    return joined;
  }

  static One execute(const ToJson&, PopFromStack<Borrowed> in, Context& context) {
    return context.own(heap::make_json_string(std::get<0>(in).word, context.account));
  }

  static One execute(const FromJson&, PopFromStack<Borrowed> in, Context& context) {
    heap::Account& account = context.account;
    Result<Owned> read = heap::read_json(expect_string(std::get<0>(in).word), account);
    Owned pair = context.own(heap::make_list(account.heap, 2));
    heap::list_push(pair.word(), context.own(heap::short_string(read ? "ok" : "error")), account);
    heap::list_push(
        pair.word(),
        read ? std::move(*read) : context.own(heap::make_string(read.error().message, account)),
        account);
    return pair;
  }
};

}  // namespace

DeviceInfo text_instructions() { return describe_device<Text>("term", 0); }

}  // namespace hostel::sst
