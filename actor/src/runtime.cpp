#include "hostel/actor/runtime.hpp"

#include "hostel/codepool/grant.hpp"
#include "inbox.hpp"
#include "kernel.hpp"
#include "timer_queue.hpp"

namespace hostel {

Runtime::Runtime(const RuntimeOptions& options) : kernel_(Kernel::start(options).value()) {}

Result<Runtime> Runtime::create(const RuntimeOptions& options) {
  return Kernel::start(options).map(
      [](std::shared_ptr<Kernel> kernel) { return Runtime(std::move(kernel)); });
}

Runtime::~Runtime() {
  if (kernel_) kernel_->shut_down();
}

const CodePool& Runtime::pool() const { return kernel_->pool; }

Result<Actor> Runtime::start(const Spec& spec, const Program& program, const Term& argument,
                             const StartOptions& options) const {
  return as_actor(wait_for([&](const Ref<Pending>& pending) {
    begin_start(*kernel_, spec, program, argument, options, pending);
  }));
}

Result<Term> Runtime::call_or_start(const std::string& name, const Spec& spec,
                                    const Program& program, const Term& argument,
                                    const Term& request, TimeLimit timeout) const {
  return wait_for([&](const Ref<Pending>& pending) {
    begin_call_or_start(*kernel_, name, spec, program, argument, request, timeout, pending);
  });
}

Actor Runtime::whereis(std::string_view name, const Scope& scope) const {
  const Ref<Tenant> tenant = kernel_->find_tenant(scope);
  const Ref<Endpoint> found = tenant ? tenant->find(name) : nullptr;
  return found ? Actor(*found) : Actor();
}

Result<Actor> Runtime::inbox(std::function<void(Term)> receive, const std::string& name,
                             const Policy& policy) const {
  if (!receive) return failure(errors::bad_argument, "an inbox needs a callback");
  return scope_of(pool(), policy)
      .and_then([&](const Scope& scope) { return kernel_->tenant_of(scope); })
      .and_then([&](const Ref<Tenant>& tenant) {
        const auto made = make_ref<Inbox>(*tenant, MailboxLimits(policy), std::move(receive));
        return made->spawn({.name = name}).map([&] { return Actor(*made); });
      });
}

void begin_close(Kernel& kernel, const Scope& scope, TimeLimit deadline,
                 const Ref<Pending>& pending) {
  if (!scope || scope == kernel.pool.default_scope() ||
      scope.account()->owner() != kernel.pool.id()) {
    pending->finish(failure(errors::bad_argument,
                            "only a scope of this runtime other than `default` can be closed"));
    return;
  }
  kernel.pool.close(scope);
  const Ref<Tenant> tenant = kernel.find_tenant(scope);
  stop_all(kernel, tenant ? tenant->live_processes() : std::vector<Ref<Process>>(), deadline,
           reply_to([owner = kernel.shared_from_this(), scope, pending](Result<Term>&&) {
             owner->forget_tenant(scope);
             pending->finish(Term());
           }));
}

Result<> Runtime::close(const Scope& scope, TimeLimit deadline) const {
  return without_value(wait_for(
      [&](const Ref<Pending>& pending) { begin_close(*kernel_, scope, deadline, pending); }));
}

std::vector<CrashReport> Runtime::recent_crashes() const { return kernel_->recent_crashes(); }
std::size_t Runtime::worker_count() const { return kernel_->scheduler.workers(); }
std::size_t Runtime::timer_count() const { return kernel_->timers->size(); }
void Runtime::notice_time() const { kernel_->timers->fire_due(); }

}  // namespace hostel
