#pragma once

#include <memory>
#include <vector>

#include "hostel/codepool/pin.hpp"
#include "hostel/codepool/program.hpp"
#include "hostel/codepool/spec.hpp"
#include "hostel/core/value.hpp"

namespace spdlog {
class logger;
}

namespace hostel {

class Slots;

struct PoolOptions {
  std::size_t slots = 1'024;
  std::size_t max_bytes = std::size_t{512} << 20;  ///< Of all the code in them together.
  Engine engine = Engine::native;

  /// Fails with `api/bad_spec`, as every load into such a pool does.
  Result<> check() const;
};

struct PoolStats {
  struct Slot {
    std::size_t index;
    std::string program;
    std::string hash;
    Engine engine;
    std::size_t bytes;
    std::int64_t pins;  ///< Actors and runs.
  };

  PoolOptions options;
  std::vector<Slot> used;  ///< By ascending index.
  std::size_t bytes = 0;
  std::int64_t compiles = 0;
  std::int64_t evictions = 0;
};

/// Components that a host lends to a run, and reads afterwards. Nothing else may use them
/// meanwhile.
class LentMachine {
 public:
  LentMachine() = default;
  template <Composite Root>
  LentMachine(Root& root) : type_(&typeid(Root)), state_(std::make_shared<StateOf<Root>>(root)) {}

  const std::type_info* type() const { return type_; }
  MachineState* state() const { return state_.get(); }

 private:
  const std::type_info* type_ = nullptr;
  std::shared_ptr<MachineState> state_;
};

struct RunOptions {
  LentMachine machine;  ///< By default the run has fresh components of its own.
  Tracer tracer;        ///< Sees each instruction. The run then has code of its own, in no slot.
};

struct RunResult {
  std::vector<Value> results;
  std::vector<std::string> printed;  ///< Its stdout: a chunk for each `print`.
  std::int64_t reductions = 0;
  std::chrono::microseconds wall{};
};

/// Executable code in a fixed number of slots, the scopes that pin it, and one-shot runs. It has no
/// threads. A handle: copies are the same pool, and any thread may use one.
class CodePool {
 public:
  /// Without a logger it logs to stderr, and without a clock it uses the real one.
  explicit CodePool(const PoolOptions& options = {}, std::shared_ptr<spdlog::logger> logger = {},
                    std::shared_ptr<const Clock> clock = {});

  /// Compiles ahead of time, and returns the slot. It pins nothing. Racing loads compile once, and
  /// block nothing else. Fails with `code_pool/no_free_slot`.
  Result<std::size_t> load(const Program& program) const;
  /// Frees the program's slot, now or when its last pin goes. The program can be loaded again.
  void release(const Program& program) const;
  PoolStats stats() const;

  /// Runs one function on this thread, waiting out any parked instruction. An empty name means the
  /// program's entry. Arguments are converted to the parameters' types.
  Result<RunResult> run(const Spec& spec, const Program& program, std::string_view function = {},
                        const std::vector<Value>& arguments = {},
                        const RunOptions& options = {}) const;

  /// The scope of that name, which is made with default options if there is none.
  Scope scope(const std::string& name) const;
  /// The same, setting its options. Bad options change nothing, and give a scope that every use
  /// refuses with `api/bad_spec`.
  Scope scope(const std::string& name, const ScopeOptions& options) const;
  /// No scope if there is none of that name.
  Scope find_scope(std::string_view name) const;
  std::vector<Scope> scopes() const;
  std::size_t scope_count() const;

  // For the runtime.

  /// Loads and pins in one step, charged to `scope` if there is one. `before_compile` is called on
  /// a miss.
  Result<Pin> pin(const Program& program, const Scope& scope,
                  const std::function<void()>& before_compile = {}) const;
  /// Refuses the scope's later starts and runs, and frees its name.
  void close(const Scope& scope) const;
  std::uint64_t id() const;
  const PoolOptions& options() const;
  const Scope& default_scope() const;
  spdlog::logger& logger() const;
  const Clock& clock() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace hostel
