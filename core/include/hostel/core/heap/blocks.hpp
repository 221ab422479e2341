#pragma once

// Small blocks of memory, cached per thread in front of the global allocator. Threads trade whole
// batches through a depot of bounded size, so a block that one thread makes and another frees, as
// every message is, costs no lock of its own.

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>

namespace hostel::heap {

struct Block {
  Block* next;
};

struct FreeList {
  Block* head;
  std::int64_t room;  ///< How many more blocks it takes.
};

inline constexpr std::size_t block_classes = 18;

/// Classes hold odd numbers of words, which the usual allocators serve without padding.
constexpr std::size_t class_of(std::size_t words) { return words / 2; }

struct BlockCache {
  std::array<FreeList, block_classes> lists;
};

extern constinit thread_local BlockCache block_cache;

Block* allocate_uncached(std::size_t words);
void free_uncached(Block* block, std::size_t words) noexcept;

/// Throws `std::bad_alloc`.
inline Block* allocate_block(std::size_t words) {
  if (class_of(words) < block_classes) {
    FreeList& list = block_cache.lists[class_of(words)];
    if (Block* block = list.head) {
      list.head = block->next;
      ++list.room;
      return block;
    }
  }
  return allocate_uncached(words);
}

template <class T>
[[gnu::always_inline]] inline void free_block(T* memory, std::size_t words) noexcept {
  auto* block = new (memory) Block;
  if (class_of(words) < block_classes) {
    FreeList& list = block_cache.lists[class_of(words)];
    if (list.room > 0) {
      block->next = list.head;
      list.head = block;
      --list.room;
      return;
    }
  }
  free_uncached(block, words);
}

/// A base that takes a class's objects from the cache.
struct Pooled {
  static void* operator new(std::size_t bytes) { return allocate_block((bytes + 7) / 8); }
  static void operator delete(void* memory, std::size_t bytes) {
    free_block(memory, (bytes + 7) / 8);
  }
};

}  // namespace hostel::heap
