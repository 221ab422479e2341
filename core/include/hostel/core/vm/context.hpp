#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "hostel/core/heap/heap.hpp"
#include "hostel/core/heap/parcel.hpp"
#include "hostel/core/vm/instruction.hpp"
#include "hostel/core/vm/parking.hpp"

namespace hostel {

class HostCalls;
class Mail;

/// The components of one actor or run.
struct MachineState {
  virtual ~MachineState() = default;
};

/// What a run may make beside terms. It is paid for from the heap, and ends with the run.
struct Scratch {
  struct Object {
    std::vector<Word> items;
    std::uint64_t capacity = 0;
    bool is_live = false;
  };

  std::vector<Object> objects;
  std::vector<std::size_t> free_objects;
  std::vector<std::string> output;
  std::size_t output_bytes = 0;
  std::int64_t words = 0;
};

/// What a callback runs within. All of it must outlive the callback.
struct Surroundings {
  const Budget* budget = nullptr;
  Overseer* overseer = nullptr;
  MachineState* machine = nullptr;  ///< Null if no component has state.
  HostCalls* host = nullptr;
  Mail* mail = nullptr;  ///< Null outside an actor.
};

/// The running callback, as an instruction sees it. An `execute` that wants it takes `Context&`.
struct Context {
  static constexpr std::size_t max_arity = 8;

  Context(const Surroundings& surroundings, const heap::Heap& heap)
      : account{{*surroundings.budget, *surroundings.overseer}, heap}, around(surroundings) {}

  /// Pays for work that grows with an instruction's data, at about one reduction a word. If that
  /// passes a limit the instruction is unwound by an exception, which it must not catch.
  void charge(std::int64_t reductions) { account.meter.charge(reductions); }

  /// Copies a term out of the guest's heap, at the guest's cost and within `message_words`.
  heap::Parcel copy_out(Word word) {
    return heap::Parcel::copy(word, around.budget->message_words, Category::output, account.meter);
  }
  /// Copies a term into it, likewise.
  heap::Owned copy_in(const Term& term) {
    const std::int64_t limit = around.budget->message_words;
    return heap::Parcel::copy(term.word(), limit, Category::input, account.meter)
        .into(account.heap);
  }
  heap::Owned own(Word word) noexcept { return {word, account.heap}; }

  /// Bracket code whose time no reduction count bounds.
  void enter_host_code();
  void leave_host_code() { account.meter.check_clock(); }

  /// Records the fault that ends the callback.
  Status fail(Error&& error) noexcept;
  /// The same for the exception that is being handled.
  Status fail_with_current_exception() noexcept;

  Scratch& scratch();

  heap::Account account;
  std::array<Word, max_arity> io;
  Surroundings around;
  Ref<Parking> parking;  ///< What a parked instruction waits for.
  std::unique_ptr<Error> fault;
  std::unique_ptr<Scratch> made;
};

}  // namespace hostel
