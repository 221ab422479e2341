#pragma once

#include "guest/launch.hpp"
#include "hostel/codepool/activation.hpp"
#include "hostel/core/vm/mail.hpp"
#include "turn.hpp"

namespace hostel {

class Guest;

/// One callback of a guest, from its start to its return. It is what the running code sees of its
/// actor, and exists only meanwhile, which keeps an idle actor small.
class Callback final : public Activation, private Mail {
 public:
  Callback(Guest& guest, Hook which, const Launch& launch, const sst::Code& code,
           MachineState* machine);
  ~Callback() override;

  /// Puts a message into the guest's heap, for `start`.
  Word adopt(heap::Parcel parcel) { return std::move(parcel).into(fiber().account.heap).take(); }
  /// The call is to outlive this callback, unless it has been answered.
  void defer_call();

  const Hook hook;
  std::uint64_t from = 0;  ///< A call's ref.

 private:
  bool should_yield(TimePoint now) override;
  Ref<Waker> waker() override;
  void before_host_code() override;
  Term actor() override;
  std::stop_token stop_token() override;

  // mail.cpp
  Addressee& self() override;
  Ref<Addressee> whereis(Word name) override;
  bool post(Context& context, Delivery delivery, Word to, Word message) override;
  void request(Context& context, Word to, Word message, Duration timeout,
               TermCompletion completion) override;
  void reply(Context& context, std::uint64_t call, Word value) override;
  std::uint64_t send_after(Context& context, Duration delay, Word message) override;
  bool cancel_timer(Context& context, std::uint64_t timer) override;
  std::uint64_t monitor(Context& context, Word to) override;
  void demonitor(Context& context, std::uint64_t monitor) override;
  Ref<Reply> expect(Context& context, std::uint64_t ref) override;

  Ref<Process> resolve(Word to);
  Endpoint* address(Word to, Ref<Process>& held);
  /// Something is about to leave the guest, and it might hold `from`.
  void list_call();

  Guest& guest_;
  const Launch& launch_;
  Ref<Reply> request_;  // Its last `request`, which must not outlast it.
  TimePoint sampled_at_{};
  Patience patience_;
  bool is_listed_ = false;

  friend class Guest;
};

}  // namespace hostel
