#pragma once

#include <random>

#include "hostel/core/vm/host_calls.hpp"
#include "hostel/core/vm/mail.hpp"

namespace hostel::test {

/// All that a fiber needs around it, with no runtime: a clock that stands still, an actor that
/// nobody answers, bindings that echo, and a syscall that parks.
class StandIns final : public Overseer, public HostCalls, public Mail {
 public:
  /// It suspends the fiber at one quantum in `suspends_one_in`, or never for 0.
  explicit StandIns(const Budget& given, unsigned suspends_one_in = 0)
      : budget(given), suspends_one_in_(suspends_one_in) {}

  Surroundings surroundings() { return {&budget, this, nullptr, this, this}; }
  heap::Heap empty_heap() { return {0, budget.heap_words, budget.heap_words, this}; }

  const Budget budget;

 private:
  struct Nobody final : Addressee {
    void wake() noexcept override {}
  };

  TimePoint now() const override { return TimePoint(std::chrono::seconds(1)); }
  bool should_suspend(TimePoint, std::int64_t) override {
    return suspends_one_in_ != 0 && random_() % suspends_one_in_ == 0;
  }
  std::int64_t reserve_heap(std::int64_t words) override { return words; }
  Ref<Waker> waker() override { return &self(); }
  void report_host_fault(std::string_view) noexcept override {}

  std::optional<Term> call(Context&, Door door, std::string_view, std::span<const Term> arguments,
                           Later& later) override {
    std::vector<Term> copies(arguments.begin(), arguments.end());
    if (door == Door::binding) return Term::list_of(copies);
    later.reply()->finish(Term::list_of(copies));
    return std::nullopt;
  }

  Addressee& self() override {
    static const Ref<Nobody> nobody = make_ref<Nobody>();
    return *nobody;
  }
  Ref<Addressee> whereis(Word) override { return nullptr; }
  bool post(Context& context, Delivery, Word, Word message) override {
    return context.copy_out(message).words() > 4;
  }
  void request(Context& context, Word, Word message, Duration, TermCompletion completion) override {
    completion(PushToStack<heap::Parcel>(context.copy_out(message)));
  }
  void reply(Context&, std::uint64_t, Word) override {}
  std::uint64_t send_after(Context&, Duration, Word) override { return heap::first_ref_id; }
  bool cancel_timer(Context&, std::uint64_t) override { return true; }
  std::uint64_t monitor(Context&, Word) override { return heap::first_ref_id; }
  void demonitor(Context&, std::uint64_t) override {}
  Ref<Reply> expect(Context&, std::uint64_t) override {
    return reply_to([](Result<Term>&&) {});
  }

  unsigned suspends_one_in_;
  std::minstd_rand random_{1};
};

}  // namespace hostel::test
