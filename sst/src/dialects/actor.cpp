// actor::actor: checks a guest's operands and passes them to the `Mail` of its actor.

#include <algorithm>

#include "dialects/devices.hpp"
#include "dialects/expect.hpp"
#include "dialects/mail_of.hpp"
#include "hostel/core/heap/scalars.hpp"

namespace hostel::sst {
namespace {

struct Self : Plain<"self", "This actor"> {};
struct Whereis : Plain<"whereis", "The actor of that name in this scope, or `null`"> {};
struct Cast : Plain<"cast",
                    "To and message, for `handle_cast`. False if there is no such actor or its "
                    "mailbox is full"> {};
struct Send : Plain<"send", "As `cast`, for `handle_info`"> {};
struct Request : Plain<"request",
                       "To, message and time-out in ms, at most a minute: parks until "
                       "`[ok, reply]` or `[error, reason]`"> {};
struct Answer : Plain<"reply", "From and value: answers a call. Only the first answer counts"> {};
struct SendAfter : Plain<"send_after", "Ms and message, for its own `handle_info`: a ref"> {};
struct CancelTimer : Plain<"cancel_timer", "Whether that stopped the message from coming"> {};
struct Monitor : Plain<"monitor",
                       "A ref. `handle_info` gets `[down, ref, actor, reason]`, with `noproc` if "
                       "the actor is already gone"> {};
struct Demonitor : Plain<"demonitor", "Ends a monitor, so that its message does not come"> {};
struct NowMs : Plain<"now_ms", "Monotonic milliseconds"> {};

class Actor {
 public:
  using Instructions = Dialect<"actor", Self, Whereis, Cast, Send, Request, Answer, SendAfter,
                               CancelTimer, Monitor, Demonitor, NowMs>;
  using One = PushToStack<Owned>;
  using Two = PopFromStack<Borrowed, Borrowed>;
  static constexpr bool is_quick = true;

  static One execute(const Self&, Context& context) {
    return context.own(heap::make_actor(mail_of(context).self(), context.account.heap));
  }

  static One execute(const Whereis&, PopFromStack<Borrowed> in, Context& context) {
    Mail& mail = mail_of(context);
    expect(Kind::string, std::get<0>(in).word);
    const Ref<Addressee> found = mail.whereis(std::get<0>(in).word);
    return context.own(found ? heap::make_actor(*found, context.account.heap) : heap::null);
  }

  static PushToStack<bool> execute(const Cast&, Two in, Context& context) {
    return post(Mail::Delivery::cast, in, context);
  }
  static PushToStack<bool> execute(const Send&, Two in, Context& context) {
    return post(Mail::Delivery::info, in, context);
  }

  static StepResult<PushToStack<heap::Parcel>> execute(
      const Request&, PopFromStack<Borrowed, Borrowed, Borrowed> in,
      Parker<PushToStack<heap::Parcel>> parker, Context& context) {
    Mail& mail = mail_of(context);
    const auto [to, message, wait] = in;
    const Duration timeout = std::min<Duration>(milliseconds(wait), std::chrono::minutes(1));
    mail.request(context, address(to), message.word, timeout, parker.park());
    return Execution::parked;
  }

  static void execute(const Answer&, Two in, Context& context) {
    Mail& mail = mail_of(context);
    mail.reply(context, ref(std::get<0>(in)), std::get<1>(in).word);
  }

  static One execute(const SendAfter&, Two in, Context& context) {
    Mail& mail = mail_of(context);
    const auto [delay, message] = in;
    return context.own(heap::from_ref(mail.send_after(context, milliseconds(delay), message.word)));
  }

  static PushToStack<bool> execute(const CancelTimer&, PopFromStack<Borrowed> in,
                                   Context& context) {
    Mail& mail = mail_of(context);
    return mail.cancel_timer(context, ref(std::get<0>(in)));
  }

  static One execute(const Monitor&, PopFromStack<Borrowed> in, Context& context) {
    Mail& mail = mail_of(context);
    return context.own(heap::from_ref(mail.monitor(context, address(std::get<0>(in)))));
  }

  static void execute(const Demonitor&, PopFromStack<Borrowed> in, Context& context) {
    Mail& mail = mail_of(context);
    mail.demonitor(context, ref(std::get<0>(in)));
  }

  static PushToStack<std::int64_t> execute(const NowMs&, Context& context) {
    mail_of(context);
    return context.around.overseer->now().time_since_epoch() / std::chrono::milliseconds(1);
  }

 private:
  static bool post(Mail::Delivery delivery, const Two& in, Context& context) {
    Mail& mail = mail_of(context);
    return mail.post(context, delivery, address(std::get<0>(in)), std::get<1>(in).word);
  }

  static Word address(Borrowed to) {
    const Kind kind = heap::kind_of(to.word);
    if (kind != Kind::actor && kind != Kind::string) raise_bad_type("actor or name", to.word);
    return to.word;
  }

  static std::uint64_t ref(Borrowed term) {
    expect(Kind::ref, term.word);
    return heap::ref_id(term.word);
  }

  static Duration milliseconds(Borrowed count) {
    return from_milliseconds(std::max<std::int64_t>(expect_int(count.word), 0));
  }
};

}  // namespace

DeviceInfo actor_device(std::uint8_t code) { return describe_device<Actor>("actor", code); }

}  // namespace hostel::sst
