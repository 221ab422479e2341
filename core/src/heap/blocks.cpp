#include "hostel/core/heap/blocks.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

namespace hostel::heap {

constinit thread_local BlockCache block_cache{};

namespace {

// AddressSanitizer must see every block come and go. gcc has a macro for it, and clang a feature.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HOSTEL_CLANG_ASAN
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(HOSTEL_CLANG_ASAN)
constexpr bool caching = false;
#else
constexpr bool caching = true;
#endif

constexpr std::size_t batch_bytes = std::size_t{16} << 10;
constexpr std::size_t depot_batches = 128;

constexpr std::size_t bytes_of_class(std::size_t index) { return (2 * index + 1) * 8; }
constexpr std::int64_t batch_size(std::size_t index) {
  return static_cast<std::int64_t>(batch_bytes / bytes_of_class(index));
}

void free_all(Block* head) noexcept {
  while (head != nullptr) ::operator delete(std::exchange(head, head->next));
}

// Full batches of one class that any thread may take.
class Depot {
 public:
  void give(Block* batch) noexcept {
    std::unique_lock lock(mutex_);
    if (count_ < depot_batches) {
      batches_[count_++] = batch;
      return;
    }
    lock.unlock();
    free_all(batch);
  }

  Block* take() noexcept {
    if (count_.load(std::memory_order_relaxed) == 0) return nullptr;
    const std::lock_guard lock(mutex_);
    return count_ == 0 ? nullptr : batches_[--count_];
  }

 private:
  std::mutex mutex_;                   // Guards `batches_`, and writes to `count_`.
  std::atomic<std::size_t> count_{0};  // Read without the lock only as a hint.
  std::array<Block*, depot_batches> batches_{};
};

constinit std::array<Depot, block_classes> depots{};

// A full batch that the thread keeps back, so that work at a batch's edge does not take the lock.
constinit thread_local std::array<Block*, block_classes> spares{};
constinit thread_local bool thread_is_ending = false;

struct CacheOwner {
  ~CacheOwner() {
    thread_is_ending = true;
    for (FreeList& list : block_cache.lists) free_all(std::exchange(list, {}).head);
    for (Block*& spare : spares) free_all(std::exchange(spare, nullptr));
  }
};

// Lists start without room, so a thread comes here before it caches its first block.
bool may_cache(std::size_t index) noexcept {
  if (!caching || index >= block_classes || thread_is_ending) return false;
  static thread_local const CacheOwner owner;
  return true;
}

}  // namespace

Block* allocate_uncached(std::size_t words) {
  const std::size_t index = class_of(words);
  if (may_cache(index)) {
    Block* batch = std::exchange(spares[index], nullptr);
    if (batch == nullptr) batch = depots[index].take();
    if (batch != nullptr) {
      block_cache.lists[index] = {batch->next, 1};
      return batch;
    }
  }
  return static_cast<Block*>(::operator new(caching ? bytes_of_class(index) : words * 8));
}

void free_uncached(Block* block, std::size_t words) noexcept {
  const std::size_t index = class_of(words);
  if (!may_cache(index)) return ::operator delete(block);
  FreeList& list = block_cache.lists[index];
  if (list.head != nullptr) {
    if (Block* older = std::exchange(spares[index], list.head)) depots[index].give(older);
  }
  block->next = nullptr;
  list = {block, batch_size(index) - 1};
}

}  // namespace hostel::heap
