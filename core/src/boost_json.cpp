#include "hostel/core/boost_json.hpp"

#include "hostel/core/json.hpp"

namespace hostel {
namespace {

namespace json = boost::json;

// `term` has passed `to_json`, so its depth is bounded and its keys are strings and ints.
json::value to_value(const Term& term) {
  switch (term.kind()) {
    case Kind::null: return nullptr;
    case Kind::boolean: return term.word() == heap::true_word;
    case Kind::integer: return heap::int_of(term.word());
    case Kind::floating: return heap::float_of(term.word());
    case Kind::string: return json::string(term.bytes());
    case Kind::list: {
      json::array array;
      for (const Term& item : term.items()) array.push_back(to_value(item));
      return array;
    }
    case Kind::map: {
      json::object object;
      for (const auto& [key, value] : term.entries()) {
        object[key.as_string().value_or(to_string(key))] = to_value(value);
      }
      return object;
    }
    default: {
      const std::string quoted = to_string(term);
      return json::string(quoted.substr(1, quoted.size() - 2));
    }
  }
}

}  // namespace

Term Convert<json::value>::to(const json::value& value) {
  switch (value.kind()) {
    case json::kind::bool_: return value.get_bool();
    case json::kind::int64: return value.get_int64();
    case json::kind::uint64: return value.get_uint64();
    case json::kind::double_: return value.get_double();
    case json::kind::string: return std::string_view(value.get_string());
    case json::kind::array: {
      std::vector<Term> items;
      for (const json::value& item : value.get_array()) items.push_back(to(item));
      return Term::list_of(items);
    }
    case json::kind::object: {
      std::vector<Term::Entry> entries;
      for (const auto& entry : value.get_object()) {
        entries.emplace_back(std::string_view(entry.key()), to(entry.value()));
      }
      return Term::map_of(std::move(entries));
    }
    default: return {};
  }
}

// The text only decides whether the term is JSON: Boost would not read its floats back exactly.
Result<json::value> Convert<json::value>::from(const Term& term) {
  if (auto text = to_json(term); !text) return Failure(std::move(text.error()));
  Result<json::value> value;
  *value = to_value(term);
  return value;
}

}  // namespace hostel
