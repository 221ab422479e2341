#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "hostel/core/fault.hpp"
#include "hostel/core/heap/json.hpp"
#include "hostel/core/heap/map.hpp"
#include "hostel/core/heap/scalars.hpp"
#include "hostel/core/utf8.hpp"

namespace hostel::heap {
namespace {

// Writes straight from the heap. Going through a library's document would copy a term that is
// small in memory and huge as a tree, where no limit could stop it.
class Writer {
 public:
  Writer(JsonStyle style, Account& account) : style_(style), account_(account) {}

  std::string_view run(Word word) {
    write(word, 0);
    return {text_.data(), text_.size()};
  }

 private:
  void add(char byte) { text_.push_back(byte); }
  void add(std::string_view bytes) { text_.append(bytes); }

  void write(const Word& word, int depth) {
    switch (kind_of(word)) {
      case Kind::null: add("null"); break;
      case Kind::boolean: add(word == true_word ? "true" : "false"); break;
      case Kind::integer: write_number(int_of(word)); break;
      case Kind::floating: write_float(float_of(word)); break;
      case Kind::string: write_string(bytes_of(word)); break;
      case Kind::ref: add(fmt::format("\"#ref<{}>\"", ref_id(word))); break;
      case Kind::actor: add(fmt::format("\"#actor<{}>\"", node_of(word).size)); break;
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
    add(is_map ? '{' : '[');
    Cursor cursor(container);
    for (bool first = true; const Word* slot = cursor.next(); first = false) {
      if (!first) add(',');
      if (is_map) {
        write_key(container, *slot, depth);
        add(':');
        slot = cursor.next();
      }
      write(*slot, depth + 1);
    }
    add(is_map ? '}' : ']');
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
    constexpr std::size_t longest = 32;
    text_.reserve(text_.size() + longest);
    text_.resize(std::to_chars(text_.end(), text_.end() + longest, number).ptr - text_.data());
  }

  void write_float(double number) {
    if (!std::isfinite(number) && style_ == JsonStyle::strict) {
      raise_fault(errors::bad_float, "JSON has no NaN or infinity");
    }
    const std::size_t start = text_.size();
    write_number(number);
    if (std::string_view(text_.begin() + start, text_.end()).find_first_not_of("-0123456789") ==
        std::string_view::npos)
      add(".0");
  }

  void write_string(std::string_view bytes) {
    constexpr std::size_t piece = 4096;
    add('"');
    while (!bytes.empty()) {
      const std::size_t most = std::min(piece, bytes.size());
      text_.reserve(text_.size() + most);
      std::size_t plain = 0;
      for (char* to = text_.end(); plain < most && is_plain(bytes[plain]); ++plain)
        to[plain] = bytes[plain];
      text_.resize(text_.size() + plain);
      bytes.remove_prefix(plain > 0 ? plain : write_special(bytes));
      if (!bytes.empty()) pay();
    }
    add('"');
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
      add(fmt::format("\\x{:02x}", first));
    } else if (const auto at = escaped.find(bytes.front()); at != std::string_view::npos) {
      add('\\');
      add(letters[at]);
    } else if (first < ' ') {
      add(fmt::format("\\u{:04x}", first));
    } else {
      add(bytes.substr(0, width));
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
  fmt::memory_buffer text_;
  std::size_t paid_ = 0;
};

}  // namespace

std::string write_json(Word word, JsonStyle style, Account& account) {
  return std::string(Writer(style, account).run(word));
}

Word make_json_string(Word word, Account& account) {
  return make_string(Writer(JsonStyle::strict, account).run(word), account);
}

}  // namespace hostel::heap
