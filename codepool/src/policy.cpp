#include "hostel/codepool/policy.hpp"

#include "keys.hpp"

namespace hostel {

Result<> Policy::set(std::string_view key, const Term& value) {
  if (key == "wall_ms") return keys::set(wall, key, value);
  if (key == "max_reductions" || key == "budget") return keys::set(max_reductions, key, value);
  if (key == "heap_words") return keys::set(heap_words, key, value);
  if (key == "rate") return keys::set(rate, value);
  if (key == "ceiling") return keys::set(ceiling, key, value);
  if (key == "mailbox_messages") return keys::set(mailbox_messages, key, value);
  if (key == "mailbox_words") return keys::set(mailbox_words, key, value);
  if (key == "message_words") return keys::set(message_words, key, value);
  if (key != "stdout") {
    return keys::unknown(key,
                         "wall_ms, max_reductions, budget, heap_words, rate, ceiling, "
                         "mailbox_messages, mailbox_words, message_words, stdout and scope");
  }
  if (value != "log" && value != "drop") return keys::bad_value(key, R"("log" or "drop")");
  printed = value == "log" ? Stdout::log : Stdout::drop;
  return {};
}

Result<> Policy::check() const {
  return keys::check({{"wall_ms", wall.time().count()},
                      {"max_reductions", max_reductions.count()},
                      {"heap_words", heap_words.count()},
                      {"ceiling", ceiling.count()},
                      {"mailbox_messages", mailbox_messages.count()},
                      {"mailbox_words", mailbox_words.count()},
                      {"message_words", message_words.count()}},
                     rate);
}

}  // namespace hostel
