#include "text/literals.hpp"

#include <fmt/core.h>

#include <charconv>

#include "hostel/core/utf8.hpp"
#include "hostel/core/vm/stack_value.hpp"

namespace hostel::sst {
namespace {

template <class T, class... Base>
std::optional<T> read_whole(std::string_view text, Base... base) {
  T value{};
  const auto read = std::from_chars(text.begin(), text.end(), value, base...);
  return read.ec == std::errc() && read.ptr == text.end() ? std::optional(value) : std::nullopt;
}

template <class T>
std::optional<Word> read_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::optional<T> value = read_whole<T>(text);
  if constexpr (std::integral<T>) {
    if (text.starts_with("0x")) value = read_whole<T>(text.substr(2), 16);
  }
  return value ? std::optional(to_bits(*value)) : std::nullopt;
}

// After `\u`: `{X...}`, or JSON's four digits, of which two may be a surrogate pair.
bool read_code_point(std::string_view& rest, std::string& bytes) {
  const auto take_digits = [&](std::size_t skip, std::size_t count, std::size_t trailing) {
    if (rest.size() < skip + count + trailing) return std::optional<std::uint32_t>();
    const std::string_view digits = rest.substr(skip, count);
    rest.remove_prefix(skip + count + trailing);
    return read_whole<std::uint32_t>(digits, 16);
  };
  std::optional<std::uint32_t> point;
  if (!rest.starts_with('{')) {
    point = take_digits(0, 4, 0);
    if (point && *point >> 10 == 0xD800 >> 10 && rest.starts_with("\\u")) {
      const auto low = take_digits(2, 4, 0);
      if (!low || *low >> 10 != 0xDC00 >> 10) return false;
      point = 0x10000 + ((*point & 0x3FF) << 10) + (*low & 0x3FF);
    }
  } else if (const auto close = rest.substr(0, 8).find('}'); close != std::string_view::npos) {
    point = take_digits(1, close - 1, 1);
  }
  return point && append_utf8(bytes, *point);
}

bool read_escape(std::string_view& rest, std::string& bytes) {
  constexpr std::string_view letters = "\"\\/ntrbf0";
  constexpr std::string_view meanings{"\"\\/\n\t\r\b\f\0", letters.size()};
  if (rest.size() < 2) return false;
  const char letter = rest[1];
  rest.remove_prefix(2);
  if (letter == 'u') return read_code_point(rest, bytes);
  const std::size_t found = letters.find(letter);
  if (found != std::string_view::npos) bytes += meanings[found];
  return found != std::string_view::npos;
}

}  // namespace

std::optional<Word> read_literal(std::string_view text, Type type) {
  switch (type) {
    case Type::i32: return read_number<std::int32_t>(text);
    case Type::i64: return read_number<std::int64_t>(text);
    case Type::u32: return read_number<std::uint32_t>(text);
    case Type::f32: return read_number<float>(text);
    case Type::f64: return read_number<double>(text);
    case Type::boolean:
      return text == "true" || text == "false" ? std::optional(to_bits(text == "true"))
                                               : std::nullopt;
    default: return read_number<std::uint64_t>(text);
  }
}

std::optional<std::string> read_string(const Token& token, Source& source) {
  std::string bytes;
  for (std::string_view rest = token.text.substr(1); !rest.empty();) {
    const auto at = token.end() - static_cast<std::uint32_t>(rest.size());
    if (rest.front() == '"') return bytes;
    if (rest.front() == '\\') {
      if (read_escape(rest, bytes)) continue;
      source.report(problems::bad_string, at,
                    R"(not an escape; there are \" \\ \n \t \r \0 and \u{...})");
      return std::nullopt;
    }
    const std::size_t width = utf8_width(rest);
    if (width == 0) {
      source.report(problems::bad_encoding, at, "this string is not UTF-8; save the file as UTF-8");
      return std::nullopt;
    }
    bytes += rest.substr(0, width);
    rest.remove_prefix(width);
  }
  source.report(problems::bad_string, token.at, "this string does not end on its line");
  return std::nullopt;
}

std::string write_string(std::string_view bytes) {
  std::string text = "\"";
  for (const char byte : bytes) {
    if (static_cast<unsigned char>(byte) < ' ') {
      text += fmt::format("\\u{{{:x}}}", static_cast<int>(byte));
    } else {
      if (byte == '"' || byte == '\\') text += '\\';
      text += byte;
    }
  }
  return text + '"';
}

}  // namespace hostel::sst
