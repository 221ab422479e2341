#include "hostel/codepool/run.hpp"

#include <fmt/format.h>

#include "arguments.hpp"

namespace hostel {
namespace {

using Progress = Activation::Progress;

Result<std::uint32_t> find_function(const Program& program, std::string_view name) {
  const sst::Module& module = program.module();
  if (const auto found = name.empty() ? module.entry() : module.find_function(name)) return *found;
  std::string offer = printable(fmt::to_string(fmt::join(program.exports(), ", ")));
  if (offer.empty()) offer = "none";
  if (!module.sections().empty()) {
    offer += ", and the sections " + printable(fmt::to_string(fmt::join(module.sections(), ", ")));
  }
  return failure(errors::missing_function,
                 fmt::format("{} has no function `{}`; it has {}", printable(program.name()),
                             name.empty() ? "main" : printable(name, 60), offer));
}

}  // namespace

class Run::Active final : public Activation {
 public:
  Active(Run& run, const sst::Code& code, MachineState* machine)
      : Activation(run.grant_, code, run.ledger_, machine, nullptr), run_(run) {}

 private:
  bool should_yield(TimePoint now) override {
    if (grant().account().is_closed) throw Fault{scope_closed_failure(grant().scope).value()};
    return run_.driver_.should_yield(now);
  }
  Ref<Waker> waker() override { return run_.driver_.waker(); }
  void before_host_code() override { run_.driver_.before_host_code(); }
  Term actor() override { return {}; }
  std::stop_token stop_token() override {
    if (!run_.stop_.stop_possible()) run_.stop_ = std::stop_source();
    return run_.stop_.get_token();
  }

  Run& run_;
};

Run::Run(Grant grant, std::string function, std::vector<Value> arguments, RunOptions options,
         Driver& driver)
    : grant_(std::move(grant)),
      function_(std::move(function)),
      arguments_(std::move(arguments)),
      options_(std::move(options)),
      driver_(driver) {}

Run::~Run() {
  active_.reset();
  ledger_.trim(grant_.account(), true);
  stop_.request_stop();
}

Progress Run::advance(TimePoint woken_at) {
  const NoBlocking no_blocking;
  const Result<Progress> progress = active_ ? active_->resume(woken_at) : start();
  if (!progress) {
    outcome_ = Failure(progress.error());
    return {Progress::State::faulted};
  }
  if (progress->state == Progress::State::faulted) {
    outcome_ = Failure(active_->take_error());
    if (const auto& made = active_->fiber().made)
      outcome_.error().printed = std::move(made->output);
  }
  if (progress->state == Progress::State::finished)
    outcome_ = catch_fault([&] { return collect(); });
  return *progress;
}

Result<> Run::prepare_code() {
  if (!options_.tracer) {
    return grant_.pool.pin(grant_.program, {}, [&] { driver_.before_compile(); }).map([&](Pin pin) {
      pin_ = std::move(pin);
    });
  }
  const PoolOptions& pool = grant_.pool.options();
  return sst::compile(grant_.program.module(), {pool.engine, pool.max_bytes, options_.tracer})
      .map([&](std::shared_ptr<const sst::Code> code) { traced_code_ = std::move(code); });
}

Result<Progress> Run::start() {
  if (const auto until = Activation::held_until(grant_, ledger_)) {
    return Progress{Progress::State::waiting, *until};
  }
  const sst::Module& module = grant_.program.module();
  const auto function = find_function(grant_.program, function_);
  if (!function) return Failure(function.error());
  const sst::Signature& signature = module.signature(*function);
  const auto refuse = [&](const std::string& problem) {
    return failure(errors::bad_argument,
                   fmt::format("{} for @{}{}", problem, printable(module.function_name(*function)),
                               printable(to_string(signature))));
  };
  if (arguments_.size() != signature.parameters.size()) {
    return refuse(fmt::format("{} arguments are the wrong number", arguments_.size()));
  }
  std::vector<Word> words(arguments_.size());
  std::vector<heap::Parcel> terms(arguments_.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Type type = signature.parameters[i];
    if (type == Type::term && arguments_[i].is_term()) {
      auto parcel = heap::Parcel::of(arguments_[i].term(), grant_.budget.message_words);
      if (!parcel) return Failure(std::move(parcel.error()));
      terms[i] = std::move(*parcel);
    } else if (const auto bits = to_scalar(arguments_[i], type, module);
               bits && type != Type::term) {
      words[i] = *bits;
    } else {
      return refuse(fmt::format("argument {} is not a value of type {}", i + 1, name_of(type)));
    }
  }

  const LentMachine& lent = options_.machine;
  if (lent.type() != nullptr && *lent.type() != module.machine().type()) {
    return failure(errors::bad_argument, "the program was verified against another machine");
  }
  Result<> prepared = prepare_code();
  if (prepared && lent.type() == nullptr) prepared = make_machine(grant_, machine_);
  if (!prepared) return Failure(std::move(prepared.error()));
  active_ = std::make_unique<Active>(*this, pin_ ? pin_.code() : *traced_code_,
                                     machine_ ? machine_.get() : lent.state());
  heap::Account& account = active_->fiber().account;
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] |= std::move(terms[i]).into(account.heap).take();
  account.meter.start_clock();
  return active_->start(*function, words);
}

RunResult Run::collect() {
  sst::Fiber& fiber = active_->fiber();
  Meter& meter = fiber.account.meter;
  RunResult result;
  std::int64_t room = grant_.budget.message_words;
  for (std::size_t i = 0, count = fiber.result_count(); i < count; ++i) {
    result.results.push_back(to_value(fiber.result(i), grant_.program.module(), meter, room));
  }
  if (fiber.made) result.printed = std::move(fiber.made->output);
  meter.stop_clock(active_->now());
  result.reductions = meter.reductions();
  result.wall = std::chrono::duration_cast<std::chrono::microseconds>(meter.elapsed());
  return result;
}

}  // namespace hostel
