#pragma once

// What the rest of this folder knows of CAF, which is all behind these two, in caf/.

#include <memory>

#include "hostel/actor/process/process.hpp"

namespace hostel {

struct RuntimeOptions;

/// The CAF actor of one process, which it keeps alive until it is closed.
class Shell {
 public:
  /// Tells CAF's monitors and links, and gives up the process's hold on the shell.
  virtual void close(const Exit& exit) noexcept = 0;

 protected:
  ~Shell() = default;
};

/// The actor system, and the threads that run the scheduler's jobs. Destroying it joins them.
class Backend {
 public:
  /// Throws `std::system_error` if there can be no threads.
  static Result<std::unique_ptr<Backend>> start(Kernel& kernel, const RuntimeOptions& options);
  virtual ~Backend() = default;

  virtual Shell& make_shell(Process& process) = 0;
};

}  // namespace hostel
