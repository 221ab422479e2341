#include "guest/obligations.hpp"

namespace hostel {

Expectations::Entry& Expectations::add(std::uint64_t ref, Entry::Kind kind, heap::Heap& heap) {
  heap.require(words_each);
  Entry& entry = entries_[ref] = {kind};
  heap.used += words_each;
  return entry;
}

bool Expectations::cancel(std::uint64_t ref, Entry::Kind kind, heap::Heap& heap) noexcept {
  const auto found = entries_.find(ref);
  if (found == entries_.end() || found->second.kind != kind || found->second.is_cancelled)
    return false;
  Entry& entry = found->second;
  entry.is_cancelled = true;
  if (entry.tie && entry.tie->cancel()) heap.release(take(ref, heap).message);
  return true;
}

Expectations::Entry Expectations::take(std::uint64_t ref, heap::Heap& heap) noexcept {
  const auto found = entries_.find(ref);
  Entry entry = std::move(found->second);
  entries_.erase(found);
  heap.used -= words_each;
  // The table never shrinks by itself, and its room is no longer counted.
  if (entries_.empty() && entries_.bucket_count() > 64) entries_ = {};
  return entry;
}

void Expectations::clear(heap::Heap& heap) noexcept {
  for (const auto& [ref, entry] : std::exchange(entries_, {})) {
    if (entry.tie) entry.tie->cancel();
    heap.release(entry.message);
    heap.used -= words_each;
  }
}

void DeferredCalls::add(std::uint64_t from, Ref<Reply> reply, OpenCalls& open) {
  if (calls_.size() >= sweep_at_) {
    std::erase_if(calls_, [&](const auto& call) {
      const bool has_ended = call.second->finished();
      if (has_ended) open.take(call.first);
      return has_ended;
    });
    sweep_at_ = 2 * calls_.size() + 4;
  }
  calls_.emplace_back(from, std::move(reply));
}

void DeferredCalls::fail_all(const std::function<Error()>& error, OpenCalls& open) noexcept {
  for (const auto& call : std::exchange(calls_, {})) {
    open.take(call.first);
    if (!call.second->finished()) insist([&] { call.second->finish(Failure(error())); });
  }
}

}  // namespace hostel
