#pragma once

#include <numeric>

#include "text/listing.hpp"

namespace hostel::sst {

/// Finds the types of a function's locals from what flows into and out of them.
///
/// A value on the stack is a `Type`, or stands for the type of a local. The first firm type that
/// meets a local is its type; checking afterwards reports whatever disagrees.
class Inference {
 public:
  static constexpr std::uint32_t first_local = static_cast<std::uint32_t>(Type::any) + 1;

  explicit Inference(std::span<Local> locals) : locals_(locals), parents_(locals.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// Notes that two values are of one type. `word` and the classes of types are only hints.
  void unify(std::uint32_t left, std::uint32_t right) {
    if (left < first_local) std::swap(left, right);
    if (left < first_local) return;
    const std::uint32_t root = root_of(left - first_local);
    if (right < first_local) return learn(root, static_cast<Type>(right));
    const std::uint32_t other = root_of(right - first_local);
    if (is_firm(locals_[root].type) && is_firm(locals_[other].type)) return;
    const bool keeps_root = is_firm(locals_[root].type);
    const std::uint32_t kept = keeps_root ? root : other;
    const std::uint32_t joined = keeps_root ? other : root;
    learn(kept, locals_[joined].type);
    parents_[joined] = kept;
  }

  /// Gives every local a type. One that nothing constrains is a term.
  void finish() {
    for (std::uint32_t i = 0; i < locals_.size(); ++i) {
      Type& type = locals_[root_of(i)].type;
      if (type > Type::word) type = type == Type::any ? Type::term : Type::i64;
      locals_[i].type = type;
    }
  }

 private:
  static bool is_firm(Type type) { return type <= Type::term; }

  // The hints are declared from the strongest to the weakest.
  void learn(std::uint32_t root, Type type) {
    Type& known = locals_[root].type;
    if (!is_firm(known)) known = std::min(known, type);
  }

  std::uint32_t root_of(std::uint32_t local) {
    while (parents_[local] != local) local = parents_[local] = parents_[parents_[local]];
    return local;
  }

  std::span<Local> locals_;
  std::vector<std::uint32_t> parents_;
};

}  // namespace hostel::sst
