#include "hostel/core/json.hpp"

#include "hostel/core/fault.hpp"
#include "hostel/core/heap/json.hpp"

namespace hostel {

Result<std::string> to_json(const Term& term) {
  heap::Account account;
  auto text =
      catch_fault([&] { return heap::write_json(term.word(), heap::JsonStyle::strict, account); });
  if (text || text.error().category != Category::runtime) return text;
  const bool is_deep = text.error().is(errors::too_deep);
  return failure(is_deep ? errors::output_too_deep : errors::output_not_json, text.error().message);
}

Result<Term> from_json(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  heap::Account account;
  return catch_fault([&] { return heap::read_json(text, account); }).map([](heap::Owned&& read) {
    return Term::adopt(read.take());
  });
}

}  // namespace hostel
