#pragma once

#include <optional>

#include "guest/launch.hpp"

namespace hostel {

/// What a callback's return value says. Its words are borrowed from that value, and one that the
/// form lacks is `heap::absent`.
struct Return {
  enum class Form : std::uint8_t {
    proceed,  ///< `ok`, `reply` and `noreply`.
    stop,
    ignore,
    refuse,  ///< `[error, reason]` of `code_change`.
  };

  Form form = Form::proceed;
  Word state = heap::absent;
  Word reply = heap::absent;
  Word reason = heap::absent;
  Word continuation = heap::absent;
  std::optional<Duration> idle_timeout;
};

/// Raises `runtime/bad_return` unless `value` is one of the hook's forms.
Return read_return(Hook hook, Word value);

}  // namespace hostel
