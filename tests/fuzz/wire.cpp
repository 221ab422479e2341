// Any bytes from another node are a term or an error. The term is no larger than its bytes allow,
// and survives being sent on. scripts/fuzz also limits the size of any one allocation.

#include <caf/binary_deserializer.hpp>
#include <caf/binary_serializer.hpp>
#include <caf/forwarding_actor_proxy.hpp>
#include <caf/proxy_registry.hpp>
#include <caf/scoped_execution_unit.hpp>
#include <random>

#include "fuzz/target.hpp"
#include "hostel/actor/caf.hpp"
#include "hostel/core/heap/parcel.hpp"

namespace hostel::test {
namespace {

Acceptance acceptance("were terms");

const Runtime& runtime() {
  static thread_local const Runtime one({.workers = 1});
  return one;
}

// What a connection gives the deserializer: proxies for other nodes' actors, which end with it.
class Connection final : caf::proxy_registry::backend {
 public:
  Connection() { unit_.proxy_registry_ptr(&proxies_); }

  std::optional<Term> read(std::string_view bytes) {
    Term term;
    if (caf::binary_deserializer(&unit_, bytes.data(), bytes.size())(term)) return std::nullopt;
    return term;
  }
  std::optional<std::string> write(Term term) {
    std::vector<char> bytes;
    if (caf::binary_serializer(&unit_, bytes)(term)) return std::nullopt;
    return std::string(bytes.begin(), bytes.end());
  }
  Term far_actor(caf::actor_id id) {
    const caf::node_id node = caf::make_node_id(1, caf::node_id::default_data::host_id_type{1});
    return from_caf(runtime(), caf::actor_cast<caf::actor>(proxies_.get_or_put(node, id))).term();
  }

 private:
  caf::strong_actor_ptr make_proxy(caf::node_id node, caf::actor_id id) override {
    caf::actor_config config;
    return caf::make_actor<caf::forwarding_actor_proxy, caf::strong_actor_ptr>(
        id, std::move(node), &unit_.system(), config, caf::actor());
  }
  void set_last_hop(caf::node_id*) override {}

  caf::scoped_execution_unit unit_{&caf_system(runtime())};
  caf::proxy_registry proxies_{caf_system(runtime()), *this};
};

bool has_actor(const Term& term) {
  return term.kind() == Kind::actor || std::ranges::any_of(term.items(), has_actor) ||
         std::ranges::any_of(term.entries(), [](const Term::Entry& entry) {
           return has_actor(entry.first) || has_actor(entry.second);
         });
}

void check(std::string_view bytes) {
  Connection connection;
  const std::optional<Term> term = connection.read(bytes);
  if (!acceptance.count(term.has_value())) return;
  // A null is one byte and one word, and a tree's inner nodes add less than as much again.
  const auto parcel = heap::Parcel::of(*term, 2 * std::ssize(bytes) + 2);
  require(parcel || parcel.error().reason == "too_deep", "no guest could be given the term",
          parcel ? "" : to_string(parcel.error()));
  const std::optional<std::string> sent = connection.write(*term);
  require(sent && sent->size() <= bytes.size(), "the term cannot be sent on, or has grown");
  const std::optional<Term> again = connection.read(*sent);
  require(again.has_value(), "what was written cannot be read");
  // An actor that has exited is a new one each time that it is read.
  require(*again == *term || (has_actor(*term) && again->size() == term->size()),
          "the term changed on the wire", to_string(*term) + "\n" + to_string(*again));
}

Term any_term(std::mt19937_64& random, Connection& connection, int depth) {
  const std::uint64_t bits = random() >> random() % 64;
  const std::size_t count = random() % (random() % 8 == 0 ? 70 : 4);
  switch (random() % (depth > 0 ? 10 : 6)) {
    case 0: return bits % 3 == 0 ? Term() : Term(bits % 3 == 1);
    case 1: return static_cast<std::int64_t>(bits);
    case 2: return static_cast<double>(bits) / 7;
    case 3: return std::string(count * 3, 'x');
    case 4: return Term::adopt(heap::from_ref(heap::first_ref_id + count));
    case 5: return connection.far_actor(1 + count);
    case 6: {
      Term term = any_term(random, connection, 0);
      for (std::size_t i = 0; i < max_depth - 1 + count % 3 && depth > 1; ++i) term = list(term);
      return term;
    }
    case 7: {
      std::vector<Term> items(count);
      for (Term& item : items) item = any_term(random, connection, depth - 1);
      return Term::list_of(items);
    }
    default: {
      std::vector<Term::Entry> entries(count);
      for (auto& [key, value] : entries) {
        key = any_term(random, connection, 0);
        if (key.kind() == Kind::floating) key = "key";
        value = any_term(random, connection, depth - 1);
      }
      return Term::map_of(std::move(entries));
    }
  }
}

}  // namespace
}  // namespace hostel::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hostel::test::check(hostel::test::text_of(data, size));
  return 0;
}

// Now and then it starts again from a well-formed term.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  if (seed % 32 != 0) return LLVMFuzzerMutate(data, size, max_size);
  std::mt19937_64 random(seed);
  hostel::test::Connection connection;
  const auto bytes = connection.write(hostel::test::any_term(random, connection, 2));
  if (!bytes || bytes->size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::copy(bytes->begin(), bytes->end(), data);
  return bytes->size();
}
