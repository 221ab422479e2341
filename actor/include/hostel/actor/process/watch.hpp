#pragma once

#include "hostel/actor/process/process.hpp"

namespace hostel {

/// Calls a function once when a process has exited, on the thread that it exits on, unless it is
/// cancelled. The function must be quick.
class Watch : public Tie {
 public:
  /// If the process is already gone, calls the function now with the reason `noproc`.
  void start();
  bool cancel() noexcept final;

 protected:
  explicit Watch(Ref<Process> target) : target_(std::move(target)) {}

 private:
  friend class Process;
  /// Calls the function if there is an exit, and in any case destroys it.
  virtual void settle(const Exit* exit) noexcept = 0;

  Ref<Process> target_;
  // Guarded by the lock of the target's tenant.
  Watch* next_ = nullptr;
  Watch** link_ = nullptr;  // What points to this, while it is listed.
  bool is_settled_ = false;
};

template <class Function>
Ref<Watch> make_watch(Ref<Process> target, Function function) {
  class Calling final : public Watch {
   public:
    Calling(Ref<Process>&& process, Function&& given)
        : Watch(std::move(process)), function_(std::move(given)) {}

   private:
    void settle(const Exit* exit) noexcept override {
      if (exit != nullptr) insist([&] { (*function_)(*exit); });
      function_.reset();
    }
    std::optional<Function> function_;
  };
  return make_ref<Calling>(std::move(target), std::move(function));
}

}  // namespace hostel
