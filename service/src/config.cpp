#include "hostel/service/config.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <cmath>
#include <filesystem>
#include <set>

#include "fields.hpp"
#include "hostel/core/fault.hpp"

namespace hostel::service {
namespace {

// Stops at the first problem, by raising it.
class ConfigReader {
 public:
  ConfigReader(std::string path, Machine machine) : path_(std::move(path)) {
    config_.machine = machine;
  }

  Config read_text(std::string_view text) {
    toml::table root;
    try {
      root = toml::parse(text);
    } catch (const toml::parse_error& error) {
      refuse(error.source(), printable(error.description()));
    }
    // Names are declared before the supervisors that use them are read.
    for (const auto& [key, node] : root) read_top(key, node);
    if (const toml::node* supervisors = root.get("supervisors")) read_supervisors(*supervisors);
    return std::move(config_);
  }

 private:
  [[noreturn]] void refuse(const toml::source_region& where, std::string_view problem) const {
    raise_fault(errors::bad_spec, fmt::format("{}:{}:{}: {}", printable(path_), where.begin.line,
                                              where.begin.column, problem));
  }

  template <class T>
  T must(const toml::source_region& where, Result<T> result) const {
    if (!result && !result.error().diagnostics.empty()) throw Fault{std::move(result.error())};
    if (!result) refuse(where, result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
  }

  const toml::table& table_of(std::string_view key, const toml::node& node) const {
    if (!node.is_table()) refuse(node.source(), bad_value(key, "a table").value().message);
    return *node.as_table();
  }

  // toml++ limits the nesting of what it parses.
  Term term_of(const toml::node& node) const {
    std::vector<Term> items;
    std::vector<Term::Entry> entries;
    switch (node.type()) {
      case toml::node_type::string: return node.as_string()->get();
      case toml::node_type::integer: return node.as_integer()->get();
      case toml::node_type::boolean: return node.as_boolean()->get();
      case toml::node_type::array:
        for (const toml::node& item : *node.as_array()) items.push_back(term_of(item));
        return Term::list_of(items);
      case toml::node_type::table:
        for (const auto& [key, value] : *node.as_table())
          entries.emplace_back(key.str(), term_of(value));
        return Term::map_of(std::move(entries));
      default: break;
    }
    const double number = node.value_or(std::nan(""));
    if (!std::isfinite(number))
      refuse(node.source(), "a date, a time, inf or nan is no term; write it as a string");
    return number;
  }

  template <class Target>
  void set_keys(Target& target, const toml::table& table, std::string_view except = {}) const {
    for (const auto& [key, node] : table) {
      if (except.empty() || key.str() != except)
        must(key.source(), target.set(key.str(), term_of(node)));
    }
  }

  void read_top(const toml::key& key, const toml::node& node) {
    if (key == "listen") {
      config_.listen = must(key.source(), Address::parse(node.value_or(std::string_view())));
    } else if (key == "workers") {
      config_.runtime.workers = count_of(key, node);
    } else if (key == "pool") {
      for (const auto& [name, value] : table_of(key, node)) read_pool(name, value);
    } else if (key == "limits") {
      for (const auto& [name, value] : table_of(key, node)) read_limit(name, value);
    } else if (key == "scopes") {
      for (const auto& [name, value] : table_of(key, node)) {
        set_keys(config_.scopes[name_of(name)], table_of(name, value));
      }
    } else if (key == "programs") {
      for (const auto& [name, value] : table_of(key, node)) read_program(name, value);
    } else if (key != "supervisors") {
      must<void>(
          key.source(),
          unknown_key(key, "listen, workers, pool, limits, scopes, programs and supervisors"));
    }
  }

  std::string name_of(const toml::key& key) const {
    must(key.source(), check_name("name", key));
    return std::string(key.str());
  }

  std::int64_t count_of(const toml::key& key, const toml::node& node) const {
    std::int64_t count = 0;
    must(key.source(), read(count, key, term_of(node)));
    return count;
  }

  void read_pool(const toml::key& key, const toml::node& node) {
    PoolOptions& pool = config_.runtime.pool;
    if (key == "engine")
      return must(key.source(), read(pool.engine, key, term_of(node), {"native", "interpreter"}));
    if (key != "slots" && key != "max_bytes")
      must<void>(key.source(), unknown_key(key, "slots, max_bytes and engine"));
    (key == "slots" ? pool.slots : pool.max_bytes) = count_of(key, node);
    must(key.source(), pool.check());
  }

  void read_limit(const toml::key& key, const toml::node& node) {
    ServerLimits& limits = config_.limits;
    const std::map<std::string_view, std::int64_t*> known{{"connections", &limits.connections},
                                                          {"idle_ms", &limits.idle_ms},
                                                          {"programs", &limits.programs},
                                                          {"program_bytes", &limits.program_bytes},
                                                          {"runs", &limits.runs},
                                                          {"run_bytes", &limits.run_bytes},
                                                          {"scopes", &limits.scopes}};
    if (!known.contains(key)) {
      must<void>(
          key.source(),
          unknown_key(key,
                      "connections, idle_ms, programs, program_bytes, runs, run_bytes and scopes"));
    }
    *known.at(key) = count_of(key, node);
  }

  void read_program(const toml::key& name, const toml::node& node) {
    ProgramOptions options{.machine = config_.machine};
    std::string file = node.value_or(std::string());
    if (const toml::table* table = node.as_table()) {
      for (const auto& [key, value] : *table) {
        if (key == "window") {
          options.window = count_of(key, value);
        } else if (key == "file" || key == "section") {
          if (!value.is_string()) must<void>(key.source(), bad_value(key, "a string"));
          (key == "file" ? file : options.section) = value.value_or(std::string());
        } else {
          must<void>(key.source(), unknown_key(key, "file, section and window"));
        }
      }
    }
    if (file.empty())
      must<void>(name.source(), bad_value(name, "a file's path, or {file, section, window}"));
    const std::string path = std::filesystem::path(path_).parent_path() / file;
    const std::string source = must(name.source(), read_source_file(path));
    // Problems are shown under the file's path; from then on it goes by its name.
    options.name = name_of(name);
    Result<Program> program = Program::from_text(source, options);
    for (std::size_t i = 0; !program && i < program.error().diagnostics.size(); ++i) {
      program.error().diagnostics[i].file = path;
    }
    config_.programs.emplace(options.name, must(name.source(), std::move(program)));
  }

  void read_supervisors(const toml::node& node) {
    const toml::table& all = table_of("supervisors", node);
    for (const auto& [name, value] : all) config_.supervisors[name_of(name)];
    for (const auto& [name, value] : all) {
      const toml::table& table = table_of(name, value);
      SupervisorConfig& supervisor = config_.supervisors[name_of(name)];
      set_keys(supervisor, table, "children");
      const toml::node* children = table.get("children");
      if (children == nullptr) continue;
      if (!children->is_array()) must<void>(children->source(), bad_value("children", "a list"));
      std::set<std::string> ids;
      for (const toml::node& each : *children->as_array()) {
        const ChildConfig& child =
            supervisor.children.emplace_back(read_child(table_of("children", each), name));
        if (!ids.insert(child.options.id).second)
          refuse(each.source(), "two children have this `id`");
      }
    }
  }

  ChildConfig read_child(const toml::table& table, std::string_view parent) {
    ChildConfig child;
    set_keys(child, table, "policy");
    if (const toml::node* policy = table.get("policy"))
      set_keys(child.policy, table_of("policy", *policy));
    const auto expect = [&](bool holds, std::string_view problem) {
      if (!holds) refuse(table.source(), problem);
    };
    expect(table.contains("id"), "a child needs an `id`");
    expect(child.program.empty() != child.supervisor.empty(),
           "a child has either a `program` or a `supervisor`");
    const std::string& scope = child.policy.scope;
    if (child.supervisor.empty()) {
      expect(config_.programs.contains(child.program),
             fmt::format("[programs] has no `{}`", child.program));
      expect(scope.empty() || scope == "default" || config_.scopes.contains(scope),
             fmt::format("there is no [scopes.{}]", scope));
      return child;
    }
    expect(!table.contains("arg") && !table.contains("policy"),
           "a supervisor has no `arg` or `policy`");
    expect(config_.supervisors.contains(child.supervisor),
           fmt::format("there is no [supervisors.{}]", child.supervisor));
    expect(parents_.emplace(child.supervisor, parent).second,
           "that supervisor is already another's child");
    for (auto above = parents_.find(child.supervisor); above != parents_.end();
         above = parents_.find(above->second)) {
      expect(above->second != child.supervisor, "a supervisor cannot be inside itself");
    }
    return child;
  }

  std::string path_;
  Config config_;
  std::map<std::string, std::string> parents_;
};

}  // namespace

Result<Config> Config::read(const std::string& path, Machine machine) {
  return read_source_file(path).and_then([&](const std::string& text) -> Result<Config> {
    if (text.size() > sst::max_source_bytes)
      return failure(errors::bad_spec, "a configuration may have at most 16 MiB");
    if (text.substr(0, 4).find('\0') != std::string::npos) {
      return failure(
          errors::bad_spec,
          fmt::format("{}:1:1: this is UTF-16 or is not text; save it as UTF-8", printable(path)));
    }
    return catch_fault([&] { return ConfigReader(path, machine).read_text(text); });
  });
}

}  // namespace hostel::service
