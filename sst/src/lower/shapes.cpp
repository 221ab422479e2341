#include "lower/shapes.hpp"

#include "dialects/variants.hpp"

namespace hostel::sst {
namespace {

using Form = Shape::Form;

std::vector<const Shape*> children_of(const Shape& shape) {
  std::vector<const Shape*> children;
  for (const Shape* child = &shape + 1; child != &shape + shape.size; child += child->size) {
    children.push_back(child);
  }
  return children;
}

Pending lower_map(Builder& builder, std::vector<const Shape*> entries, std::uint32_t depth) {
  std::sort(entries.begin(), entries.end(),
            [](const Shape* left, const Shape* right) { return left->key < right->key; });
  std::vector<Arg> slots;
  const auto add = [&](const Shape& entry, std::uint32_t at) {
    slots.push_back(builder.input(builder.constant_term(entry.key, at), Use::own));
    slots.push_back(builder.input(lower_template(builder, entry, at + 1), Use::own));
  };
  std::uint32_t index = 0;
  for (; index < std::min<std::size_t>(entries.size(), heap::fanout / 2); ++index) {
    add(*entries[index], depth + 2 * index);
  }
  Pending map = emit_node(builder, Kind::map, slots, depth);
  for (; index < entries.size(); ++index) {
    slots.clear();
    add(*entries[index], depth + 1);
    map = builder.apply(*variants().put, {builder.input(map, Use::own), slots[0], slots[1]}, depth);
  }
  return map;
}

// Tests read the subject's parts as raw words and count no references. Nothing is bound until all
// have passed.
class PatternLowering {
 public:
  PatternLowering(Builder& builder, std::uint32_t mismatch)
      : builder_(builder), mismatch_(mismatch), next_depth_(builder.depth() + 1) {}

  void test(const Shape& shape, Arg word) {
    if (shape.kind) require(all_.has_kind, word, static_cast<Word>(*shape.kind));
    switch (shape.form) {
      case Form::anything: return;
      case Form::local: return bindings_.push_back({shape.index, word});
      case Form::constant: return test_same(word, Arg::constant(shape.constant.word()));
      case Form::pinned: return test_pinned(word, builder_.local(shape.index));
      case Form::list: return test_list(shape, word);
      case Form::map: return test_map(shape, word);
    }
  }

  // A local that is the subject keeps the other parts alive, so it is bound last.
  void bind(const Pending& subject) {
    const auto is_other = [&](const Binding& binding) {
      return !subject.place.is_slot(builder_.local(binding.local).place.slot());
    };
    const bool rebinds_subject =
        std::stable_partition(bindings_.begin(), bindings_.end(), is_other) != bindings_.end();
    for (const auto& [index, word] : bindings_) {
      const Pending local = builder_.local(index);
      const std::array out{builder_.output(local)};
      if (local.type != Type::term) {
        builder_.emit({.code = OpCode::step, .info = &all_.unbox(local.type)}, std::array{word},
                      out);
      } else {
        builder_.emit({OpCode::move},
                      std::array{word.is_constant ? word : Arg::in_slot(word.slot(), Use::own)},
                      out);
      }
    }
    if (!rebinds_subject) builder_.drop(subject);
  }

 private:
  struct Binding {
    std::uint32_t local;
    Arg word;
  };

  void require(const InstructionInfo& test, Arg word, Word operand) {
    builder_.branch(test, word, Arg::constant(operand), false, mismatch_);
  }

  void test_same(Arg word, Arg other) {
    if (other.is_constant && !heap::is_node(other.value))
      return require(*all_.eq, word, other.value);
    require(*all_.ne, builder_.apply(all_.same, {word, other}, next_depth_).place, 0);
  }

  void test_pinned(Arg word, const Pending& local) {
    const Pending boxed = builder_.box(local, next_depth_);
    const Pending same = builder_.apply(all_.same, {word, boxed.place}, next_depth_);
    if (local.type != Type::term) builder_.drop(boxed);
    require(*all_.ne, same.place, 0);
  }

  void test_list(const Shape& shape, Arg word) {
    require(shape.is_open ? all_.is_list_from : all_.is_list_of, word, shape.index);
    const bool is_leaf = !shape.is_open && shape.index <= heap::fanout;
    Word index = 0;
    for (const Shape* child : children_of(shape)) {
      const Arg place = Arg::constant(index++);
      if (child->form == Form::anything && !child->kind) continue;
      test_part(*child, is_leaf ? all_.leaf_item : all_.item, word, place);
    }
  }

  void test_map(const Shape& shape, Arg word) {
    require(all_.has_kind, word, static_cast<Word>(Kind::map));
    for (const Shape* child : children_of(shape)) {
      test_part(*child, all_.value, word, Arg::constant(child->key.word()));
    }
  }

  void test_part(const Shape& shape, const InstructionInfo& fetch, Arg whole, Arg place) {
    const std::size_t bound_before = bindings_.size();
    const std::uint32_t depth = next_depth_++;
    const Arg part = builder_.apply(fetch, {whole, place}, depth).place;
    if (&fetch == &all_.value) require(*all_.ne, part, heap::absent);
    test(shape, part);
    if (bindings_.size() == bound_before) next_depth_ = depth;
  }

  Builder& builder_;
  const Variants& all_ = variants();
  std::uint32_t mismatch_;
  std::uint32_t next_depth_;
  std::vector<Binding> bindings_;
};

}  // namespace

Pending emit_node(Builder& builder, Kind kind, std::span<const Arg> slots, std::uint32_t depth) {
  const Pending node = builder.temporary(Type::term, depth);
  builder.emit({.code = OpCode::new_node, .target = static_cast<std::uint32_t>(kind)}, slots,
               std::array{builder.output(node)});
  return node;
}

Pending emit_push(Builder& builder, const Pending& list, const Pending& item, std::uint32_t depth) {
  return builder.apply(*variants().push,
                       {builder.input(list, Use::own), builder.input(item, Use::own)}, depth);
}

Pending lower_template(Builder& builder, const Shape& shape, std::uint32_t depth) {
  if (shape.form == Form::constant) return builder.constant_term(shape.constant, depth);
  if (shape.form == Form::local) return builder.box(builder.local(shape.index), depth);
  const std::vector<const Shape*> children = children_of(shape);
  if (shape.form == Form::map) return lower_map(builder, children, depth);
  return lower_list(builder, shape.index, depth, [&](std::uint32_t index, std::uint32_t at) {
    return lower_template(builder, *children[index], at);
  });
}

void lower_pattern(Builder& builder, const Shape& pattern, const Pending& subject,
                   std::uint32_t mismatch) {
  PatternLowering lowering(builder, mismatch);
  lowering.test(pattern, subject.place);
  lowering.bind(subject);
}

}  // namespace hostel::sst
