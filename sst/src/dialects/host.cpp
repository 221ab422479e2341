// host::host: copies a guest's arguments out and passes them to the `HostCalls` of its spec.

#include <boost/container/small_vector.hpp>

#include "dialects/devices.hpp"
#include "dialects/expect.hpp"
#include "dialects/intrinsic.hpp"
#include "dialects/mail_of.hpp"
#include "hostel/core/vm/host_calls.hpp"

namespace hostel::sst {
namespace {

struct Call {
  std::string name;
  std::uint32_t count = 0;
  using Operands =
      hostel::Operands<Positional<"name", &Call::name>, Positional<"count", &Call::count>>;
};

struct Invoke : Call, Plain<"invoke", "Calls a binding of the spec", Intrinsic::invoke> {};
struct InvokeAsync
    : Call,
      Plain<"invoke_async",
            "Does not wait: gives a ref, and `handle_info` gets `[done, ref, result]`",
            Intrinsic::invoke> {};
struct Syscall : Call, Plain<"syscall", "Calls the spec's syscall handler", Intrinsic::syscall> {};

using Answer = PushToStack<Term>;

// Parks the instruction, if the binding asks for that.
class Parked final : public HostCalls::Later {
 public:
  explicit Parked(Parker<Answer> parker) : parker_(parker) {}

  Ref<Reply> reply() override {
    return reply_to([completion = parker_.park()](Result<Term>&& result) {
      completion(std::move(result).map([](Term&& term) { return Answer(std::move(term)); }));
    });
  }

 private:
  Parker<Answer> parker_;
};

class Mailed final : public HostCalls::Later {
 public:
  explicit Mailed(Ref<Reply> reply) : reply_(std::move(reply)) {}
  Ref<Reply> reply() override { return reply_; }

 private:
  Ref<Reply> reply_;
};

class Host {
 public:
  using Instructions = Dialect<"host", Invoke, InvokeAsync, Syscall>;
  using In = PopFromStack<Arguments>;
  using Door = HostCalls::Door;

  static StepResult<Answer> execute(const Invoke& call, In in, Parker<Answer> parker,
                                    Context& context) {
    return wait(Door::binding, call, in, parker, context);
  }

  static StepResult<Answer> execute(const Syscall& call, In in, Parker<Answer> parker,
                                    Context& context) {
    return wait(Door::syscall, call, in, parker, context);
  }

  static PushToStack<Owned> execute(const InvokeAsync& call, In in, Context& context) {
    const std::uint64_t ref = unique_id();
    Mailed later(mail_of(context).expect(context, ref));
    if (auto answer = ask(Door::binding, call, in, later, context)) {
      later.reply()->finish(std::move(*answer));
    }
    return context.own(heap::from_ref(ref));
  }

 private:
  static StepResult<Answer> wait(Door door, const Call& call, const In& in, Parker<Answer> parker,
                                 Context& context) {
    Parked later(parker);
    if (auto answer = ask(door, call, in, later, context)) return Answer(std::move(*answer));
    return Execution::parked;
  }

  // The arguments together are one message, so many of them cannot multiply its limit.
  static std::optional<Term> ask(Door door, const Call& call, const In& in, HostCalls::Later& later,
                                 Context& context) {
    boost::container::small_vector<Term, 4> arguments;
    std::int64_t room = context.around.budget->message_words;
    heap::Cursor cursor(std::get<0>(in).list);
    while (const Word* word = cursor.next()) {
      auto parcel = heap::Parcel::copy(*word, room, Category::output, context.account.meter);
      room -= parcel.words();
      arguments.push_back(std::move(parcel).into_term());
    }
    return context.around.host->call(context, door, call.name, {arguments.data(), arguments.size()},
                                     later);
  }
};

}  // namespace

DeviceInfo host_device(std::uint8_t code) { return describe_device<Host>("host", code); }

}  // namespace hostel::sst
