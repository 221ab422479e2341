#include <editline/readline.h>
#include <fmt/core.h>
#include <unistd.h>

#include <clocale>
#include <iostream>

#include "hostel/supervisor/supervisor.hpp"
#include "settings.hpp"

namespace hostel::command {
namespace {

constexpr const char* help = R"(call JSON   ask handle_call, and show the reply
cast JSON   tell handle_cast
send JSON   tell handle_info
state       show the actor's state
stats       show its status, memory, reductions and restarts
reload      read the file again, and upgrade to it; JSON after it is code_change's extra
quit)";

std::optional<std::string> read_line() {
  std::string line;
  if (isatty(STDIN_FILENO) == 0)
    return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
  const std::unique_ptr<char, decltype(&std::free)> typed(readline("hostel> "), std::free);
  if (!typed) return std::nullopt;
  if (*typed != '\0') add_history(typed.get());
  return typed.get();
}

std::string describe(const ActorInfo& info) {
  return to_string(map({{"status", name_of(info.status)},
                        {"hash", info.hash},
                        {"mailbox", info.mailbox},
                        {"heap_words", info.heap_words},
                        {"reductions", info.reductions},
                        {"restarts", info.restarts}}));
}

Result<std::string> obey(std::string_view verb, std::string_view rest, const Actor& actor,
                         const Arguments& arguments) {
  const auto show = [](const Term& term) { return to_string(term); };
  const auto ok = [] { return std::string("ok"); };
  if (verb == "help") return help;
  if (verb == "state") return actor.state().map(show);
  if (verb == "stats") return describe(actor.info());
  if (verb != "call" && verb != "cast" && verb != "send" && verb != "reload") {
    return failure(errors::bad_argument,
                   fmt::format("unknown command `{}`; try `help`", printable(verb, 60)));
  }
  const Result<Term> term = verb == "reload" && rest.empty() ? Term() : from_json(rest);
  if (!term) return not_json(rest, term.error());
  if (verb == "call") return actor.call(*term).map(show);
  if (verb != "reload") return (verb == "cast" ? actor.cast(*term) : actor.send(*term)).map(ok);
  return read_program(arguments)
      .and_then([&](const Program& program) { return actor.upgrade(program, *term); })
      .map(ok);
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r")));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

}  // namespace

Exit shell(const Arguments& arguments) {
  std::setlocale(LC_CTYPE, "");  // So that the editor takes UTF-8.
  Result<Spec> spec = spec_of(arguments);
  if (!spec) return report(spec.error());
  spec->policy.printed = Stdout::log;
  const Result<Term> argument = from_json(arguments.argument);
  if (!argument) return report(not_json(arguments.argument, argument.error()).value());
  const Result<Runtime> runtime = Runtime::create({.pool = pool_options(arguments)});
  if (!runtime) return report(runtime.error());
  // Someone at a prompt may crash it as often as they like; a guest that crashes by itself may not.
  const SupervisorOptions patient{.max_restarts = 1'000, .period = std::chrono::seconds(1)};
  const Result<Supervisor> tree = read_program(arguments).and_then([&](const Program& program) {
    return Supervisor::start(
        *runtime, patient,
        {child_spec(*spec, program, *argument, {.id = "shell", .name = "shell"})});
  });
  if (!tree) return report(tree.error());
  const Actor actor = tree->child("shell");

  while (const std::optional<std::string> line = read_line()) {
    const std::string_view command =
        trim(std::string_view(*line).substr(line->starts_with("\xEF\xBB\xBF") ? 3 : 0));
    const std::string_view verb = command.substr(0, command.find_first_of(" \t"));
    if (verb == "quit" || verb == "exit") break;
    if (verb.empty()) continue;
    // A restart that is under way ends first.
    if (!tree->which_children())
      return report({errors::noproc, "the actor kept crashing, and its supervisor gave up"});
    const Result<std::string> answer =
        obey(verb, trim(command.substr(verb.size())), actor, arguments);
    std::cout << (answer ? *answer : "error: " + to_string(answer.error())) << '\n' << std::flush;
  }
  return Exit::success;
}

}  // namespace hostel::command
