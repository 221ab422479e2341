#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "hostel/core/fault.hpp"
#include "hostel/core/heap/json.hpp"
#include "hostel/core/heap/map.hpp"
#include "hostel/core/utf8.hpp"

namespace hostel::heap {
namespace {

// Writes straight from the heap. Going through a library's document would copy a term that is
// small in memory and huge as a tree, where no limit could stop it.
class Writer {
 public:
  Writer(JsonStyle style, Account& account) : style_(style), account_(account) {}

  std::string run(Word word) {
    write(word, 0);
    return std::move(text_);
  }

 private:
  void write(const Word& word, int depth) {
    switch (kind_of(word)) {
      case Kind::null: text_ += "null"; break;
      case Kind::boolean: text_ += word == true_word ? "true" : "false"; break;
      case Kind::integer: write_number(int_of(word)); break;
      case Kind::floating: write_float(float_of(word)); break;
      case Kind::string: write_string(bytes_of(word)); break;
      case Kind::ref: text_ += fmt::format("\"#ref<{}>\"", ref_id(word)); break;
      case Kind::actor: text_ += fmt::format("\"#actor<{}>\"", node_of(word).size); break;
      case Kind::list:
      case Kind::map: write_container(word, depth); break;
    }
    pay();
  }

  void write_container(Word container, int depth) {
    if (depth >= max_depth) {
      raise_fault(errors::too_deep, "a term nested more than 128 deep cannot be written");
    }
    const bool is_map = node_of(container).kind == Kind::map;
    text_ += is_map ? '{' : '[';
    Cursor cursor(container);
    for (bool first = true; const Word* slot = cursor.next(); first = false) {
      if (!first) text_ += ',';
      if (is_map) {
        write_key(container, *slot, depth);
        text_ += ':';
        slot = cursor.next();
      }
      write(*slot, depth + 1);
    }
    text_ += is_map ? '}' : ']';
  }

  void write_key(Word map, const Word& key, int depth) {
    if (kind_of(key) == Kind::string || style_ == JsonStyle::readable) return write(key, depth + 1);
    if (kind_of(key) != Kind::integer) {
      raise_fault(errors::bad_key, fmt::format("JSON has no keys of kind {}; use strings or ints",
                                               name_of(kind_of(key))));
    }
    const std::string digits = std::to_string(int_of(key));
    if (const Term twin(digits); map_find(map, twin.word(), account_.meter) != absent) {
      raise_fault(errors::bad_key, "an int key and a string key of one map are the same in JSON");
    }
    write_string(digits);
  }

  template <class Number>
  void write_number(Number number) {
    std::array<char, 32> digits;
    text_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  void write_float(double number) {
    if (!std::isfinite(number) && style_ == JsonStyle::strict) {
      raise_fault(errors::bad_float, "JSON has no NaN or infinity");
    }
    const std::size_t start = text_.size();
    write_number(number);
    if (text_.find_first_not_of("-0123456789", start) == std::string::npos) text_ += ".0";
  }

  void write_string(std::string_view bytes) {
    constexpr std::size_t piece = 4096;
    text_ += '"';
    while (!bytes.empty()) {
      std::size_t plain = 0;
      while (plain < std::min(piece, bytes.size()) && is_plain(bytes[plain])) ++plain;
      text_.append(bytes.data(), plain);
      bytes.remove_prefix(plain > 0 ? plain : write_special(bytes));
      if (!bytes.empty()) pay();
    }
    text_ += '"';
  }

  static bool is_plain(char byte) {
    return static_cast<signed char>(byte) >= ' ' && byte != '"' && byte != '\\';
  }

  // Writes one character and returns its bytes.
  std::size_t write_special(std::string_view bytes) {
    constexpr std::string_view escaped = "\"\\\n\r\t\b\f";
    constexpr std::string_view letters = "\"\\nrtbf";
    const auto first = static_cast<unsigned char>(bytes.front());
    const std::size_t width = utf8_width(bytes);
    if (width == 0) {
      if (style_ == JsonStyle::strict) {
        raise_fault(errors::bad_type, "a string that is not UTF-8 cannot be written as JSON");
      }
      text_ += fmt::format("\\x{:02x}", first);
    } else if (const auto at = escaped.find(bytes.front()); at != std::string_view::npos) {
      text_ += {'\\', letters[at]};
    } else if (first < ' ') {
      text_ += fmt::format("\\u{:04x}", first);
    } else {
      text_ += bytes.substr(0, width);
    }
    return std::max<std::size_t>(width, 1);
  }

  void pay() {
    const std::size_t words = text_.size() / 8;
    account_.heap.require(words);
    account_.meter.charge(static_cast<std::int64_t>(1 + words - std::exchange(paid_, words)));
  }

  JsonStyle style_;
  Account& account_;
  std::string text_;
  std::size_t paid_ = 0;
};

}  // namespace

std::string write_json(Word word, JsonStyle style, Account& account) {
  return Writer(style, account).run(word);
}

}  // namespace hostel::heap
