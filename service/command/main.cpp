#include <CLI/CLI.hpp>
#include <iostream>

#include "commands.hpp"
#include "hostel/service/results.hpp"

namespace hostel::command {
namespace {

using Command = Exit (*)(const Arguments&);

void describe(CLI::App& app, Arguments& arguments, Command& chosen) {
  const auto add = [&](const char* name, const char* summary, Command command) {
    return app.add_subcommand(name, summary)->callback([&chosen, command] { chosen = command; });
  };
  const auto one_file = [&](CLI::App* command, const char* name, const char* summary) {
    const auto keep = [&](const std::string& file) { arguments.files = {file}; };
    command->add_option_function<std::string>(name, keep, summary)->required();
  };
  const auto section = [&](CLI::App* command, const char* summary) {
    command->add_option("--section", arguments.section, summary)->type_name("PATH");
  };
  const auto limits = [&](CLI::App* command) {
    for (const std::string key : {"wall_ms", "max_reductions", "heap_words"}) {
      std::string flag = "--" + key;
      std::replace(flag.begin(), flag.end(), '_', '-');
      const auto keep = [&arguments, key](const std::string& value) {
        arguments.limits.emplace_back(key, value);
      };
      command->add_option_function<std::string>(flag, keep, "The limit, or `unlimited`")
          ->type_name("N");
    }
    command->add_option("--engine", arguments.engine, "By default native")
        ->check(CLI::IsMember({"native", "interpreter"}));
  };

  CLI::App* command = add("run", "Run one function and print its results", run);
  one_file(command, "FILE", "An SST program");
  // CLI11 would split a vector's argument that is in brackets, as every JSON list is.
  command->allow_extras()->footer("Each further argument is one JSON value for the function.");
  command->add_option("--entry", arguments.entry, "The function; by default the entry")
      ->type_name("NAME");
  section(command, "The section; by default the root");
  limits(command);
  command->add_flag("--trace", arguments.traces, "Show each instruction on stderr");
  command->add_flag("--json", arguments.is_json, "Print one JSON object");
  command->parse_complete_callback(
      [&arguments, command] { arguments.values = command->remaining(); });

  command = add("check", "Read and verify programs, reporting every problem", check);
  command->add_option("FILE", arguments.files, "SST programs")->required();
  section(command, "Only this section; by default all");

  command = add("fmt", "Format programs, keeping their comments", format);
  command->add_option("FILE", arguments.files, "SST programs")->required();
  CLI::Option* checks =
      command->add_flag("--check", arguments.checks, "Only name those that would change");
  command->add_flag("--write", arguments.writes, "Change them in place")->excludes(checks);
  command->add_flag("--full", arguments.is_full, "Write the full form, with its metadata");

  command = add("shell", "Talk to a supervised actor", shell);
  one_file(command, "FILE", "An SST program");
  command->add_option("--arg", arguments.argument, "The argument of init")->type_name("JSON");
  section(command, "The section; by default the root");
  limits(command);

  command = add("serve", "Start the configured supervisors and serve HTTP", serve);
  one_file(command, "CONFIG", "A TOML file");
  command->add_option("--listen", arguments.listen, "In place of the file's")
      ->type_name("HOST:PORT");
}

int main(int count, char** words) {
  CLI::App app("Runs untrusted SST programs as supervised actors.", "hostel");
  app.set_version_flag("--version", "hostel " HOSTEL_VERSION);
  app.require_subcommand(1);
  Arguments arguments;
  Command chosen = nullptr;
  describe(app, arguments, chosen);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    const bool is_json =
        std::find(words, words + count, std::string_view("--json")) != words + count;
    return static_cast<int>(
        report({errors::bad_argument, printable(error.what()) + "; see `hostel --help`"}, is_json));
  }
  const Exit status = chosen(arguments);
  if (std::cout.flush()) return static_cast<int>(status);
  std::cerr << "hostel: cannot write to stdout\n";
  return static_cast<int>(Exit::failure);
}

}  // namespace

Exit report(const Error& error, bool is_json) {
  if (is_json) {
    std::cout << service::error_to_json(error) << '\n';
  } else {
    std::cerr << error << '\n';
  }
  return error.category == Category::api ? Exit::misuse : Exit::failure;
}

}  // namespace hostel::command

int main(int count, char** words) {
  try {
    return hostel::command::main(count, words);
  } catch (const std::exception& exception) {
    std::cerr << "hostel: " << exception.what() << '\n';
    return static_cast<int>(hostel::command::Exit::failure);
  }
}
