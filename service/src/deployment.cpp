#include "deployment.hpp"

#include <fmt/core.h>

#include <set>

namespace hostel::service {

// Two counts that stand alone. A run may end after its server has gone.
struct Deployment::RunLoad {
  std::atomic<std::int64_t> runs{0};
  std::atomic<std::int64_t> bytes{0};
};

class Deployment::RunPermit {
 public:
  RunPermit(std::shared_ptr<RunLoad> load, std::int64_t bytes)
      : runs_with_this(++load->runs),
        bytes_with_this(load->bytes += bytes),
        load_(std::move(load)),
        bytes_(bytes) {}
  RunPermit(const RunPermit&) = delete;
  RunPermit& operator=(const RunPermit&) = delete;
  ~RunPermit() {
    --load_->runs;
    load_->bytes -= bytes_;
  }

  const std::int64_t runs_with_this;
  const std::int64_t bytes_with_this;

 private:
  std::shared_ptr<RunLoad> load_;
  std::int64_t bytes_;
};

Failure not_found(std::string_view what, std::string_view name) {
  return failure(errors::not_found, fmt::format("there is no {} `{}`", what, printable(name)));
}

Deployment::Deployment(const Runtime& owner, const Config& config, Bindings bindings)
    : runtime(owner),
      limits(config.limits),
      machine(config.machine),
      bindings_(std::move(bindings)),
      runs_(std::make_shared<RunLoad>()) {}

Deployment::~Deployment() { std::ignore = top_.stop(); }

Result<> Deployment::start(const Config& config) {
  for (const auto& [name, options] : config.scopes) {
    if (auto sound = options.check(); !sound) return sound;
    runtime.scope(name, options);
  }
  for (const auto& [name, program] : config.programs) {
    if (auto loaded = runtime.load(program); !loaded) return Failure(std::move(loaded.error()));
    programs_.emplace(name, Stored{program, 0});
    ++names_by_hash_[program.hash()];
  }
  std::set<std::string> inner;
  for (const auto& [name, supervisor] : config.supervisors) {
    for (const ChildConfig& child : supervisor.children) inner.insert(child.supervisor);
  }
  std::vector<ChildSpec> roots;
  for (const auto& [name, supervisor] : config.supervisors) {
    if (inner.contains(name)) continue;
    const Backoff backoff{std::chrono::seconds(1), std::chrono::seconds(30)};
    auto root = tree_of(config, name, {.id = name, .backoff = backoff}, 0);
    if (!root) return Failure(std::move(root.error()));
    roots.push_back(std::move(*root));
  }
  return Supervisor::start(runtime, {}, roots).map([&](Supervisor started) {
    top_ = std::move(started);
    for (const ChildSpec& root : roots)
      index(config, root.options.id, top_.supervisor(root.options.id));
  });
}

Result<ChildSpec> Deployment::tree_of(const Config& config, const std::string& name,
                                      ChildOptions options, int depth) const {
  const auto found = config.supervisors.find(name);
  if (found == config.supervisors.end()) return not_found("supervisor", name);
  if (depth >= max_depth) return failure(errors::bad_spec, "supervisors nest at most 128 deep");
  std::vector<ChildSpec> children;
  for (const ChildConfig& child : found->second.children) {
    auto spec = child.program.empty() ? tree_of(config, child.supervisor, child.options, depth + 1)
                                      : spec_of(child);
    if (!spec) return spec;
    children.push_back(std::move(*spec));
  }
  return supervisor_spec(found->second.options, std::move(children), std::move(options));
}

void Deployment::index(const Config& config, const std::string& name,
                       const Supervisor& supervisor) {
  supervisors_[name] = supervisor;
  for (const ChildConfig& child : config.supervisors.at(name).children) {
    if (child.program.empty())
      index(config, child.supervisor, supervisor.supervisor(child.options.id));
  }
}

Result<Program> Deployment::program(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  const auto found = programs_.find(name);
  return found == programs_.end() ? not_found("program", name)
                                  : Result<Program>(found->second.program);
}

Result<Scope> Deployment::scope(std::string_view name) const {
  const Scope found = runtime.pool().find_scope(name);
  return found ? Result<Scope>(found) : not_found("scope", name);
}

Result<Supervisor> Deployment::supervisor(std::string_view name) const {
  const auto found = supervisors_.find(name);
  return found == supervisors_.end() ? not_found("supervisor", name)
                                     : Result<Supervisor>(found->second);
}

Result<> Deployment::store_program(const Program& program, std::size_t bytes) {
  if (auto loaded = runtime.load(program); !loaded) return Failure(std::move(loaded.error()));
  const std::lock_guard lock(mutex_);
  ++names_by_hash_[program.hash()];
  const auto old = programs_.find(program.name());
  const bool is_new = old == programs_.end();
  const std::size_t total = program_bytes_ + bytes - (is_new ? 0 : old->second.bytes);
  if (std::cmp_greater(programs_.size() + (is_new ? 1 : 0), limits.programs) ||
      std::cmp_greater(total, limits.program_bytes)) {
    drop_name_of(program);
    return failure(too_many,
                   "the server stores as many programs as it may; delete some, or raise [limits]");
  }
  program_bytes_ = total;
  if (is_new) {
    programs_.emplace(program.name(), Stored{program, bytes});
  } else {
    drop_name_of(std::exchange(old->second, {program, bytes}).program);
  }
  return {};
}

Result<> Deployment::remove_program(std::string_view name) {
  const std::lock_guard lock(mutex_);
  const auto found = programs_.find(name);
  if (found == programs_.end()) return not_found("program", name);
  const auto removed = programs_.extract(found);
  program_bytes_ -= removed.mapped().bytes;
  drop_name_of(removed.mapped().program);
  return {};
}

// Two names may have the same text, and so one slot.
void Deployment::drop_name_of(const Program& program) {
  if (--names_by_hash_[program.hash()] > 0) return;
  names_by_hash_.erase(program.hash());
  runtime.release(program);
}

Result<Spec> Deployment::spec_of(const PolicyConfig& config) const {
  Spec spec{config.policy, bindings_};
  if (config.scope.empty()) return spec;
  return scope(config.scope).map([&](const Scope& found) {
    spec.policy.scope = found;
    return spec;
  });
}

Result<ChildSpec> Deployment::spec_of(const ChildConfig& child) const {
  ChildOptions options = child.options;
  options.name = options.id;
  return program(child.program).and_then([&](const Program& found) {
    return spec_of(child.policy).map([&](const Spec& spec) {
      return child_spec(spec, found, child.argument, options);
    });
  });
}

Result<std::shared_ptr<Deployment::RunPermit>> Deployment::admit_run(std::size_t bytes) {
  auto permit = std::make_shared<RunPermit>(runs_, static_cast<std::int64_t>(bytes));
  if (permit->runs_with_this <= limits.runs && permit->bytes_with_this <= limits.run_bytes)
    return permit;
  return failure(too_many, "too many runs are under way; try again later");
}

}  // namespace hostel::service
