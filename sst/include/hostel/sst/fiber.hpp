#pragma once

#include <array>
#include <memory>
#include <span>

#include "hostel/core/vm/context.hpp"
#include "hostel/sst/code.hpp"

namespace hostel::sst {

/// One callback in progress. Its frames are on a stack of its own, which is plain memory counted
/// in the guest's heap, so it can stop at any quantum and go on on another thread.
///
/// One thread uses it at a time. The code must outlive it.
class Fiber : public Context {
 public:
  struct Slot {
    Type type;
    Word word;
  };

  /// `heap` is the guest's account so far. `finish` gives it back.
  Fiber(const Code& code, const Surroundings& surroundings, const heap::Heap& heap)
      : Context(surroundings, heap), code_(&code) {
    frame = stack_ = own_stack_.data();
    stack_end = stack_ + own_stack_words;
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() {
    if (!is_finished_) finish();
  }

  /// The arguments must suit the function, and the references of those that are terms go to it.
  Status start(std::uint32_t function, std::span<const Word> arguments) noexcept;
  /// Goes on after `suspended`, or after `parked` once `parking->is_ready()`.
  Status resume() noexcept;

  /// After `done` or `halted`. Terms among them are borrowed until `finish`.
  std::size_t result_count() const {
    return status_ == Status::halted ? halted_count() : result_types_.size();
  }
  Slot result(std::size_t index) const {
    if (status_ == Status::halted) return halted_result(index);
    return {result_types_[index], index == 0 ? io[0] : stack_[index]};
  }

  /// After `faulted`: the fault, with its trace.
  Error take_error(std::string_view file);
  /// Adds the trace of a stopped fiber to an error from outside it.
  Error traced(Error error, std::string_view file) const;

  /// Frees all that the callback holds, in whatever state it is, and returns the account.
  const heap::Heap& finish() noexcept;

  /// For the engines: makes room for `words` from the current frame on, which moves the stack.
  void grow_stack(std::uint64_t words);

  // The engines' registers, whose offsets native code knows.
  Word* frame;
  Word* stack_end;
  Word resume_at = 0;
  Word resume_via = 0;
  heap::BlockCache* blocks = nullptr;

 private:
  // What most callbacks need, and few enough that a parked one stays small. These are not counted.
  static constexpr std::size_t own_stack_words = 48;

  template <class Visit>
  void walk_frames(Visit visit) const;
  Status run(bool is_entry) noexcept;
  std::size_t halted_count() const;
  Slot halted_result(std::size_t index) const;

  const Code* code_;
  std::uint32_t function_ = 0;
  std::span<const Type> result_types_;  // The function's.
  Status status_ = Status::faulted;
  bool has_frames_ = false;
  bool is_finished_ = false;
  Word* stack_;
  std::unique_ptr<Word[]> grown_stack_;
  std::array<Word, own_stack_words> own_stack_;
};

}  // namespace hostel::sst
