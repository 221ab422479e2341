#include "text/locals.hpp"

#include "text/literals.hpp"

namespace hostel::sst {
namespace {

constexpr const char* too_many = "a function has at most 65,536 locals, numbered from 0";

}  // namespace

std::optional<std::uint32_t> Locals::add(const Token& token, Local local) {
  const auto index = static_cast<std::uint32_t>(listing_.locals.size()) - first_;
  if (index >= max_locals || (local.number != none && local.number >= max_locals)) {
    if (!std::exchange(is_full_, true))
      source_.report(problems::too_many_locals, token.at, too_many);
    return std::nullopt;
  }
  if (!local.name.empty()) by_name_.emplace(token.name(), index);
  if (local.number != none) by_number_.emplace(local.number, index);
  listing_.locals.push_back(std::move(local));
  return index;
}

bool Locals::add_parameter(const Token& name, Type type) {
  if (by_name_.contains(name.name())) {
    source_.report(problems::duplicate_parameter, name.at,
                   "there is already a parameter " + quoted(name.name()));
  }
  const auto number = static_cast<std::uint32_t>(by_number_.size());
  return add(name, {std::string(name.name()), number, type}).has_value();
}

std::optional<std::uint32_t> Locals::find(const Token& token) {
  const std::string_view name = token.name();
  if (token.kind == Token::Kind::local && name.front() > '9') {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : add(token, {std::string(name)});
  }
  const auto bits = read_literal(name, Type::u64);
  if (!bits) {
    source_.report(problems::bad_number, token.at, quoted(token.text) + " is not a local's index");
    return std::nullopt;
  }
  const auto number = static_cast<std::uint32_t>(std::min<Word>(*bits, max_locals));
  const auto found = by_number_.find(number);
  return found != by_number_.end() ? found->second : add(token, {{}, number});
}

void Locals::finish(Function& function) {
  std::uint32_t next = by_number_.empty() ? 0 : by_number_.rbegin()->first + 1;
  function.first_local = first_;
  function.local_count = static_cast<std::uint32_t>(listing_.locals.size()) - first_;
  for (Local& local : std::span(listing_.locals).subspan(first_)) {
    if (local.number == none) local.number = next++;
  }
  if (next > max_locals && !is_full_)
    source_.report(problems::too_many_locals, function.at, too_many);
}

}  // namespace hostel::sst
