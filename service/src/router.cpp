#include "router.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>

#include <boost/asio/post.hpp>
#include <boost/url/grammar/ci_string.hpp>
#include <boost/url/parse.hpp>

#include "fields.hpp"
#include "hostel/core/fault.hpp"
#include "routes/call.hpp"

namespace hostel::service {
namespace {

// Beyond this, reading a body's JSON would hold up other clients.
constexpr std::size_t largest_quick_body = std::size_t{16} << 10;

enum class Speed : std::uint8_t { quick, slow };

struct Route {
  std::string_view method;
  std::string_view path;        // Each `*` is one name.
  std::string_view parameters;  // Those that it takes, between spaces.
  Result<> (*run)(Call&);
  Speed speed = Speed::quick;
};

constexpr Route all_routes[] = {
    {"POST", "v1/actors/*/call", " scope timeout_ms start ", routes::call_actor},
    {"POST", "v1/actors/*/cast", " scope ", routes::cast_actor},
    {"POST", "v1/actors/*/send", " scope ", routes::send_actor},
    {"POST", "v1/actors/*/upgrade", " scope ", routes::upgrade_actor},
    {"PUT", "v1/actors/*", " scope ", routes::put_actor},
    {"GET", "v1/actors/*", " scope ", routes::get_actor},
    {"DELETE", "v1/actors/*", " scope ", routes::delete_actor},
    {"GET", "v1/actors", " scope limit after ", routes::get_actors, Speed::slow},
    {"PUT", "v1/programs/*", " window section ", routes::put_program, Speed::slow},
    {"DELETE", "v1/programs/*", "", routes::delete_program, Speed::slow},
    {"POST", "v1/programs/*/run", "", routes::run_program},
    {"PUT", "v1/scopes/*", "", routes::put_scope},
    {"DELETE", "v1/scopes/*", "", routes::delete_scope, Speed::slow},
    {"GET", "v1/scopes", "", routes::get_scopes, Speed::slow},
    {"GET", "v1/supervisors", "", routes::get_supervisors, Speed::slow},
    {"GET", "v1/supervisors/*", "", routes::get_supervisor, Speed::slow},
    {"POST", "v1/supervisors/*/children/*/terminate", "", routes::terminate_child},
    {"POST", "v1/supervisors/*/children/*/restart", "", routes::restart_child},
    {"DELETE", "v1/supervisors/*/children/*", "", routes::delete_child},
    {"GET", "v1/pool", "", routes::get_pool, Speed::slow},
    {"GET", "v1/overview", "", routes::get_overview, Speed::slow},
    {"GET", "metrics", "", routes::get_metrics, Speed::slow},
    {"GET", "healthz", "", routes::get_health},
    {"GET", "", "", routes::get_page},
};

bool matches(std::string_view path, const std::vector<std::string>& segments,
             std::vector<std::string>& names) {
  names.clear();
  for (const std::string& segment : segments) {
    const std::string_view part = path.substr(0, path.find('/'));
    if (part.empty() || (part != "*" && part != segment)) return false;
    if (part == "*") names.push_back(segment);
    path.remove_prefix(std::min(path.size(), part.size() + 1));
  }
  return path.empty();
}

constexpr ErrorCode wrong_method{Category::api, "bad_method"};

// Also fills in the call's names and parameters.
Result<const Route*> find_route(const Request& request, Call& call) {
  const auto url = boost::urls::parse_origin_form(request.target);
  if (!url)
    return failure(errors::bad_argument,
                   "the request's target is not a path; percent-encode its names");
  std::vector<std::string> segments(url->segments().begin(), url->segments().end());
  if (!segments.empty() && segments.back().empty()) segments.pop_back();
  std::vector<std::string_view> methods;
  for (const Route& route : all_routes) {
    if (!matches(route.path, segments, call.names)) continue;
    if (route.method != request.method) {
      methods.push_back(route.method);
      continue;
    }
    for (const std::string& name : call.names) {
      if (auto fit = check_name("name", name); !fit) return Failure(std::move(fit.error()));
    }
    for (const auto& parameter : url->params()) {
      if (!parameter.key.empty() &&
          route.parameters.find(" " + parameter.key + " ") == std::string_view::npos) {
        return failure(errors::bad_argument, fmt::format("this route has no parameter `{}`",
                                                         printable(parameter.key, 60)));
      }
      call.parameters[parameter.key] = parameter.value;
    }
    return &route;
  }
  if (methods.empty()) return not_found("route", std::string_view(url->encoded_path()));
  return failure(wrong_method, fmt::format("this route takes {}", fmt::join(methods, ", ")));
}

void run(const Route& route, Call& call) {
  const Result<> outcome = catch_fault([&] { return route.run(call); });
  if (!outcome) call.respond(Response::failed(outcome.error()));
}

}  // namespace

Router::Router(Deployment& deployment, std::string_view token)
    : deployment_(deployment), token_(token) {}

Router::~Router() = default;

bool Router::admits(std::string_view target, std::string_view authorization) const {
  const std::string_view path = target.substr(0, target.find('?'));
  if (path == "/" || path == "/healthz") return true;
  constexpr std::string_view scheme = "Bearer ";
  if (!boost::urls::grammar::ci_is_equal(authorization.substr(0, scheme.size()), scheme))
    return false;
  const std::string_view given = authorization.substr(scheme.size());
  return given.size() == token_.size() &&
         CRYPTO_memcmp(given.data(), token_.data(), given.size()) == 0;
}

void Router::serve(Request request, Respond respond) {
  Call call{deployment_, {}, {}, std::move(request.body), std::move(respond)};
  const Result<const Route*> route = find_route(request, call);
  if (!route)
    return call.respond(Response::failed(route.error(), route.error().is(wrong_method) ? 405 : 0));
  if ((*route)->speed == Speed::quick && call.body.size() <= largest_quick_body)
    return run(**route, call);
  boost::asio::post(helpers_,
                    [found = *route, moved = std::move(call)]() mutable { run(*found, moved); });
}

}  // namespace hostel::service
