#include "text/functions.hpp"

namespace hostel::sst {
namespace {

class FunctionReader {
 public:
  FunctionReader(Source& source, Span span, Listing& listing)
      : source_(source), tokens_(source, span), operands_(tokens_, listing), listing_(listing) {}

  std::vector<Reference> read() {
    while (!tokens_.at_end()) {
      if (tokens_.peek().is("fn")) {
        read_function();
        continue;
      }
      source_.report(problems::unexpected_token, tokens_.peek().at,
                     "expected `fn`, found " + quoted(tokens_.peek().text));
      skip_to_function();
    }
    return operands_.take_references();
  }

 private:
  std::uint32_t address() const { return static_cast<std::uint32_t>(listing_.code.size()); }

  bool at_function() const {
    return tokens_.peek().is("fn") && tokens_.peek_second().kind == Token::Kind::symbol;
  }

  void skip_to_function() {
    while (!tokens_.at_end() && !at_function()) tokens_.take();
  }

  void read_function() {
    Function& function = listing_.functions.emplace_back();
    function.at = tokens_.take().at;
    function.begin = address();
    Locals locals(source_, listing_);
    Signature signature;
    if (read_heading(function, signature, locals)) {
      read_body(function, locals);
    } else {
      function.is_whole = false;
      skip_to_function();
    }
    function.signature = operands_.intern(std::move(signature));
    function.end = address();
    locals.finish(function);
  }

  bool read_heading(Function& function, Signature& signature, Locals& locals) {
    if (tokens_.peek().kind != Token::Kind::symbol) return tokens_.unexpected("`@name`");
    const Token name = tokens_.take();
    function.name = name.name();
    if (!listing_.function_names.emplace(function.name, listing_.functions.size() - 1).second) {
      source_.report(problems::duplicate_function, name.at,
                     "there is already a function " + quoted(name.text));
    }
    if (!tokens_.expect("(")) return false;
    while (!tokens_.accept(")")) {
      if (tokens_.peek().kind != Token::Kind::word) return tokens_.unexpected("`name: type`");
      const Token parameter = tokens_.take();
      const auto type = tokens_.expect(":") ? tokens_.take_type() : std::nullopt;
      if (!type || !locals.add_parameter(parameter, *type)) return false;
      signature.parameters.push_back(*type);
      if (!tokens_.peek().is(")") && !tokens_.expect(",")) return false;
    }
    return operands_.read_results(signature.results) && tokens_.expect("{");
  }

  void read_body(Function& function, Locals& locals) {
    while (!tokens_.peek().is("}")) {
      if (tokens_.at_end() || at_function()) {
        function.is_whole = tokens_.unexpected("`}`");
        return;
      }
      const std::uint32_t at = tokens_.peek().at;
      if (!read_statement(locals)) {
        function.is_whole = false;
        skip_statement(at);
      }
    }
    function.end_at = tokens_.take().at;
  }

  bool read_statement(Locals& locals) {
    const Token word = tokens_.take();
    if (word.kind != Token::Kind::word) {
      source_.report(problems::unexpected_token, word.at,
                     "expected an instruction, found " + quoted(word.text),
                     word.is("#") || word.is(";") ? "//" : "");
      return false;
    }
    const Machine::Entry* entry = listing_.machine.find(word.text);
    if (entry == nullptr && is_label_keyword(word.text)) {
      if (tokens_.peek().kind != Token::Kind::symbol) return tokens_.unexpected("`@name`");
      listing_.labels.push_back({std::string(tokens_.take().name()), address(), word.at});
      return true;
    }
    listing_.code.push_back({.info = entry != nullptr ? entry->info : nullptr, .at = word.at});
    if (entry != nullptr) return operands_.read(listing_.code.back(), locals);
    source_.report(problems::unknown_instruction, word.at,
                   "unknown instruction " + quoted(word.text),
                   source_.wants_suggestions() ? suggest(word.text) : "");
    return false;
  }

  std::string suggest(std::string_view word) const {
    NearMiss near(word);
    near.offer("label");
    std::string same_stem;
    for (const auto& [name, info] : listing_.machine.instructions()) {
      const Machine::Entry* bare = listing_.machine.find(info->mnemonic);
      const bool is_standard = bare != nullptr && bare->info == info;
      near.offer(name);
      if (is_standard) near.offer(info->mnemonic);
      if (word.substr(word.rfind(':') + 1) == info->mnemonic) same_stem = name;
      if (is_standard && info->mnemonic == std::string(word) + "_i64") return info->mnemonic;
    }
    return same_stem.empty() ? near.best() : same_stem;
  }

  // To the next line that is outside the statement's brackets, or to the function's end.
  void skip_statement(std::uint32_t at) {
    int depth = 0;
    const auto count = [&](const Token& token) {
      if (token.is("{") || token.is("[")) ++depth;
      if ((token.is("}") || token.is("]")) && depth > 0) --depth;
    };
    Lexer taken(source_.text(), {at, tokens_.taken_end()});
    for (Token token = taken.next(); token.kind != Token::Kind::end; token = taken.next()) {
      count(token);
    }
    for (; !tokens_.at_end() && !at_function(); count(tokens_.take())) {
      const Token& next = tokens_.peek();
      if (depth == 0 && (next.breaks > 0 || next.is("}"))) return;
      if (next.breaks > 0 && listing_.machine.find(next.text) != nullptr) return;
    }
  }

  Source& source_;
  Tokens tokens_;
  OperandReader operands_;
  Listing& listing_;
};

}  // namespace

bool is_label_keyword(std::string_view word) {
  return word == "label" || word == "cpu::cpu.label" || word == "execution::program::label";
}

std::vector<Reference> read_functions(Source& source, Span span, Listing& listing) {
  return FunctionReader(source, span, listing).read();
}

}  // namespace hostel::sst
