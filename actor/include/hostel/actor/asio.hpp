#pragma once

// The `async_` members of `Actor` and `Runtime`, for any Asio completion token.

#include <boost/asio/associated_cancellation_slot.hpp>
#include <boost/asio/associated_executor.hpp>
#include <boost/asio/async_result.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>

#include <mutex>
#include <optional>

#include "hostel/actor/runtime.hpp"

namespace hostel {
namespace detail {

template <class Handler, class Finish>
class AsioPending final : public Pending {
 public:
  AsioPending(Handler&& handler, Finish&& finish)
      : waiting_(std::make_shared<Waiting>(std::move(handler), std::move(finish))) {}

 private:
  struct Waiting {
    Waiting(Handler&& given, Finish&& convert)
        : handler(std::move(given)),
          work(boost::asio::get_associated_executor(*handler)),
          finish(std::move(convert)) {}

    // Emptied on the executor. Moving a handler may copy it, and a worker may be the last here.
    std::optional<Handler> handler;
    boost::asio::executor_work_guard<boost::asio::associated_executor_t<Handler>> work;
    Finish finish;
    Result<Term> result;
    // Held across `post`, which still touches the context after it has queued the handler. The
    // handler waits for it, so a host may destroy the context once the handler has run.
    std::mutex posting;
  };

  // Always posted, so that a host's handler never runs on a worker or inside the call that began
  // it. Nothing of the executor stays behind: an expired call may lie in a mailbox for long.
  void complete(Result<Term>&& result) noexcept override {
    const std::shared_ptr<Waiting> waiting = std::move(waiting_);
    waiting->result = std::move(result);
    insist([&] {
      const std::lock_guard posting(waiting->posting);
      boost::asio::post(waiting->work.get_executor(), [waiting] {
        std::unique_lock(waiting->posting).unlock();
        const auto work = std::move(waiting->work);
        Handler handler = std::move(*waiting->handler);
        waiting->handler.reset();
        boost::asio::get_associated_cancellation_slot(handler).clear();
        std::move(handler)(waiting->finish(std::move(waiting->result)));
      });
    });
  }

  std::shared_ptr<Waiting> waiting_;
};

}  // namespace detail

/// The Asio form of `wait_for`: `begin(Ref<Pending>)` starts the operation, and the handler gets
/// `finish(Result<Term>&&)`.
template <class Token, class Begin, class Finish>
auto async_wait_for(Token&& token, Begin begin, Finish finish) {
  using Outcome = std::invoke_result_t<Finish, Result<Term>&&>;
  const auto initiate = [](auto handler, const Begin& start, Finish convert) {
    auto slot = boost::asio::get_associated_cancellation_slot(handler);
    Ref<Pending> pending = make_ref<detail::AsioPending<decltype(handler), Finish>>(
        std::move(handler), std::move(convert));
    if (slot.is_connected()) {
      slot.assign([pending](boost::asio::cancellation_type type) {
        // The guest may have seen the request, so there is no promise of "no side effects".
        using enum boost::asio::cancellation_type;
        if ((type & (terminal | partial)) == none) return;
        Ref<Pending>(pending)->finish(failure(errors::cancelled, "the operation was cancelled"));
      });
    }
    if (auto begun = catch_fault([&] { start(pending); }); !begun)
      pending->finish(Failure(std::move(begun.error())));
  };
  std::decay_t<Token> own(std::forward<Token>(token));  // Asio's binders do not work when const.
  return boost::asio::async_initiate<std::decay_t<Token>, void(Outcome)>(
      initiate, own, std::move(begin), std::move(finish));
}

inline Result<Term> as_term(Result<Term>&& result) { return std::move(result); }

template <class Token>
auto Actor::async_call(Term request, TimeLimit timeout, Token&& token) const {
  auto begin = std::bind_front(&Actor::begin_call, *this, std::move(request), timeout);
  return async_wait_for(std::forward<Token>(token), std::move(begin), &as_term);
}

template <class Token>
auto Actor::async_call(Term request, Token&& token) const {
  return async_call(std::move(request), default_timeout, std::forward<Token>(token));
}

template <class Token>
auto Actor::async_stop(Term reason, TimeLimit deadline, Token&& token) const {
  auto begin = std::bind_front(&Actor::begin_stop, *this, std::move(reason), deadline);
  return async_wait_for(std::forward<Token>(token), std::move(begin), &without_value);
}

template <class Token>
auto Actor::async_stop(Token&& token) const {
  return async_stop("normal", default_timeout, std::forward<Token>(token));
}

template <class Token>
auto Actor::async_wait(Token&& token) const {
  auto begin = std::bind_front(&Actor::begin_wait, *this, unlimited);
  return async_wait_for(std::forward<Token>(token), std::move(begin), &as_term);
}

template <class Token>
auto Actor::async_upgrade(Program program, Term extra, Token&& token) const {
  auto begin = std::bind_front(&Actor::begin_upgrade, *this, std::move(program), std::move(extra),
                               default_timeout);
  return async_wait_for(std::forward<Token>(token), std::move(begin), &without_value);
}

template <class Token>
auto Actor::async_state(Token&& token) const {
  auto begin = std::bind_front(&Actor::begin_state, *this, default_timeout);
  return async_wait_for(std::forward<Token>(token), std::move(begin), &as_term);
}

template <class Token>
auto Runtime::async_start(Spec spec, Program program, Term argument, StartOptions options,
                          Token&& token) const {
  auto begin = [=, kernel = kernel_](const Ref<Pending>& pending) {
    begin_start(*kernel, spec, program, argument, options, pending);
  };
  return async_wait_for(std::forward<Token>(token), std::move(begin), &as_actor);
}

template <class Token>
auto Runtime::async_call_or_start(std::string name, Spec spec, Program program, Term argument,
                                  Term request, TimeLimit timeout, Token&& token) const {
  auto begin = [=, kernel = kernel_](const Ref<Pending>& pending) {
    begin_call_or_start(*kernel, name, spec, program, argument, request, timeout, pending);
  };
  return async_wait_for(std::forward<Token>(token), std::move(begin), &as_term);
}

template <class Token>
auto Runtime::async_run(Spec spec, Program program, std::string function,
                        std::vector<Value> arguments, Token&& token) const {
  const auto result = std::make_shared<RunResult>();
  auto begin = [=, kernel = kernel_](const Ref<Pending>& pending) {
    begin_run(*kernel, spec, program, function, arguments, result, pending);
  };
  return async_wait_for(
      std::forward<Token>(token), std::move(begin), [result](Result<Term>&& done) {
        return std::move(done).map([&](const Term&) { return std::move(*result); });
      });
}

template <class Token>
auto Runtime::async_close(Scope scope, Token&& token) const {
  auto begin = [=, kernel = kernel_](const Ref<Pending>& pending) {
    begin_close(*kernel, scope, default_timeout, pending);
  };
  return async_wait_for(std::forward<Token>(token), std::move(begin), &without_value);
}

}  // namespace hostel
