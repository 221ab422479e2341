#pragma once

// The `async_` members of `Supervisor`.

#include "hostel/actor/asio.hpp"
#include "hostel/supervisor/supervisor.hpp"

namespace hostel {
namespace detail {

template <class Token, class Finish>
auto async_command(const Supervisor& supervisor, Supervisor::Command command, std::string id,
                   Token&& token, Finish finish) {
  return async_wait_for(std::forward<Token>(token),
                        std::bind_front(&Supervisor::begin, supervisor, command, std::move(id)),
                        std::move(finish));
}

}  // namespace detail

template <class Token>
auto Supervisor::async_start(const Runtime& runtime, SupervisorOptions options,
                             std::vector<ChildSpec> children, Token&& token) {
  auto begin = [kernel = runtime.kernel(), options, specs = std::move(children)](
                   const Ref<Pending>& pending) { begin_start(*kernel, options, specs, pending); };
  return async_wait_for(std::forward<Token>(token), std::move(begin), &as_supervisor);
}

template <class Token>
auto Supervisor::async_start_child(ChildSpec child, Token&& token) const {
  return async_wait_for(std::forward<Token>(token),
                        std::bind_front(&Supervisor::begin_start_child, *this, std::move(child)),
                        &as_actor);
}

template <class Token>
auto Supervisor::async_terminate_child(std::string id, Token&& token) const {
  return detail::async_command(*this, Command::terminate, std::move(id), std::forward<Token>(token),
                               &without_value);
}

template <class Token>
auto Supervisor::async_restart_child(std::string id, Token&& token) const {
  return detail::async_command(*this, Command::restart, std::move(id), std::forward<Token>(token),
                               &as_actor);
}

template <class Token>
auto Supervisor::async_delete_child(std::string id, Token&& token) const {
  return detail::async_command(*this, Command::forget, std::move(id), std::forward<Token>(token),
                               &without_value);
}

template <class Token>
auto Supervisor::async_remove_child(std::string id, Token&& token) const {
  return detail::async_command(*this, Command::remove, std::move(id), std::forward<Token>(token),
                               &without_value);
}

template <class Token>
auto Supervisor::async_which_children(Token&& token) const {
  return detail::async_command(
      *this, Command::settle, {}, std::forward<Token>(token),
      [self = *this](Result<Term>&& settled) {
        return std::move(settled).map([&](const Term&) { return self.peek().first; });
      });
}

template <class Token>
auto Supervisor::async_stop(Token&& token) const {
  return actor_.async_stop("shutdown", unlimited, std::forward<Token>(token));
}

}  // namespace hostel
