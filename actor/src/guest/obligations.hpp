#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>

#include "guest/open_calls.hpp"
#include "hostel/actor/pending.hpp"
#include "hostel/core/heap/heap.hpp"

namespace hostel {

/// The timers, monitors and async bindings that a guest has asked for. Each is counted in its heap
/// until its message has been handled, which is why that message may pass a full mailbox.
class Expectations {
 public:
  static constexpr std::int64_t words_each = 32;

  struct Entry {
    enum class Kind : std::uint8_t { timer, monitor, completion };

    Kind kind;
    bool is_cancelled = false;  ///< Too late to stop its envelope, which will be ignored.
    Word message = heap::null;  ///< A timer's, in the guest's heap.
    Ref<Tie> tie;
  };

  /// Counts an entry, which the caller then fills in. May raise a fault.
  Entry& add(std::uint64_t ref, Entry::Kind kind, heap::Heap& heap);
  /// Returns whether this keeps its message from being handled.
  bool cancel(std::uint64_t ref, Entry::Kind kind, heap::Heap& heap) noexcept;
  /// Its envelope has come. The entry's message goes to the caller.
  Entry take(std::uint64_t ref, heap::Heap& heap) noexcept;
  void clear(heap::Heap& heap) noexcept;

 private:
  boost::unordered_flat_map<std::uint64_t, Entry> entries_;
};

/// The calls that a guest has seen and left unanswered. Those that have since ended, by an answer
/// or a time-out, are swept out as it grows, so it holds no more than their callers do.
class DeferredCalls {
 public:
  void add(std::uint64_t from, Ref<Reply> reply, OpenCalls& open);
  void fail_all(const std::function<Error()>& error, OpenCalls& open) noexcept;

 private:
  std::vector<std::pair<std::uint64_t, Ref<Reply>>> calls_;
  std::size_t sweep_at_ = 4;
};

}  // namespace hostel
