#include "guest/returns.hpp"

#include <fmt/core.h>

namespace hostel {
namespace {

using heap::short_string;
using Form = Return::Form;

// Every form is short enough to be one node.
std::span<const Word> items_of(Word word) {
  if (!heap::is_node_of(word, Kind::list) || heap::node_of(word).level > 0) return {};
  return heap::node_of(word).terms();
}

// `rest` is a state, and perhaps an action.
bool read_state(std::span<const Word> rest, Return& found) {
  if (rest.empty() || rest.size() > 2) return false;
  found.state = rest[0];
  if (rest.size() == 1) return true;
  if (heap::kind_of(rest[1]) == Kind::integer) {
    found.idle_timeout = from_milliseconds(heap::int_of(rest[1]));
    return found.idle_timeout >= Duration();
  }
  const std::span<const Word> action = items_of(rest[1]);
  if (action.size() != 2 || heap::kind_of(action[0]) != Kind::string) return false;
  found.continuation = action[1];
  return heap::bytes_of(action[0]) == "continue";
}

bool read_form(Hook hook, Word value, Return& found) {
  if (hook == Hook::init && value == short_string("ignore")) {
    found.form = Form::ignore;
    return true;
  }
  const std::span<const Word> items = items_of(value);
  if (items.size() < 2) return false;
  const bool is_handler = hook != Hook::init && hook != Hook::code_change;
  switch (items[0]) {
    case short_string("reply"):
      found.reply = items[1];
      return hook == Hook::handle_call && read_state(items.subspan(2), found);
    case short_string("noreply"): return is_handler && read_state(items.subspan(1), found);
    case short_string("ok"):
      return (hook == Hook::init || (hook == Hook::code_change && items.size() == 2)) &&
             read_state(items.subspan(1), found);
    case short_string("error"):
      found = {.form = Form::refuse, .reason = items[1]};
      return hook == Hook::code_change && items.size() == 2;
    case short_string("stop"):
      found = {.form = Form::stop, .reason = items[1]};
      if (!is_handler) return hook == Hook::init && items.size() == 2;
      found.state = items.back();
      if (items.size() == 4) found.reply = items[2];
      return items.size() == 3 || (items.size() == 4 && hook == Hook::handle_call);
    default: return false;
  }
}

std::string_view forms_of(Hook hook) {
  switch (hook) {
    case Hook::init: return "[ok, state], [ok, state, action], ignore or [stop, reason]";
    case Hook::code_change: return "[ok, state] or [error, reason]";
    case Hook::handle_call:
      return "[reply, value, state] or [noreply, state], each perhaps with an action; or "
             "[stop, reason, value, state] or [stop, reason, state]";
    default: return "[noreply, state], [noreply, state, action] or [stop, reason, state]";
  }
}

}  // namespace

Return read_return(Hook hook, Word value) {
  Return found;
  if (!read_form(hook, value, found)) {
    raise_fault(errors::bad_return,
                fmt::format("@{} must return {}", name_of(hook), forms_of(hook)));
  }
  return found;
}

}  // namespace hostel
