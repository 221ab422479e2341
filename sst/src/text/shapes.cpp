#include "text/shapes.hpp"

#include <set>

namespace hostel::sst {
namespace {

using Form = Shape::Form;

class ShapeReader {
 public:
  ShapeReader(bool is_pattern, Tokens& tokens, Locals& locals, std::vector<Shape>& shapes)
      : is_pattern_(is_pattern), tokens_(tokens), locals_(locals), shapes_(shapes) {}

  bool read(Term key, int depth) {
    const std::size_t index = shapes_.size();
    const Token first = tokens_.peek();
    shapes_.push_back({.at = first.at, .key = std::move(key)});
    if (first.is("[") || first.is("{")) return read_container(index, depth);
    Shape& shape = shapes_.back();
    if (first.is("_") || first.is("^") || first.is("..")) {
      if (!is_pattern_) return refuse(first.at, quoted(first.text) + " is only for patterns");
      if (first.is("..")) return refuse(first.at, "`..` must be the last item of a list");
      tokens_.take();
      shape.form = first.is("_") ? Form::anything : Form::pinned;
      return first.is("_") ? read_kind(shape) : read_local(shape);
    }
    if (first.kind != Token::Kind::local) return read_constant(shape.constant);
    shape.form = Form::local;
    if (!read_local(shape)) return false;
    if (is_pattern_ && !bound_.insert(shape.index).second) {
      return refuse(first.at, "a pattern binds " + quoted(first.text) + " only once");
    }
    return !is_pattern_ || read_kind(shape);
  }

 private:
  bool refuse(std::uint32_t at, std::string message, std::string suggestion = {}) {
    tokens_.source().report(problems::bad_pattern, at, std::move(message), std::move(suggestion));
    return false;
  }

  bool read_local(Shape& shape) {
    if (tokens_.peek().kind != Token::Kind::local) return tokens_.unexpected("`$local`");
    const auto index = locals_.find(tokens_.take());
    shape.index = index.value_or(0);
    return index.has_value();
  }

  bool read_kind(Shape& shape) {
    if (!tokens_.accept(":")) return true;
    if (tokens_.peek().kind != Token::Kind::word) return tokens_.unexpected("a kind");
    const Token token = tokens_.take();
    NearMiss near(token.text);
    for (int each = 1; each <= static_cast<int>(Kind::map); ++each) {
      if (token.is(name_of(static_cast<Kind>(each)))) shape.kind = static_cast<Kind>(each);
      near.offer(name_of(static_cast<Kind>(each)));
    }
    return shape.kind ||
           refuse(token.at, "the kinds are int, float, bool, string, list, map, actor and ref",
                  near.best());
  }

  bool read_constant(Term& constant) {
    const Token token = tokens_.peek();
    if (token.kind == Token::Kind::string) {
      const auto bytes = tokens_.take_string();
      if (bytes) constant = *bytes;
      return bytes.has_value();
    }
    if (token.kind == Token::Kind::number) {
      const bool is_float = !token.text.starts_with("0x") &&
                            token.text.find_first_of(".eE") != std::string_view::npos;
      const auto bits = tokens_.take_literal(is_float ? Type::f64 : Type::i64);
      if (!bits) return false;
      constant =
          is_float ? Term(std::bit_cast<double>(*bits)) : Term(static_cast<std::int64_t>(*bits));
      return true;
    }
    if (token.kind != Token::Kind::word) {
      return tokens_.unexpected(is_pattern_ ? "a pattern" : "a template");
    }
    tokens_.take();
    if (token.is("true") || token.is("false")) {
      constant = token.is("true");
    } else if (!token.is("null")) {
      constant = token.text;
    }
    return true;
  }

  bool read_key(Term& key, std::set<Term>& seen) {
    const Token token = tokens_.peek();
    if (token.kind == Token::Kind::local || token.is("[") || token.is("{")) {
      return refuse(token.at, "a key here is a constant; use `put` or `get` for any other");
    }
    if (!read_constant(key)) return false;
    if (key.kind() == Kind::floating) return refuse(token.at, "a float cannot be a key");
    if (!seen.insert(key).second) return refuse(token.at, "this map already has that key");
    return tokens_.expect(":");
  }

  bool read_container(std::size_t index, int depth) {
    const Token open = tokens_.take();
    if (depth >= max_depth) {
      tokens_.source().report(problems::too_deep, open.at, "brackets nest at most 128 deep");
      return false;
    }
    const bool is_map = open.is("{");
    const std::string_view close = is_map ? "}" : "]";
    shapes_[index].form = is_map ? Form::map : Form::list;
    std::set<Term> keys;
    while (!tokens_.accept(close)) {
      if (is_pattern_ && !is_map && tokens_.accept("..")) {
        shapes_[index].is_open = true;
        tokens_.accept(",");
        if (!tokens_.expect(close)) return false;
        break;
      }
      Term key;
      if ((is_map && !read_key(key, keys)) || !read(std::move(key), depth + 1)) return false;
      ++shapes_[index].index;
      if (!tokens_.peek().is(close) && !tokens_.accept(",")) {
        return tokens_.unexpected("`,` or " + quoted(close));
      }
    }
    shapes_[index].size = static_cast<std::uint32_t>(shapes_.size() - index);
    if (!is_pattern_) fold(index);
    return true;
  }

  // A large template without locals becomes one constant, which is copied and needs no code.
  void fold(std::size_t index) {
    Shape& shape = shapes_[index];
    if (shape.size <= heap::fanout) return;
    const auto nodes = std::span(shapes_).subspan(index);
    const auto is_local = [](const Shape& node) { return node.form == Form::local; };
    if (std::any_of(nodes.begin(), nodes.end(), is_local)) return;
    shape.constant = to_constant(&shape);
    shape.form = Form::constant;
    shape.size = 1;
    shapes_.resize(index + 1);
  }

  static Term to_constant(const Shape* shape) {
    if (shape->form == Form::constant) return shape->constant;
    std::vector<Term> items;
    std::vector<Term::Entry> entries;
    for (const Shape* child = shape + 1; child != shape + shape->size; child += child->size) {
      if (shape->form == Form::list) {
        items.push_back(to_constant(child));
      } else {
        entries.emplace_back(child->key, to_constant(child));
      }
    }
    return shape->form == Form::list ? Term::list_of(items) : Term::map_of(std::move(entries));
  }

  bool is_pattern_;
  Tokens& tokens_;
  Locals& locals_;
  std::vector<Shape>& shapes_;
  std::set<std::uint32_t> bound_;
};

}  // namespace

std::optional<std::uint32_t> read_shape(OperandKind kind, Tokens& tokens, Locals& locals,
                                        Listing& listing) {
  const auto root = static_cast<std::uint32_t>(listing.shapes.size());
  ShapeReader reader(kind == OperandKind::pattern, tokens, locals, listing.shapes);
  return reader.read({}, 0) ? std::optional(root) : std::nullopt;
}

}  // namespace hostel::sst
