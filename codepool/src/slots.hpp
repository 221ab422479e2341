#pragma once

#include <boost/dynamic_bitset.hpp>
#include <boost/intrusive/list.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <future>
#include <map>
#include <mutex>

#include "hostel/codepool/code_pool.hpp"

namespace hostel {

/// One program's code in one slot.
struct PoolEntry {
  std::weak_ptr<Slots> slots;
  Program program;
  std::shared_ptr<const sst::Code> code;
  std::size_t index = 0;
  // The rest is guarded by the lock of `slots`.
  std::uint64_t last_used = 0;
  std::int64_t pins = 0;
  bool is_released = false;
  boost::unordered_flat_map<ScopeAccount*, std::int64_t> pins_by_scope;
  boost::intrusive::list_member_hook<> idle_hook;
};

/// The pool's table. Finding or placing a program and pinning it happen under one hold of the lock,
/// so nothing can come between them. Compiling and freeing code happen outside it.
class Slots : public std::enable_shared_from_this<Slots> {
 public:
  Slots(const PoolOptions& options, std::shared_ptr<spdlog::logger> logger);

  Result<Pin> pin(const Program& program, ScopeAccount* scope,
                  const std::function<void()>& before_compile);
  Result<std::size_t> load(const Program& program);
  void unpin(PoolEntry& entry, ScopeAccount* scope) noexcept;
  void release(const Program& program);
  PoolStats stats() const;

 private:
  using Entry = std::shared_ptr<PoolEntry>;
  using Compiled = Result<std::shared_ptr<const sst::Code>>;
  using Lock = std::unique_lock<std::mutex>;

  // Code that was put out is left in `gone`, to be freed after the lock.
  Result<Entry> find_or_place(const Program& program, ScopeAccount* scope,
                              const std::function<void()>& before_compile, Lock& lock,
                              std::vector<Entry>& gone);
  Compiled compile_once(const Program& program, const std::function<void()>& before_compile,
                        Lock& lock);
  Entry find(const Program& program, std::size_t window) const;
  std::optional<std::size_t> pick_slot(std::size_t window) const;
  bool make_room(std::size_t index, std::size_t bytes, std::vector<Entry>& gone);
  Entry take_out(std::size_t index);
  /// After any use, and any change to its pins.
  void touch(PoolEntry& entry) noexcept;

  const PoolOptions options_;
  const std::shared_ptr<spdlog::logger> logger_;
  std::once_flag fallback_is_logged_;

  mutable std::mutex mutex_;  // Guards all below.
  std::vector<Entry> entries_;
  boost::dynamic_bitset<> free_;  // From the highest slot down.
  // Those without a pin, the least recently used first.
  boost::intrusive::list<
      PoolEntry, boost::intrusive::member_hook<PoolEntry, boost::intrusive::list_member_hook<>,
                                               &PoolEntry::idle_hook>>
      idle_;
  std::multimap<std::string_view, std::size_t> by_hash_;
  std::multimap<std::string, std::pair<Machine, std::shared_future<Compiled>>> compiling_;
  std::size_t bytes_ = 0;
  std::uint64_t uses_ = 0;
  std::int64_t compiles_ = 0;
  std::int64_t evictions_ = 0;
};

}  // namespace hostel
