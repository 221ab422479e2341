#include "guest/guest.hpp"

#include "hostel/actor/process/seat.hpp"
#include "kernel.hpp"
#include "turn.hpp"

namespace hostel {
namespace {

using State = Activation::Progress::State;

// A stop waits its turn behind earlier messages, which a chain of continuations would put off for
// ever. After this many it goes first.
constexpr unsigned most_continuations_past_stop = 8;

}  // namespace

Ref<Process> make_guest(std::shared_ptr<const Launch> launch) {
  return make_ref<Guest>(std::move(launch));
}

Result<> spawn_guest(Process& guest, const Term& argument, TimeLimit deadline, Ref<Reply> started,
                     Registration registration) {
  Result<heap::Parcel> parcel = heap::Parcel::of(argument, guest.message_words());
  if (!parcel) return Failure(std::move(parcel.error()));
  registration.first = make_action(
      [deadline](Process& process, Envelope& envelope) {
        static_cast<Guest&>(process).begin_init(envelope, deadline);
      },
      std::move(started), std::move(*parcel));
  return guest.spawn(std::move(registration));
}

Guest::Guest(std::shared_ptr<const Launch> launch)
    : Process(*launch->tenant, launch->limits),
      launch_(std::move(launch)),
      calls_host_(launch_->calls_host) {}

Guest::~Guest() = default;

void Guest::wake() noexcept {
  if (calls_host()) woken_at_.store(now(), std::memory_order_relaxed);
  Process::wake();
}

void Guest::kill() noexcept {
  Process::kill();
  std::unique_lock lock(tenant().mutex);
  const std::stop_source stop = stop_;
  lock.unlock();
  stop.request_stop();
}

std::stop_token Guest::stop_token() {
  const std::lock_guard lock(tenant().mutex);
  if (!stop_.stop_possible()) {
    stop_ = std::stop_source();
    if (is_killed()) stop_.request_stop();
  }
  return stop_.get_token();
}

ActorInfo Guest::info() {
  ActorInfo info = Process::info();
  info.heap_words = ledger_.heap_used.load(std::memory_order_relaxed);
  info.reductions = reductions();
  const std::lock_guard lock(tenant().mutex);
  if (launch_) launch_->describe(info);
  return info;
}

void Guest::fulfil(std::uint64_t ref, Result<Term>&& message) {
  deliver(make_action([ref, result = std::move(message)](Process& process, Envelope&) mutable {
    static_cast<Guest&>(process).handle_expected(ref, std::move(result));
  }));
}

Guest::Extras& Guest::extras() {
  if (!extras_) extras_ = std::make_unique<Extras>();
  return *extras_;
}

bool Guest::must_abort() const {
  return is_killed() || (callback_->hook == Hook::code_change && asker_->finished());
}

Process::Next Guest::work(Turn& turn) {
  if (callback_ && must_abort() && !is_killed()) {
    progress_ = {State::faulted};
  } else if (callback_) {
    callback_->patience_ = {};
    progress_ = callback_->resume(woken_at_.load(std::memory_order_relaxed));
  }
  for (bool is_first = !callback_; !has_exited() && !is_killed(); is_first = false) {
    if (!callback_) {
      if (!has_due_work()) return Next::wait;
      if (!is_first && is_over(turn)) return Next::again;
      take_next();
    } else if (progress_.state == State::yielded) {
      return Next::again;
    } else if (progress_.state == State::waiting) {
      wait_until(progress_.until);
      return Next::wait;
    } else {
      conclude();
    }
  }
  return Next::wait;
}

void Guest::wait_until(TimePoint time) {
  if (extras_ || time != TimePoint::max()) extras().alarm.set(*this, time);
}

// If there is none, sets the alarm for when there may be.
bool Guest::has_due_work() {
  const Envelope* next = mailbox().front();
  const bool continues = extras_ && extras_->continuation != heap::absent;
  if (next == nullptr && !continues) {
    const TimePoint idle_until = extras_ ? extras_->idle_until : TimePoint::max();
    if (idle_until == TimePoint::max() || idle_until > now()) {
      wait_until(idle_until);
      return false;
    }
  }
  if (!launch_->grant.has_rate()) return true;
  // A rate holds guest code only: not a stop, a start or an upgrade, which have deadlines.
  if (!continues && next != nullptr &&
      (next->kind == Envelope::Kind::stop || next->reply != nullptr) &&
      next->kind != Envelope::Kind::call) {
    return true;
  }
  const std::optional<TimePoint> held = Activation::held_until(launch_->grant, ledger_);
  if (held) wait_until(*held);
  return !held;
}

void Guest::take_next() {
  if (extras_ && extras_->continuation != heap::absent) {
    if (!mailbox().has_stop() ||
        ++extras_->continuations_past_stop <= most_continuations_past_stop) {
      return run_hook(Hook::handle_continue, std::exchange(extras_->continuation, heap::absent));
    }
    const Envelope* stop = mailbox().front();
    while (stop->kind != Envelope::Kind::stop) stop = stop->next;
    return end({{heap::Parcel::unchecked(stop->message.word()).into_term()}}, true);
  }
  if (extras_) extras_->continuations_past_stop = 0;
  if (const EnvelopePtr envelope = receive()) return handle(*envelope);
  extras_->idle_until = TimePoint::max();
  run_hook(Hook::handle_info, heap::short_string("timeout"));
}

void Guest::handle(Envelope& envelope) {
  using enum Envelope::Kind;
  if (envelope.reply && envelope.reply->finished()) return;
  asker_ = std::move(envelope.reply);
  if (envelope.kind == action) return envelope.run(*this);
  if (envelope.kind == stop) return end({{std::move(envelope.message).into_term()}}, true);
  if (envelope.kind != call) {
    Callback* callback = prepare(envelope.kind == cast ? Hook::handle_cast : Hook::handle_info);
    if (callback != nullptr) start({callback->adopt(std::move(envelope.message)), lend_state()});
  } else if (Callback* callback = prepare(Hook::handle_call)) {
    callback->from = unique_id();
    start({callback->adopt(std::move(envelope.message)), heap::from_ref(callback->from),
           lend_state()});
  }
}

void Guest::handle_expected(std::uint64_t ref, Result<Term>&& message) {
  heap::Heap heap{.used = ledger_.heap_used};
  const Expectations::Entry entry = extras_->expected.take(ref, heap);
  ledger_.heap_used = heap.used;
  if (entry.kind == Expectations::Entry::Kind::timer && !entry.is_cancelled) {
    return run_hook(Hook::handle_info, entry.message);
  }
  ledger_.release(entry.message);
  if (entry.is_cancelled) return;
  auto parcel =
      message.and_then([&](const Term& term) { return heap::Parcel::of(term, message_words()); });
  // Another actor chose the reason, and must not be able to fault this one with its size.
  if (!parcel && entry.kind == Expectations::Entry::Kind::monitor) {
    const Term& down = *message;
    parcel =
        heap::Parcel::of(list(down[0], down[1], down[2], parcel.error().reason), Budget::no_limit);
  }
  if (!parcel) return crash(std::move(parcel.error()), true);
  Envelope envelope(Envelope::Kind::notice, std::move(*parcel));
  handle(envelope);
}

Callback* Guest::prepare(Hook hook) {
  if (extras_) extras_->idle_until = TimePoint::max();
  if (launch_->function_of(hook)) {
    callback_ = std::make_unique<Callback>(*this, hook, *launch_, pin_.code(), machine_.get());
    return callback_.get();
  }
  if (hook != Hook::handle_info) crash(launch_->missing(hook), true);
  return nullptr;
}

void Guest::run_hook(Hook hook, Word first) {
  if (!launch_->function_of(hook)) ledger_.release(first);
  if (prepare(hook) != nullptr) start({first, lend_state()});
}

// The state is moved in, so that the guest can update it in place, unless `terminate` may need it.
Word Guest::lend_state() {
  const bool keeps = callback_->hook != Hook::terminate && launch_->function_of(Hook::terminate);
  return keeps ? heap::retain(state_) : std::exchange(state_, heap::null);
}

void Guest::start(std::initializer_list<Word> arguments) {
  const std::uint32_t function = callback_->launch_.function_of(callback_->hook).value_or(0);
  progress_ = callback_->start(function, arguments);
}

Result<Pin> Guest::pin(const Launch& launch) {
  return kernel().pool.pin(launch.grant.program, launch.grant.spec.policy.scope,
                           [] { Turn::current()->overrun(); });
}

void Guest::begin_init(Envelope& envelope, TimeLimit deadline) {
  if (seat() != nullptr) pin_ = seat()->take_pin();
  if (!pin_) {
    Result<Pin> taken = pin(*launch_);
    if (!taken) return crash(std::move(taken.error()), false);
    pin_ = std::move(*taken);
  }
  if (auto made = make_machine(launch_->grant, machine_); !made)
    return crash(std::move(made.error()), false);
  Callback& callback = *prepare(Hook::init);
  const TimePoint begun = calls_host() ? now() : TimePoint();
  start({callback.adopt(std::move(envelope.message))});
  // Most are done by now, and never need a timer.
  if (progress_.state == State::finished || deadline.is_unlimited()) return;
  extras().init_deadline = make_timer(kernel(), [self = Ref<Guest>(this)] { self->kill(); });
  extras_->init_deadline->start(after(calls_host() ? begun : now(), deadline.time()));
}

void Guest::begin_upgrade(Envelope& envelope, const Program& program) {
  auto upgrade = std::make_unique<Upgrade>();
  const bool keeps_machine =
      program.module().machine() == launch_->grant.program.module().machine();
  Result<> ready = prepare_launch(kernel(), launch_->grant.spec, program)
                       .and_then([&](std::shared_ptr<const Launch> launch) {
                         upgrade->launch = std::move(launch);
                         return pin(*upgrade->launch);
                       })
                       .and_then([&](Pin taken) {
                         upgrade->pin = std::move(taken);
                         return keeps_machine
                                    ? Result<>()
                                    : make_machine(upgrade->launch->grant, upgrade->machine);
                       });
  if (!ready) {
    upgrade.reset();
    return answer(Failure(std::move(ready.error())));
  }
  const Upgrade& next = *(extras().upgrade = std::move(upgrade));
  if (!next.launch->function_of(Hook::code_change)) return commit_upgrade(heap::absent);
  auto old_hash = heap::Parcel::unchecked(Term(launch_->grant.program.hash()).word());
  callback_ = std::make_unique<Callback>(*this, Hook::code_change, *next.launch, next.pin.code(),
                                         (keeps_machine ? machine_ : next.machine).get());
  start({callback_->adopt(std::move(old_hash)), heap::retain(state_),
         callback_->adopt(std::move(envelope.message))});
}

void Guest::report_state() {
  Meter free;
  answer(catch_fault([&] {
    const std::int64_t limit =
        std::min(launch_->grant.budget.heap_words, Policy().message_words.count());
    return heap::Parcel::copy(state_, std::max(limit, message_words()), Category::output, free)
        .into_term();
  }));
}

}  // namespace hostel
