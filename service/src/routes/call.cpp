#include "routes/call.hpp"

#include <fmt/core.h>

#include <charconv>

#include "fields.hpp"
#include "hostel/core/json.hpp"

namespace hostel::service {

Result<Term> Call::json(const std::optional<Term>& otherwise) const {
  if (!body.empty()) return from_json(body);
  return otherwise ? Result<Term>(*otherwise)
                   : failure(errors::input_not_json, "this route needs a JSON body");
}

std::optional<std::string_view> Call::parameter(std::string_view name) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

Result<std::int64_t> Call::count(std::string_view name, std::int64_t otherwise,
                                 std::int64_t most) const {
  const std::optional<std::string_view> text = parameter(name);
  if (!text) return otherwise;
  std::int64_t value = 0;
  if (std::from_chars(text->begin(), text->end(), value).ptr == text->end() && value >= 1 &&
      value <= most)
    return value;
  return bad_value(name, fmt::format("a whole number from 1 to {}", most));
}

Result<Scope> Call::scope() const {
  const std::optional<std::string_view> name = parameter("scope");
  return name ? deployment.scope(*name) : Scope();
}

Result<> Call::answer(const Term& term, unsigned status) const {
  respond(Response::json(term, status));
  return {};
}

Ref<Pending> Call::answer_later() const {
  return answer_later([](const Term&) { return Response::json(map()); });
}

}  // namespace hostel::service
