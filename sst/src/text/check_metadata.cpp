#include <fmt/core.h>

#include <set>

#include "text/literals.hpp"
#include "text/metadata.hpp"

namespace hostel::sst {
namespace {

using Keys = std::initializer_list<std::string_view>;

// Reads the values of the metadata, reporting those of the wrong form.
class Fields {
 public:
  explicit Fields(Source& source) : source_(source) {}

  void bad(const Datum& datum, std::string_view wanted) const {
    source_.report(problems::bad_metadata, datum.token.at, fmt::format("expected {}", wanted));
  }

  bool check_keys(const Datum& object, Keys required, Keys optional = {}) const {
    if (!object.is_object()) return bad(object, "an object, in `{}`"), false;
    const std::size_t before = source_.problem_count();
    std::set<std::string_view> seen;
    for (const Datum& child : object.children) {
      if (!seen.insert(child.key.text).second) {
        source_.report(problems::bad_metadata, child.key.at,
                       quoted(child.key.text) + " is repeated");
      }
      check_key(child.key, required, optional);
    }
    for (const std::string_view key : required) {
      if (source_.problem_count() == before && !seen.contains(key)) {
        bad(object, "the key " + quoted(key));
      }
    }
    return source_.problem_count() == before;
  }

  std::span<const Datum> list(const Datum& object, std::string_view key) const {
    const Datum* found = object.find(key);
    if (found != nullptr && !found->is_list()) bad(*found, "a list, in `[]`");
    return found != nullptr && found->is_list() ? std::span(found->children)
                                                : std::span<const Datum>();
  }

  std::optional<std::uint32_t> number(const Token& token) const {
    const auto bits = read_literal(token.text, Type::u32);
    if (!bits) source_.report(problems::bad_metadata, token.at, "expected a whole number");
    return bits ? std::optional(static_cast<std::uint32_t>(*bits)) : std::nullopt;
  }

  std::optional<std::uint32_t> index(const Token& token, std::size_t size,
                                     std::string_view table) const {
    const auto value = number(token);
    if (!value || *value < size) return value;
    source_.report(problems::bad_index, token.at,
                   fmt::format("`{}` has no entry {}; it has {}", table, *value, size));
    return std::nullopt;
  }

 private:
  void check_key(const Token& key, Keys required, Keys optional) const {
    NearMiss near(key.text);
    for (const Keys& keys : {required, optional}) {
      for (const std::string_view known : keys) {
        if (key.is(known)) return;
        near.offer(known);
      }
    }
    source_.report(problems::bad_metadata, key.at, "unknown key " + quoted(key.text), near.best());
  }

  Source& source_;
};

class Checker {
 public:
  Checker(std::size_t string_count, Source& source, Listing& listing)
      : fields_(source), string_count_(string_count), source_(source), listing_(listing) {}

  void check(const Datum& metadata) {
    fields_.check_keys(metadata, {},
                       {"strings", "functions", "labels", "constants", "main_function",
                        "source_symbols", "extra"});
    check_functions(fields_.list(metadata, "functions"));
    check_labels(fields_.list(metadata, "labels"));
    for (const Datum& constant : fields_.list(metadata, "constants")) check_constant(constant);
    for (const Datum& symbol : fields_.list(metadata, "source_symbols")) {
      if (const Datum* name = symbol.find("name");
          name && name->token.kind == Token::Kind::number) {
        string(name->token);
      }
    }
    const Datum* main = metadata.find("main_function");
    if (main != nullptr && !main->token.is("none") && !main->token.is("null")) {
      if (const auto index = function(main->token))
        listing_.entry = listing_.function_table[*index];
    }
  }

 private:
  void mismatch(std::uint32_t at, std::string message) {
    source_.report(problems::metadata_mismatch, at, std::move(message));
  }

  std::optional<std::string_view> string(const Token& token) {
    const auto index = fields_.index(token, string_count_, "strings");
    return index ? std::optional(listing_.strings[*index].bytes()) : std::nullopt;
  }

  std::optional<std::uint32_t> function(const Token& token) {
    return fields_.index(token, listing_.function_table.size(), "functions");
  }

  void check_functions(std::span<const Datum> entries) {
    const std::size_t before = source_.problem_count();
    std::vector<bool> is_listed(listing_.functions.size());
    for (const Datum& entry : entries) {
      std::uint32_t& listed = listing_.function_table.emplace_back(0);
      if (!fields_.check_keys(entry,
                              {"name", "signature", "local_count", "start_address", "end_address"},
                              {"file"})) {
        continue;
      }
      if (const Datum* file = entry.find("file")) string(file->token);
      const Token& name_token = entry.find("name")->token;
      const auto name = string(name_token);
      if (!name) continue;
      const auto found = listing_.function_names.find(*name);
      if (found == listing_.function_names.end() || is_listed[found->second]) {
        mismatch(name_token.at, quoted(*name) + " is listed twice, or is no function of the text");
        continue;
      }
      listed = found->second;
      is_listed[listed] = true;
      if (listing_.functions[listed].is_whole) check_function(entry, listing_.functions[listed]);
    }
    if (source_.problem_count() > before) return;
    for (const auto& [name, index] : listing_.function_names) {
      if (is_listed[index]) continue;
      mismatch(listing_.functions[index].at, "the metadata does not list " + quoted(name));
    }
  }

  void check_function(const Datum& entry, const Function& function) {
    const auto expect = [&](std::string_view key, std::uint32_t least, std::uint32_t most) {
      const Token& token = entry.find(key)->token;
      const auto value = fields_.number(token);
      if (!value || (*value >= least && *value <= most)) return;
      mismatch(token.at, fmt::format("`{}` of {} must be {}{}", key, quoted(function.name), least,
                                     least == most ? "" : fmt::format(" to {}", most)));
    };
    std::uint32_t locals = 0;
    for (std::uint32_t i = 0; i < function.local_count; ++i) {
      locals = std::max(locals, listing_.locals[function.first_local + i].number + 1);
    }
    expect("local_count", locals, max_locals);
    // An instruction that could not be read leaves the addresses after it in doubt.
    if (text_is_whole_) expect("start_address", function.begin, function.begin);
    if (text_is_whole_) expect("end_address", function.end, function.end);

    const Datum& listed = *entry.find("signature");
    if (!fields_.check_keys(listed, {}, {"params", "ret"})) return;
    const Signature& actual = listing_.signatures[function.signature];
    if (types(fields_.list(listed, "params")) != actual.parameters ||
        types(fields_.list(listed, "ret")) != actual.results) {
      mismatch(listed.token.at, fmt::format("in the text, the signature of {} is {}",
                                            quoted(function.name), quoted(to_string(actual))));
    }
  }

  std::vector<Type> types(std::span<const Datum> entries) {
    std::vector<Type> found;
    for (const Datum& entry : entries) {
      const bool is_named = entry.is_object() && fields_.check_keys(entry, {"name", "ty"});
      if (is_named) string(entry.find("name")->token);
      found.push_back(
          type_named((is_named ? *entry.find("ty") : entry).token.text).value_or(Type::any));
    }
    return found;
  }

  void check_labels(std::span<const Datum> entries) {
    std::multimap<std::pair<std::string_view, std::uint32_t>, std::uint32_t> unlisted;
    for (const Label& label : listing_.labels) {
      unlisted.insert({{label.name, label.address}, label.at});
    }
    for (const Datum& entry : entries) {
      if (!fields_.check_keys(entry, {"name", "address"})) continue;
      const auto name = string(entry.find("name")->token);
      const auto address = fields_.number(entry.find("address")->token);
      if (!name || !address || !text_is_whole_) continue;
      if (const auto found = unlisted.find({*name, *address}); found != unlisted.end()) {
        unlisted.erase(found);
      } else {
        mismatch(entry.token.at,
                 fmt::format("the text has no label {} at address {}", quoted(*name), *address));
      }
    }
    if (!text_is_whole_) return;
    for (const auto& [label, at] : unlisted) {
      mismatch(at, fmt::format("the metadata must list this label, at address {}", label.second));
    }
  }

  void check_constant(const Datum& constant) {
    const Token& word = constant.token;
    const bool has_value = constant.second.kind != Token::Kind::end;
    std::optional<Type> type = type_named(word.text);
    if (word.is("f32_bits")) type = Type::u32;
    if (word.is("f64_bits")) type = Type::u64;
    if (word.is("undefined") && !has_value) return;
    if (has_value && type == Type::str) {
      string(constant.second);
    } else if (has_value && type == Type::fn) {
      function(constant.second);
    } else if (!type || type == Type::term || !read_literal(constant.second.text, *type)) {
      fields_.bad(constant,
                  "`TYPE VALUE`, `f32_bits N`, `f64_bits N`, `string N`, `fn N` or `undefined`");
    }
  }

  Fields fields_;
  std::size_t string_count_;
  Source& source_;
  Listing& listing_;
  bool text_is_whole_ = std::all_of(listing_.functions.begin(), listing_.functions.end(),
                                    [](const Function& function) { return function.is_whole; });
};

const Datum* find_unstable(const Datum& metadata) {
  if (const Datum* functions = metadata.find("functions")) {
    for (const Datum& function : functions->children) {
      if (const Datum* locals = function.find("locals")) return locals;
    }
  }
  return metadata.find("structs");
}

}  // namespace

bool read_strings(const Datum& metadata, Source& source, Listing& listing) {
  if (const Datum* unstable = find_unstable(metadata)) {
    source.report(problems::unstable_schema, unstable->key.at,
                  "metadata with `locals` or `structs` is of a later, unstable schema; use "
                  "`local_count`, or leave the metadata out");
    return false;
  }
  const Fields fields(source);
  for (const Datum& entry : fields.list(metadata, "strings")) {
    const bool is_string = entry.token.kind == Token::Kind::string;
    if (!is_string) fields.bad(entry, "a string");
    listing.strings.emplace_back(is_string ? read_string(entry.token, source).value_or("") : "");
  }
  return true;
}

void check_metadata(const Datum& metadata, std::size_t string_count, Source& source,
                    Listing& listing) {
  Checker(string_count, source, listing).check(metadata);
}

}  // namespace hostel::sst
