#include "hostel/codepool/code_pool.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "hostel/codepool/scope_account.hpp"
#include "hostel/core/fault.hpp"
#include "slots.hpp"

namespace hostel {

struct CodePool::State {
  std::uint64_t id = unique_id();
  PoolOptions options;
  std::shared_ptr<spdlog::logger> logger;
  std::shared_ptr<const Clock> own_clock;
  const Clock* clock = nullptr;
  std::shared_ptr<Slots> slots;
  Scope default_scope;

  std::mutex mutex;                                           // Guards `scopes`.
  boost::unordered_flat_map<std::string_view, Scope> scopes;  // A key is its scope's own name.
};

CodePool::CodePool(const PoolOptions& options, std::shared_ptr<spdlog::logger> logger,
                   std::shared_ptr<const Clock> clock)
    : state_(std::make_shared<State>()) {
  if (!logger) {
    logger = std::make_shared<spdlog::logger>("hostel",
                                              std::make_shared<spdlog::sinks::stderr_sink_mt>());
  }
  state_->options = options;
  state_->slots = std::make_shared<Slots>(options, logger);
  state_->logger = std::move(logger);
  state_->clock = clock ? clock.get() : &real_clock();
  state_->own_clock = std::move(clock);
  state_->default_scope = scope("default");
}

Result<std::size_t> CodePool::load(const Program& program) const {
  return catch_fault([&] { return state_->slots->load(program); });
}
void CodePool::release(const Program& program) const { state_->slots->release(program); }
PoolStats CodePool::stats() const { return state_->slots->stats(); }

Result<Pin> CodePool::pin(const Program& program, const Scope& scope,
                          const std::function<void()>& before_compile) const {
  return catch_fault(
      [&] { return state_->slots->pin(program, scope.account().get(), before_compile); });
}

Scope CodePool::scope(const std::string& name) const {
  const std::lock_guard lock(state_->mutex);
  if (const auto found = state_->scopes.find(name); found != state_->scopes.end())
    return found->second;
  const Scope made(std::make_shared<ScopeAccount>(name, ScopeOptions(), id()));
  return state_->scopes[made.name()] = made;
}

Scope CodePool::scope(const std::string& name, const ScopeOptions& options) const {
  if (!options.check()) return Scope(std::make_shared<ScopeAccount>(name, options, id()));
  Scope found = scope(name);
  found.account()->configure(options);
  return found;
}

Scope CodePool::find_scope(std::string_view name) const {
  const std::lock_guard lock(state_->mutex);
  const auto found = state_->scopes.find(name);
  return found == state_->scopes.end() ? Scope() : found->second;
}

std::vector<Scope> CodePool::scopes() const {
  std::vector<Scope> all;
  std::unique_lock lock(state_->mutex);
  for (const auto& [name, each] : state_->scopes) all.push_back(each);
  lock.unlock();
  std::sort(all.begin(), all.end(),
            [](const Scope& left, const Scope& right) { return left.name() < right.name(); });
  return all;
}

std::size_t CodePool::scope_count() const {
  const std::lock_guard lock(state_->mutex);
  return state_->scopes.size();
}

void CodePool::close(const Scope& scope) const {
  const std::lock_guard lock(state_->mutex);
  scope.account()->is_closed = true;
  const auto found = state_->scopes.find(scope.name());
  if (found != state_->scopes.end() && found->second == scope) state_->scopes.erase(found);
}

std::uint64_t CodePool::id() const { return state_->id; }
const PoolOptions& CodePool::options() const { return state_->options; }
const Scope& CodePool::default_scope() const { return state_->default_scope; }
spdlog::logger& CodePool::logger() const { return *state_->logger; }
const Clock& CodePool::clock() const { return *state_->clock; }

}  // namespace hostel
