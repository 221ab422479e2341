#include "http.hpp"

#include "hostel/core/json.hpp"
#include "hostel/service/results.hpp"

namespace hostel::service {
namespace {

unsigned status_of(const Error& error) {
  if (error.is(errors::not_found) || error.is(errors::noproc)) return 404;
  if (error.is(errors::already_started) || error.is(errors::already_present) ||
      error.is(errors::running))
    return 409;
  if (error.is(errors::input_too_large)) return 413;
  if (error.is(errors::timeout)) return 504;
  if (error.is(errors::shutting_down)) return 503;
  switch (error.category) {
    case Category::api:
    case Category::parse:
    case Category::verify:
    case Category::export_:
    case Category::input: return 400;
    case Category::import_: return error.is(errors::missing_binding) ? 400 : 422;
    case Category::busy:
    case Category::code_pool: return 429;
    default: return 422;
  }
}

}  // namespace

Response Response::json(const Term& body, unsigned status) {
  Result<std::string> text = to_json(body);
  return text ? Response{status, std::move(*text += '\n')} : failed(text.error());
}

Response Response::failed(const Error& error, unsigned status) {
  return {status != 0 ? status : status_of(error), error_to_json(error) + '\n'};
}

}  // namespace hostel::service
