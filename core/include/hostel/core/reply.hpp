#pragma once

#include <atomic>
#include <utility>

#include "hostel/core/fault.hpp"
#include "hostel/core/shared.hpp"

namespace hostel {

/// The receiving end of something that is answered once: a call, a start, a binding. The answer,
/// a time-out and a cancellation race to `finish` it from any threads, and the first wins.
class Reply : public Shared {
 public:
  /// Returns whether this was the first.
  bool finish(Result<Term>&& result) noexcept {
    return commit([] {}, std::move(result));
  }

  /// As `finish`, and runs `change` just before the answer is seen, only if this is the first.
  template <class Change>
  bool commit(Change change, Result<Term>&& result) noexcept {
    if (finished_.exchange(true)) return false;
    change();
    deliver(std::move(result));
    return true;
  }

  bool finished() const noexcept { return finished_.load(); }

 private:
  virtual void deliver(Result<Term>&& result) noexcept = 0;

  std::atomic<bool> finished_{false};  // Sequentially consistent, for `Pending`'s timer.
};

/// A reply that calls `function(Result<Term>&&)`, which must not throw, on the finishing thread.
template <class Function>
Ref<Reply> reply_to(Function function) {
  class Calling final : public Reply {
   public:
    explicit Calling(Function&& given) : function_(std::move(given)) {}

   private:
    void deliver(Result<Term>&& result) noexcept override {
      insist_on_giving(function_, std::move(result));
    }
    Function function_;
  };
  return make_ref<Calling>(std::move(function));
}

}  // namespace hostel
