// A term on the wire is its kind and then its contents. No length is believed before the bytes that
// it promises have been read.

#include <array>
#include <caf/deserializer.hpp>
#include <caf/execution_unit.hpp>
#include <caf/sec.hpp>
#include <caf/serializer.hpp>
#include <cmath>

#include "caf/system.hpp"
#include "hostel/core/heap/map.hpp"
#include "kernel.hpp"

namespace hostel {
namespace {

// An error wraps a message's term in one list more.
constexpr int deepest = max_depth + 1;

caf::error malformed() { return caf::sec::invalid_argument; }

// What an actor that has exited becomes on another node.
class Departed final : public Endpoint {
 public:
  explicit Departed(Kernel& kernel) : kernel_(kernel.shared_from_this()) {}

  Refusal post(EnvelopePtr&) noexcept override { return Refusal::noproc; }
  Ref<Process> current() override { return nullptr; }
  ActorInfo info() override { return {}; }
  std::int64_t message_words() const override { return Budget::no_limit; }
  Kernel& kernel() const override { return *kernel_; }
  void wake() noexcept override {}

 private:
  std::shared_ptr<Kernel> kernel_;
};

caf::error write(caf::serializer& sink, const Term& term, int depth) {
  auto kind = static_cast<std::uint8_t>(term.kind());
  if (auto error = sink(kind)) return error;
  Word bits = term.word();
  switch (term.kind()) {
    case Kind::null: return {};
    case Kind::integer: bits = heap::int_of(bits); return sink(bits);
    case Kind::floating: bits = std::bit_cast<Word>(heap::float_of(bits)); return sink(bits);
    case Kind::boolean:
    case Kind::ref: return sink(bits);
    case Kind::actor: {
      auto actor = caf::actor_cast<caf::strong_actor_ptr>(to_caf(Actor::from(term)));
      return sink(actor);
    }
    default: break;
  }
  bits = term.size();
  if (auto error = sink(bits)) return error;
  if (term.kind() == Kind::string) {
    return sink.apply_raw(term.size(), const_cast<char*>(term.bytes().data()));
  }
  if (depth >= deepest) return malformed();
  for (const Term& item : term.items()) {
    if (auto error = write(sink, item, depth + 1)) return error;
  }
  for (const auto& [key, value] : term.entries()) {
    if (auto error = write(sink, key, depth + 1)) return error;
    if (auto error = write(sink, value, depth + 1)) return error;
  }
  return {};
}

caf::error read(caf::deserializer& source, Term& term, int depth);

caf::error read_actor(caf::deserializer& source, Term& term) {
  Kernel* kernel =
      source.context() != nullptr ? System::kernel_of(source.context()->system()) : nullptr;
  caf::strong_actor_ptr actor;
  if (kernel == nullptr) return caf::sec::no_context;
  if (auto error = source(actor)) return error;
  // While the runtime is going, its system may be too.
  Ref<Endpoint> endpoint =
      actor && !kernel->is_closing() ? System::of(*kernel).process_of(actor) : nullptr;
  if (!endpoint) endpoint = make_ref<Departed>(*kernel);
  term = Term::actor_of(*endpoint);
  return {};
}

caf::error read_string(caf::deserializer& source, Word size, Term& term) {
  std::string bytes;
  while (bytes.size() < size) {
    const std::size_t start = bytes.size();
    bytes.resize(start + std::min<Word>(size - start, std::max<Word>(start, 4'096)));
    if (auto error = source.apply_raw(bytes.size() - start, bytes.data() + start)) return error;
  }
  term = bytes;
  return {};
}

caf::error read_container(caf::deserializer& source, bool is_map, Word size, Term& term,
                          int depth) {
  if (depth >= deepest) return malformed();
  std::vector<Term> items;
  std::vector<Term::Entry> entries;
  for (Word i = 0; i < size; ++i) {
    if (is_map) {
      Term& key = entries.emplace_back().first;
      if (auto error = read(source, key, depth + 1)) return error;
      if (!heap::is_key(key.word())) return malformed();
    }
    if (auto error = read(source, is_map ? entries.back().second : items.emplace_back(), depth + 1))
      return error;
  }
  term = is_map ? Term::map_of(std::move(entries)) : Term::list_of(items);
  return {};
}

caf::error read(caf::deserializer& source, Term& term, int depth) {
  std::uint8_t tag = 0;
  Word bits = 0;
  if (auto error = source(tag)) return error;
  const auto kind = static_cast<Kind>(tag);
  if (kind == Kind::actor) return read_actor(source, term);
  if (auto error = kind == Kind::null ? caf::error() : source(bits)) return error;
  switch (kind) {
    case Kind::integer: term = static_cast<std::int64_t>(bits); return {};
    case Kind::floating:
      term = std::bit_cast<double>(bits);
      return std::isfinite(std::bit_cast<double>(bits)) ? caf::error() : malformed();
    case Kind::null:
    case Kind::boolean:
    case Kind::ref:
      if (bits % 8 != 0 || bits == heap::absent || heap::kind_of(bits) != kind) return malformed();
      term = Term::adopt(bits);
      return {};
    case Kind::string: return read_string(source, bits, term);
    case Kind::list:
    case Kind::map: return read_container(source, kind == Kind::map, bits, term, depth);
    default: return malformed();
  }
}

}  // namespace

caf::error inspect(caf::serializer& sink, Term& term) { return write(sink, term, 0); }
caf::error inspect(caf::deserializer& source, Term& term) { return read(source, term, 0); }

}  // namespace hostel
