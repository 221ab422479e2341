#include "hostel/sst/fiber.hpp"

#include <fmt/core.h>

#include "engine.hpp"

namespace hostel::sst {
namespace {

constexpr std::size_t longest_trace = 32;

}  // namespace

Status Fiber::start(std::uint32_t function, std::span<const Word> arguments) noexcept {
  const Frame& layout = code_->unit.frames[function];
  function_ = function;
  const Listing& listing = code_->module.listing();
  result_types_ = listing.signatures[listing.functions[function].signature].results;
  try {
    account.heap.check();
    if (layout.size > own_stack_words) grow_stack(layout.size);
  } catch (...) {
    for (const std::uint32_t slot : code_->unit.terms_of(layout).first(layout.term_parameters)) {
      account.heap.release(arguments[slot - layout.first_parameter]);
    }
    return status_ = fail_with_current_exception();
  }
  for (std::size_t i = 0; i < arguments.size(); ++i)
    frame[layout.first_parameter + i] = arguments[i];
  return run(true);
}

Status Fiber::resume() noexcept {
  if (status_ == Status::parked) {
    try {
      std::exchange(parking, nullptr)->resume(*this);
    } catch (...) {
      return status_ = fail_with_current_exception();
    }
  }
  return run(false);
}

Status Fiber::run(bool is_entry) noexcept {
  blocks = &heap::block_cache;
  status_ = is_entry ? code_->enter(*this, function_) : code_->resume(*this);
  has_frames_ = status_ != Status::done;
  return status_;
}

std::size_t Fiber::halted_count() const {
  return code_->unit.halts.at(code_->site_of(resume_at)).size();
}

Fiber::Slot Fiber::halted_result(std::size_t index) const {
  const TypedSlot result = code_->unit.halts.at(code_->site_of(resume_at))[index];
  return {result.type, frame[result.slot]};
}

// Innermost first, until `visit(frame, site)` returns false.
template <class Visit>
void Fiber::walk_frames(Visit visit) const {
  if (!has_frames_) return;
  const Unit& unit = code_->unit;
  const Word* each = frame;
  for (const Site* site = &unit.sites[code_->site_of(resume_at)];
       visit(each, *site) && each != stack_;) {
    site = &unit.sites[code_->site_of(each[0])];
    each -= unit.frames[site->routine].size;
  }
}

Error Fiber::take_error(std::string_view file) {
  return traced(fault ? std::move(*fault) : out_of_memory_error(), file);
}

Error Fiber::traced(Error error, std::string_view file) const {
  const Listing& listing = code_->module.listing();
  error.trace.clear();
  walk_frames([&](const Word*, const Site& innermost) {
    for (const Site* site = &innermost;; site = &code_->unit.sites[site->caller]) {
      error.trace.push_back({printable(listing.functions[site->function].name), std::string(file),
                             listing.line_of(site->at)});
      if (site->caller == none) return error.trace.size() < longest_trace;
    }
  });
  return error;
}

const heap::Heap& Fiber::finish() noexcept {
  heap::Heap& heap = account.heap;
  if (status_ == Status::done) {
    for (std::size_t i = 0, count = result_count(); i < count; ++i) {
      if (const Slot slot = result(i); slot.type == Type::term) heap.release(slot.word);
    }
  }
  walk_frames([&](const Word* each, const Site& site) {
    for (const std::uint32_t slot : code_->unit.terms_of(code_->unit.frames[site.routine])) {
      heap.release(each[slot]);
    }
    return true;
  });
  status_ = Status::faulted;
  is_finished_ = true;
  has_frames_ = false;
  if (grown_stack_) heap.used -= stack_end - stack_;
  grown_stack_.reset();
  if (made) heap.used -= std::exchange(made->words, 0);
  return heap;
}

void Fiber::grow_stack(std::uint64_t words) {
  heap::Heap& heap = account.heap;
  const std::int64_t old_size = stack_end - stack_;
  const std::int64_t counted = grown_stack_ ? old_size : 0;
  const std::int64_t needed = (frame - stack_) + static_cast<std::int64_t>(words);
  const std::int64_t spare = heap.limit - heap.used + counted - needed;
  if (spare < 0) {
    raise_fault(errors::stack_depth,
                fmt::format("the guest's calls need more than its {} words of memory; recurse less "
                            "or raise heap_words",
                            heap.limit));
  }
  const std::int64_t size = needed + std::min(needed, spare / 2);
  heap.require(size - counted);
  auto grown = std::make_unique_for_overwrite<Word[]>(size);
  std::copy_n(stack_, old_size, grown.get());
  heap.used += size - counted;
  account.meter.hasten(old_size / 8);
  frame = grown.get() + (frame - stack_);
  grown_stack_ = std::move(grown);
  stack_ = grown_stack_.get();
  stack_end = stack_ + size;
}

}  // namespace hostel::sst
