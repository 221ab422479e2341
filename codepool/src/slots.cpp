#include "slots.hpp"

#include <spdlog/logger.h>

#include <algorithm>

#include "hostel/codepool/scope_account.hpp"

namespace hostel {
namespace {

constexpr std::size_t most_slots = std::size_t{1} << 20;

Failure no_free_slot(const Program& program, std::string_view lack) {
  return failure(errors::no_free_slot,
                 fmt::format("cannot load {}: {}; stop some actors or enlarge the pool",
                             printable(program.name()), lack));
}

}  // namespace

Result<> PoolOptions::check() const {
  if (slots > 0 && slots <= most_slots && max_bytes > 0) return {};
  return failure(errors::bad_spec, "a pool needs 1 to 1,048,576 `slots`, and some `max_bytes`");
}

Pin::~Pin() {
  if (!entry_) return;
  if (const auto slots = entry_->slots.lock()) slots->unpin(*entry_, scope_);
}

const sst::Code& Pin::code() const { return *entry_->code; }

Slots::Slots(const PoolOptions& options, std::shared_ptr<spdlog::logger> logger)
    : options_(options), logger_(std::move(logger)), entries_(options.check() ? options.slots : 0) {
  free_.resize(entries_.size(), true);
}

Result<Pin> Slots::pin(const Program& program, ScopeAccount* scope,
                       const std::function<void()>& before_compile) {
  std::vector<Entry> gone;
  Lock lock(mutex_);
  Result<Entry> found = find_or_place(program, scope, before_compile, lock, gone);
  if (!found) return Failure(std::move(found.error()));
  PoolEntry& entry = **found;
  if (scope != nullptr && entry.pins_by_scope[scope]++ == 0) ++scope->code_pins;
  ++entry.pins;
  touch(entry);
  return Pin(std::move(*found), scope);
}

Result<std::size_t> Slots::load(const Program& program) {
  std::vector<Entry> gone;
  Lock lock(mutex_);
  return find_or_place(program, nullptr, {}, lock, gone).map([](const Entry& entry) {
    entry->is_released = false;
    return entry->index;
  });
}

Result<Slots::Entry> Slots::find_or_place(const Program& program, ScopeAccount* scope,
                                          const std::function<void()>& before_compile, Lock& lock,
                                          std::vector<Entry>& gone) {
  if (entries_.empty()) return Failure(options_.check().error());
  const std::size_t window = std::min(program.window().value_or(most_slots), entries_.size());
  // Anything may have changed while the lock was let go to compile, so it is all asked again.
  for (std::shared_ptr<const sst::Code> code;;) {
    Entry found = find(program, window);
    if (scope != nullptr && !(found && found->pins_by_scope.contains(scope)) &&
        scope->code_pins >= scope->max_code_pins) {
      return failure(errors::pin_limit,
                     fmt::format("the scope `{}` already pins {} programs; stop the actors of one "
                                 "or raise max_code_pins",
                                 printable(scope->name()), scope->code_pins.load()));
    }
    if (found) {
      touch(*found);
      return found;
    }
    const std::optional<std::size_t> index = pick_slot(window);
    if (!index) return no_free_slot(program, fmt::format("its {} slots are all in use", window));
    if (const Entry outside = find(program, entries_.size())) code = outside->code;
    if (!code) {
      Compiled compiled = compile_once(program, before_compile, lock);
      if (!compiled) return Failure(std::move(compiled.error()));
      code = std::move(*compiled);
      continue;
    }
    auto entry = std::make_shared<PoolEntry>(PoolEntry{weak_from_this(), program, code, *index});
    if (!make_room(*index, sst::bytes_of(*code), gone)) {
      return no_free_slot(program, "code that is in use fills the pool's bytes");
    }
    by_hash_.emplace(entry->program.hash(), *index);
    bytes_ += sst::bytes_of(*code);
    free_.reset(entries_.size() - 1 - *index);
    touch(*entry);
    return entries_[*index] = std::move(entry);
  }
}

Slots::Compiled Slots::compile_once(const Program& program,
                                    const std::function<void()>& before_compile, Lock& lock) {
  const Machine machine = program.module().machine();
  const auto [first, last] = compiling_.equal_range(program.hash());
  auto job =
      std::find_if(first, last, [&](const auto& each) { return each.second.first == machine; });
  const bool is_first = job == last;
  if (is_first) {
    const auto compile = [this, program] {
      return sst::compile(program.module(), {options_.engine, options_.max_bytes, {}});
    };
    // Deferred: whichever of the racing loads asks first does the work, and the rest wait for it.
    job =
        compiling_.insert({program.hash(), {machine, std::async(std::launch::deferred, compile)}});
    ++compiles_;
  }
  const std::shared_future<Compiled> result = job->second.second;
  lock.unlock();
  if (before_compile) before_compile();
  const Compiled& compiled = result.get();
  if (compiled && sst::engine_of(**compiled) != options_.engine) {
    std::call_once(fallback_is_logged_, [&] {
      logger_->warn("native code cannot run here, so guests run on the slower interpreter");
    });
  }
  lock.lock();
  if (is_first) compiling_.erase(job);
  return compiled;
}

// A hash has only the name of its machine's type, which two types may share.
Slots::Entry Slots::find(const Program& program, std::size_t window) const {
  for (auto each = by_hash_.lower_bound(program.hash());
       each != by_hash_.end() && each->first == program.hash(); ++each) {
    const Entry& entry = entries_[each->second];
    if (each->second < window && entry->program.module().machine() == program.module().machine()) {
      return entry;
    }
  }
  return nullptr;
}

std::optional<std::size_t> Slots::pick_slot(std::size_t window) const {
  const std::size_t above = entries_.size() - window;
  const std::size_t free = above == 0 ? free_.find_first() : free_.find_next(above - 1);
  if (free != boost::dynamic_bitset<>::npos) return entries_.size() - 1 - free;
  if (idle_.empty()) return std::nullopt;
  if (idle_.front().index < window) return idle_.front().index;
  std::optional<std::size_t> oldest;
  for (std::size_t index = 0; index < window; ++index) {
    const PoolEntry& entry = *entries_[index];
    if (entry.pins == 0 && (!oldest || entry.last_used < entries_[*oldest]->last_used))
      oldest = index;
  }
  return oldest;
}

// Evicts nothing unless that is enough.
bool Slots::make_room(std::size_t index, std::size_t bytes, std::vector<Entry>& gone) {
  std::vector<const PoolEntry*> victims;
  std::size_t total = bytes_ + bytes;
  const auto condemn = [&](const PoolEntry* entry) {
    victims.push_back(entry);
    total -= sst::bytes_of(*entry->code);
  };
  if (entries_[index]) condemn(entries_[index].get());
  for (auto each = idle_.begin(); total > options_.max_bytes; ++each) {
    if (each == idle_.end()) return false;
    if (each->index != index) condemn(&*each);
  }
  for (const PoolEntry* victim : victims) gone.push_back(take_out(victim->index));
  evictions_ += static_cast<std::int64_t>(victims.size());
  return true;
}

Slots::Entry Slots::take_out(std::size_t index) {
  Entry entry = std::exchange(entries_[index], nullptr);
  auto each = by_hash_.lower_bound(entry->program.hash());
  while (each->second != index) ++each;
  by_hash_.erase(each);
  bytes_ -= sst::bytes_of(*entry->code);
  free_.set(entries_.size() - 1 - index);
  idle_.erase(idle_.iterator_to(*entry));
  return entry;
}

void Slots::touch(PoolEntry& entry) noexcept {
  entry.last_used = ++uses_;
  if (entry.idle_hook.is_linked()) idle_.erase(idle_.iterator_to(entry));
  if (entry.pins == 0) idle_.push_back(entry);
}

// The pin itself holds the entry, so its code is freed after the lock.
void Slots::unpin(PoolEntry& entry, ScopeAccount* scope) noexcept {
  const Lock lock(mutex_);
  if (scope != nullptr && --entry.pins_by_scope.find(scope)->second == 0) {
    entry.pins_by_scope.erase(scope);
    --scope->code_pins;
  }
  --entry.pins;
  touch(entry);
  if (entry.pins == 0 && entry.is_released) take_out(entry.index);
}

void Slots::release(const Program& program) {
  Entry freed_after_lock;  // A program's entries nearly always share one code.
  const Lock lock(mutex_);
  for (auto [each, last] = by_hash_.equal_range(program.hash()); each != last;) {
    PoolEntry& entry = *entries_[(each++)->second];
    entry.is_released = true;
    if (entry.pins == 0) freed_after_lock = take_out(entry.index);
  }
}

PoolStats Slots::stats() const {
  const Lock lock(mutex_);
  PoolStats stats{options_, {}, bytes_, compiles_, evictions_};
  for (const Entry& entry : entries_) {
    if (!entry) continue;
    stats.used.push_back({entry->index, entry->program.name(), entry->program.hash(),
                          sst::engine_of(*entry->code), sst::bytes_of(*entry->code), entry->pins});
  }
  return stats;
}

}  // namespace hostel
