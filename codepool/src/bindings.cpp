#include <fmt/core.h>

#include "hostel/codepool/spec.hpp"
#include "hostel/core/fault.hpp"

namespace hostel {

struct Answer::Owed {
  explicit Owed(Ref<Reply> given) : reply(std::move(given)) {}
  Owed(const Owed&) = delete;
  Owed& operator=(const Owed&) = delete;
  ~Owed() {
    if (reply->finished()) return;
    insist([&] {
      reply->finish(
          failure(errors::binding_failed, "the binding dropped its Answer without calling it"));
    });
  }

  Ref<Reply> reply;
};

Answer::Answer(Ref<Reply> reply) : owed_(std::make_shared<Owed>(std::move(reply))) {}

void Answer::give(Term term) const {
  if (owed_) owed_->reply->finish(std::move(term));
}

void detail::raise_bad_arguments(const Invocation& invocation, const Error& error) {
  raise_fault(errors::bad_type,
              fmt::format("an argument of `{}`: {}", printable(invocation.name()), error.message));
}

// Always a new table: a running guest may be reading the old one, and a count of holders would not
// order its reads before our writes.
Bindings::Table& Bindings::edit() {
  table_ = table_ ? std::make_shared<Table>(*table_) : std::make_shared<Table>();
  return *table_;
}

void Bindings::add(std::string name, Binding binding) {
  edit().bindings.insert_or_assign(std::move(name),
                                   std::make_shared<const Binding>(std::move(binding)));
}

void Bindings::set_syscall(Handler handler) {
  edit().syscall = handler ? std::make_shared<const Handler>(std::move(handler)) : nullptr;
}

const Binding* Bindings::find(std::string_view name) const {
  if (!table_) return nullptr;
  const auto found = table_->bindings.find(name);
  return found == table_->bindings.end() ? nullptr : found->second.get();
}

const Handler* Bindings::syscall() const { return table_ ? table_->syscall.get() : nullptr; }

}  // namespace hostel
