#include "text/header.hpp"

namespace hostel::sst {
namespace {

bool is_atom(const Token& token) {
  return token.kind != Token::Kind::mark && token.kind != Token::Kind::end;
}

bool read_datum(Tokens& tokens, Datum& datum, int depth) {
  const bool is_object = tokens.peek().is("{");
  if (!is_object && !tokens.peek().is("[")) {
    if (!is_atom(tokens.peek())) return tokens.unexpected("a value");
    datum.token = tokens.take();
    if (datum.token.kind == Token::Kind::word && is_atom(tokens.peek()) &&
        !tokens.peek_second().is(":")) {
      datum.second = tokens.take();
    }
    return true;
  }
  datum.token = tokens.take();
  if (depth >= max_depth) {
    tokens.source().report(problems::too_deep, datum.token.at, "brackets nest at most 128 deep");
    return false;
  }
  const std::string_view close = is_object ? "}" : "]";
  while (!tokens.accept(close)) {
    Datum& child = datum.children.emplace_back();
    if (is_object) {
      if (!is_atom(tokens.peek())) return tokens.unexpected("a key");
      child.key = tokens.take();
      if (!tokens.expect(":")) return false;
    }
    if (!read_datum(tokens, child, depth + 1)) return false;
    if (!tokens.peek().is(close) && !tokens.expect(",")) return false;
  }
  return true;
}

// Up to a `;` that is outside all brackets.
std::string_view read_declaration(Tokens& tokens) {
  const std::uint32_t begin = tokens.peek().at;
  for (int depth = 0; !tokens.at_end() && (depth > 0 || !tokens.peek().is(";"));) {
    if (depth == 0 && tokens.peek().is("metadata") && tokens.peek_second().is("{")) {
      tokens.unexpected("`;`");
      break;
    }
    const Token token = tokens.take();
    if (token.is("{") || token.is("[") || token.is("(")) ++depth;
    if (token.is("}") || token.is("]") || token.is(")")) --depth;
  }
  return tokens.source().text({begin, tokens.taken_end()});
}

}  // namespace

const Datum* Datum::find(std::string_view name) const {
  for (const Datum& child : children) {
    if (child.key.is(name)) return &child;
  }
  return nullptr;
}

std::optional<Datum> read_header(Source& source, Span span, Listing& listing) {
  Tokens tokens(source, span);
  std::optional<Datum> metadata;
  while (!tokens.at_end()) {
    if (tokens.accept(";")) continue;
    if (!tokens.peek().is("metadata")) {
      listing.declarations.emplace_back(read_declaration(tokens));
      continue;
    }
    const Token keyword = tokens.take();
    if (metadata) source.report(problems::bad_metadata, keyword.at, "a header has one `metadata`");
    if (!tokens.peek().is("{")) tokens.unexpected("`{`");
    if (!tokens.peek().is("{") || !read_datum(tokens, metadata.emplace(), 0)) return std::nullopt;
    if (!tokens.at_end()) tokens.expect(";");
  }
  return metadata;
}

}  // namespace hostel::sst
