#include "hostel/core/utf8.hpp"

#include <boost/locale/utf.hpp>
#include <iterator>

namespace hostel {

namespace utf = boost::locale::utf;

std::size_t utf8_width(std::string_view text) {
  const char* at = text.data();
  const utf::code_point point = utf::utf_traits<char>::decode(at, text.data() + text.size());
  return point == utf::illegal || point == utf::incomplete ? 0 : at - text.data();
}

bool append_utf8(std::string& text, char32_t code_point) {
  if (!utf::is_valid_codepoint(code_point)) return false;
  utf::utf_traits<char>::encode(code_point, std::back_inserter(text));
  return true;
}

}  // namespace hostel
