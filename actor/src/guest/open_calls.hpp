#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <mutex>

#include "hostel/core/reply.hpp"

namespace hostel {

/// The calls that an actor other than the callee might answer, by their `from`. A call is listed
/// only once its `from` could have left the callee, so the usual one never comes here. Thread-safe.
class OpenCalls {
 public:
  void add(std::uint64_t from, Ref<Reply> reply) {
    Shard& shard = shard_of(from);
    const std::lock_guard lock(shard.mutex);
    shard.calls.emplace(from, std::move(reply));
  }

  /// Null if it is not listed.
  Ref<Reply> take(std::uint64_t from) noexcept {
    Shard& shard = shard_of(from);
    const std::lock_guard lock(shard.mutex);
    const auto found = shard.calls.find(from);
    if (found == shard.calls.end()) return nullptr;
    Ref<Reply> reply = std::move(found->second);
    shard.calls.erase(found);
    return reply;
  }

 private:
  struct Shard {
    std::mutex mutex;  // Guards `calls`.
    boost::unordered_flat_map<std::uint64_t, Ref<Reply>> calls;
  };

  // A thread's ids come in runs, so this keeps two workers mostly apart.
  Shard& shard_of(std::uint64_t from) { return shards_[from / 4096 % shards_.size()]; }

  std::array<Shard, 16> shards_;
};

}  // namespace hostel
