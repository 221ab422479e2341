// Shows ThreadSanitizer the order that CAF keeps with atomics of its own.
//
// Debian's CAF is not instrumented. The sanitizer sees its locks, allocations and frees, but not
// its reference counts and inboxes, and so takes what passes through those for a race. CAF calls
// the functions below through the dynamic linker, so a program's own definitions replace them.
// Each adds only an order that CAF 0.17 does keep. Suppressions would also hide the races of
// whatever runs beneath a CAF frame, which is where processes are destroyed and terms are sent.

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#include <caf/actor_control_block.hpp>
#include <caf/blocking_actor.hpp>
#include <caf/ref_counted.hpp>
#include <caf/scheduled_actor.hpp>

// A race ends the program at once, so that one in a child process fails its test too.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* __tsan_default_options() { return "halt_on_error=1"; }

namespace {

// CAF's own definition of a member function, which takes the object first.
template <class Signature>
Signature* original(const char* symbol) {
  auto* function = reinterpret_cast<Signature*>(dlsym(RTLD_NEXT, symbol));
  if (function == nullptr) std::abort();
  return function;
}

void publish(const caf::memory_managed& sent) {
  __tsan_release(const_cast<caf::memory_managed*>(&sent));
}
void observe(const caf::memory_managed& received) {
  __tsan_acquire(const_cast<caf::memory_managed*>(&received));
}

bool was_last(std::atomic<std::size_t>& holders) {
  return holders.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

}  // namespace

namespace caf {

// Reference counts. Whoever drops the last reference has seen all that the other holders did. These
// count with the same order as CAF's, where the sanitizer can see it.

void intrusive_ptr_release_weak(actor_control_block* block) {
  if (was_last(block->weak_refs)) block->block_dtor(block);
}

void intrusive_ptr_release(actor_control_block* block) {
  if (!was_last(block->strong_refs)) return;
  block->data_dtor(block->get());
  intrusive_ptr_release_weak(block);
}

void ref_counted::deref() const noexcept {
  if (unique()) return request_deletion(false);
  if (was_last(rc_)) request_deletion(true);
}

// Inboxes. `lifo_inbox` takes a message in and gives it out by sequentially consistent exchanges,
// so whoever handles or discards a message has seen all that its sender did before sending it.

void scheduled_actor::enqueue(mailbox_element_ptr element, execution_unit* host) {
  static auto* const next = original<void(scheduled_actor*, mailbox_element_ptr, execution_unit*)>(
      "_ZN3caf15scheduled_actor7enqueueESt10unique_ptrINS_15mailbox_elementENS_6detail8disposerEEPN"
      "S_14execution_unitE");
  publish(*element);
  next(this, std::move(element), host);
}

void blocking_actor::enqueue(mailbox_element_ptr element, execution_unit* host) {
  static auto* const next = original<void(blocking_actor*, mailbox_element_ptr, execution_unit*)>(
      "_ZN3caf14blocking_actor7enqueueESt10unique_ptrINS_15mailbox_elementENS_6detail8disposerEEPNS"
      "_14execution_unitE");
  publish(*element);
  next(this, std::move(element), host);
}

intrusive::task_result blocking_actor::mailbox_visitor::operator()(mailbox_element& element) {
  static auto* const next = original<intrusive::task_result(mailbox_visitor*, mailbox_element&)>(
      "_ZN3caf14blocking_actor15mailbox_visitorclERNS_15mailbox_elementE");
  observe(element);
  return next(this, element);
}

void memory_managed::request_deletion(bool) const noexcept {
  observe(*this);
  delete this;
}

// An actor also goes idle and is woken by exchanges on its inbox, so each of its turns has seen the
// ones before it. A turn is `activate`, and then `reactivate` for each message.

bool scheduled_actor::activate(execution_unit* host) {
  static auto* const next = original<bool(scheduled_actor*, execution_unit*)>(
      "_ZN3caf15scheduled_actor8activateEPNS_14execution_unitE");
  __tsan_acquire(this);
  const bool is_alive = next(this, host);
  __tsan_release(this);
  return is_alive;
}

scheduled_actor::activation_result scheduled_actor::reactivate(mailbox_element& element) {
  static auto* const next = original<activation_result(scheduled_actor*, mailbox_element&)>(
      "_ZN3caf15scheduled_actor10reactivateERNS_15mailbox_elementE");
  observe(element);
  const activation_result result = next(this, element);
  __tsan_release(this);
  return result;
}

}  // namespace caf
