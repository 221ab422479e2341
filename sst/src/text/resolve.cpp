#include <fmt/core.h>

#include "text/functions.hpp"
#include "text/literals.hpp"

namespace hostel::sst {
namespace {

class Resolver {
 public:
  Resolver(Source& source, Listing& listing)
      : source_(source), listing_(listing), table_places_(listing.functions.size()) {
    for (std::uint32_t place = 0; place < listing.function_table.size(); ++place) {
      if (!table_places_.empty()) table_places_[listing.function_table[place]] = place;
    }
    std::uint32_t function = 0;
    for (const Label& label : listing.labels) {
      while (function + 1 < listing.functions.size() &&
             listing.functions[function + 1].at < label.at) {
        ++function;
      }
      if (!labels_.emplace(LabelKey{function, label.name}, label.address).second) {
        source.report(problems::duplicate_label, label.at,
                      "this function already has a label " + quoted("@" + label.name));
      }
    }
  }

  void resolve(const Reference& reference) {
    if (const std::optional<Word> value = find(reference)) {
      listing_.operands[reference.operand] = *value;
    } else {
      listing_.functions[reference.function].is_whole = false;
    }
  }

 private:
  using LabelKey = std::pair<std::uint32_t, std::string_view>;

  std::nullopt_t refuse(ErrorCode code, const Token& token, std::string message,
                        const std::string& name = {}) {
    source_.report(code, token.at, std::move(message), name.empty() ? "" : "@" + name);
    return std::nullopt;
  }

  static Word number(const Token& token) {
    return read_literal(token.text, Type::u64).value_or(none);
  }

  std::optional<Word> find(const Reference& reference) {
    const Token& token = reference.token;
    switch (reference.kind) {
      case OperandKind::branch_target: return find_target(token, reference.function);
      case OperandKind::call_target: return find_callee(token);
      case OperandKind::function_constant: return find_table_place(token);
      case OperandKind::signature:
        if (shared_signature_ && *shared_signature_ != none) return *shared_signature_;
        return refuse(problems::missing_signature, token,
                      "write the signature, as in `call_indirect (i64) -> i64`: the functions that "
                      "`const_fn_ref` names do not give just one");
      default:
        if (number(token) < listing_.strings.size()) return number(token);
        return refuse(problems::bad_index, token, "`strings` has no entry " + quoted(token.text));
    }
  }

  std::optional<Word> find_target(const Token& token, std::uint32_t owner) {
    const Function& function = listing_.functions[owner];
    if (token.kind == Token::Kind::number) {
      if (number(token) >= function.begin && number(token) < function.end) return number(token);
      return refuse(problems::bad_branch, token,
                    fmt::format("a branch must stay in its function, at addresses {} to {}",
                                function.begin, function.end - 1));
    }
    if (const auto found = labels_.find({owner, token.name()}); found != labels_.end()) {
      return found->second;
    }
    NearMiss near(token.name());
    for (auto each = labels_.lower_bound({owner, ""});
         source_.wants_suggestions() && each != labels_.end() && each->first.first == owner;
         ++each) {
      near.offer(each->first.second);
    }
    return refuse(problems::unknown_label, token,
                  "this function has no label " + quoted(token.text), near.best());
  }

  std::optional<Word> find_callee(const Token& token) {
    const std::vector<Function>& functions = listing_.functions;
    if (token.kind == Token::Kind::number) {
      // The last that begins there, since any before it is empty.
      const auto after =
          std::partition_point(functions.begin(), functions.end(),
                               [&](const auto& each) { return each.begin <= number(token); });
      if (after[-1].begin == number(token)) return after - functions.begin() - 1;
      return refuse(problems::unknown_function, token,
                    "no function starts at " + quoted(token.text));
    }
    const auto& names = listing_.function_names;
    if (const auto found = names.find(token.name()); found != names.end()) return found->second;
    NearMiss near(token.name());
    for (auto each = names.begin(); source_.wants_suggestions() && each != names.end(); ++each) {
      near.offer(each->first);
    }
    return refuse(problems::unknown_function, token, "there is no function " + quoted(token.text),
                  near.best());
  }

  std::optional<Word> find_table_place(const Token& token) {
    std::optional<Word> function;
    if (token.kind != Token::Kind::number) {
      function = find_callee(token);
    } else if (number(token) < listing_.function_table.size()) {
      function = listing_.function_table[number(token)];
    } else {
      refuse(problems::bad_index, token, "`functions` has no entry " + quoted(token.text));
    }
    if (!function) return std::nullopt;
    const std::uint32_t signature = listing_.functions[*function].signature;
    shared_signature_ = shared_signature_.value_or(signature) == signature ? signature : none;
    return table_places_[*function];
  }

  Source& source_;
  Listing& listing_;
  std::vector<std::uint32_t> table_places_;
  std::map<LabelKey, std::uint32_t> labels_;
  std::optional<std::uint32_t> shared_signature_;  // `none` once two differ.
};

}  // namespace

void resolve(std::span<const Reference> references, Source& source, Listing& listing) {
  Resolver resolver(source, listing);
  // An implied signature depends on every `const_fn_ref`, so those come last.
  for (const bool signatures : {false, true}) {
    for (const Reference& reference : references) {
      if (source.is_hopeless()) return;
      if ((reference.kind == OperandKind::signature) == signatures) resolver.resolve(reference);
    }
  }
}

}  // namespace hostel::sst
