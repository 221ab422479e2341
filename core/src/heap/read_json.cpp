#include <fmt/core.h>

#include <boost/container/small_vector.hpp>
#include <boost/json/basic_parser_impl.hpp>
#include <charconv>

#include "hostel/core/heap/json.hpp"
#include "hostel/core/heap/list.hpp"
#include "hostel/core/heap/map.hpp"
#include "hostel/core/heap/scalars.hpp"

namespace hostel::heap {
namespace {

namespace json = boost::json;

// Builds terms from the parser's events, under the account's limits.
class Builder {
 public:
  using Text = json::string_view;
  using Code = json::error_code;

  static constexpr std::size_t max_object_size = -1;
  static constexpr std::size_t max_array_size = -1;
  static constexpr std::size_t max_key_size = -1;
  static constexpr std::size_t max_string_size = -1;

  explicit Builder(Account& account) : account_(account), partial_(empty_string, account.heap) {}

  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }
  static bool on_comment_part(Text, Code&) { return true; }
  static bool on_comment(Text, Code&) { return true; }

  bool on_array_begin(Code&) { return open(make_list(account_.heap, 4)); }
  bool on_object_begin(Code&) { return open(make_map(account_.heap)); }
  bool on_array_end(std::size_t, Code&) { return add(pop().take()); }
  bool on_object_end(std::size_t, Code&) { return add(pop().take()); }

  bool on_key_part(Text text, std::size_t, Code&) { return add_part(text); }
  bool on_string_part(Text text, std::size_t, Code&) { return add_part(text); }
  bool on_number_part(Text text, Code&) { return add_part(text); }
  bool on_key(Text text, std::size_t, Code&) { return open(finish(text)); }
  bool on_string(Text text, std::size_t, Code&) { return add(finish(text)); }

  bool on_null(Code&) { return add(null); }
  bool on_bool(bool value, Code&) { return add(from_bool(value)); }
  bool on_int64(std::int64_t value, Text, Code&) {
    account_.heap.release(std::exchange(partial_.word(), empty_string));
    return add(make_int(value, account_.heap));
  }
  static bool on_uint64(std::uint64_t, Text, Code& code) { return out_of_range(code); }

  // Read again from the digits, because the parser's own value is not correctly rounded.
  bool on_double(double rough, Text text, Code& code) {
    Owned whole(finish(text), account_.heap);
    const std::string_view digits = bytes_of(whole.word());
    double value = rough;
    const auto read = std::from_chars(digits.begin(), digits.end(), value);
    if (digits.find_first_of(".eE") == std::string_view::npos) return out_of_range(code);
    if (read.ec != std::errc() && std::abs(rough) > 1) return out_of_range(code);
    return add(make_float(value, account_.heap));
  }

  Owned pop() {
    Owned top = std::move(open_.back());
    open_.pop_back();
    return top;
  }

 private:
  static constexpr Word empty_string = short_string("");

  static bool out_of_range(Code& code) {
    code = json::error::exponent_overflow;
    return false;
  }

  bool add_part(Text text) {
    append(partial_.word(), text, account_);
    return true;
  }

  Word finish(Text text) {
    if (partial_.word() == empty_string) return make_string(text, account_);
    add_part(text);
    return std::exchange(partial_.word(), empty_string);
  }

  bool open(Word word) {
    open_.push_back(Owned(word, account_.heap));
    return true;
  }

  bool add(Word word) {
    if (open_.empty()) return open(word);
    Owned value(word, account_.heap);
    if (is_node_of(open_.back().word(), Kind::list)) {
      list_push(open_.back().word(), std::move(value), account_);
    } else {
      Owned key = pop();
      map_put(open_.back().word(), std::move(key), std::move(value), account_);
    }
    account_.heap.check();
    account_.meter.charge(2);
    return true;
  }

  Account& account_;
  Owned partial_;                                   // The string or number so far.
  boost::container::small_vector<Owned, 16> open_;  // Containers, and keys that await values.
};

}  // namespace

Result<Owned> read_json(std::string_view text, Account& account) {
  constexpr std::size_t piece = std::size_t{16} << 10;
  json::parse_options options;
  options.max_depth = max_depth;
  json::basic_parser<Builder> parser(options, account);
  json::error_code code;
  std::size_t read = 0;
  do {
    const std::string_view part = text.substr(read, piece);
    account.meter.charge(static_cast<std::int64_t>(part.size() / 8));
    if (parser.done()) {
      read += std::min(part.size(), part.find_first_not_of(" \t\r\n"));
      if (part.find_first_not_of(" \t\r\n") != std::string_view::npos)
        code = json::error::extra_data;
    } else {
      const bool more = read + part.size() < text.size();
      read += parser.write_some(more, part.empty() ? "" : part.data(), part.size(), code);
    }
  } while (!code && read < text.size());
  if (!code) return parser.handler().pop();
  if (code == json::error::too_deep) {
    return failure(errors::input_too_deep, "JSON may nest at most 128 deep");
  }
  const bool is_range = code == json::error::exponent_overflow;
  return failure(errors::input_not_json,
                 fmt::format("not JSON at byte {}: {}", read + 1,
                             is_range ? "the number is out of range" : code.message()));
}

}  // namespace hostel::heap
