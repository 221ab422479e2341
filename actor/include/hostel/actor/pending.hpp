#pragma once

#include <atomic>

#include "hostel/codepool/limits.hpp"
#include "hostel/core/reply.hpp"

namespace hostel {

class Kernel;

/// Something that will happen later unless it is cancelled: a timer, or a watch on an actor.
class Tie : public Shared {
 public:
  /// Returns whether this kept it from happening. Thread-safe, and may come before `start`.
  virtual bool cancel() noexcept = 0;
};

/// A tie whose cancellation calls `function()`.
template <class Function>
Ref<Tie> make_tie(Function function) {
  class Calling final : public Tie {
   public:
    explicit Calling(Function&& given) : function_(std::move(given)) {}
    bool cancel() noexcept override {
      function_();
      return true;
    }

   private:
    Function function_;
  };
  return make_ref<Calling>(std::move(function));
}

/// A host's operation under way. Each waiting operation is written once, as a `begin_` function
/// that finishes one of these; its blocking and its Asio form differ only in the subclass.
class Pending : public Reply {
 public:
  ~Pending() override;

  /// Cancels `tie` when this finishes. Call it before anything could finish this.
  void tie(Ref<Tie> tie) { tie_ = std::move(tie); }
  /// Finishes this with `call/timeout` after that long. Call it once, after `tie`. It may race
  /// with `finish`.
  virtual void expire_after(Kernel& kernel, TimeLimit timeout);

 protected:
  virtual void complete(Result<Term>&& result) noexcept = 0;

 private:
  void deliver(Result<Term>&& result) noexcept final;

  Ref<Tie> tie_;
  // A reference. This and `finished` are sequentially consistent, so that of `expire_after` and
  // `finish` at least one sees the other and cancels it.
  std::atomic<Tie*> timer_{nullptr};
};

/// An operation whose result goes to `function(Result<Term>&&)`, which must neither throw nor
/// block, on whichever thread finishes it.
template <class Function>
Ref<Pending> pending_for(Function function) {
  class Calling final : public Pending {
   public:
    explicit Calling(Function&& given) : function_(std::move(given)) {}

   private:
    void complete(Result<Term>&& result) noexcept override {
      insist_on_giving(function_, std::move(result));
    }
    Function function_;
  };
  return make_ref<Calling>(std::move(function));
}

/// Begins an operation.
class Starter {
 public:
  virtual void begin(const Ref<Pending>& pending) const = 0;

 protected:
  ~Starter() = default;
};

Result<Term> wait_for_started(const Starter& starter);

/// Calls `begin(Ref<Pending>)` and blocks until that is finished. Meanwhile this thread runs the
/// actor that the operation woke, for one time slice. Fails with `api/would_block` inside a binding
/// or on a runtime thread.
template <class Begin>
Result<Term> wait_for(const Begin& begin) {
  struct Beginning final : Starter {
    explicit Beginning(const Begin& given) : function(given) {}
    void begin(const Ref<Pending>& pending) const override { function(pending); }
    const Begin& function;
  };
  return wait_for_started(Beginning(begin));
}

/// For operations whose only result is that they succeeded.
inline Result<> without_value(Result<Term>&& result) {
  return result ? success() : Failure(std::move(result.error()));
}

}  // namespace hostel
