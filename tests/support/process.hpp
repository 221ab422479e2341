#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

namespace hostel::test {

/// A folder of its own for a test's files, removed at the end.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string path(const std::string& name = {}) const { return path_ / name; }
  /// Returns its path.
  std::string write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

/// A bash script that runs beside the test, with the built programs on its `PATH`. It is killed,
/// with all that it started, if it is still there at the end.
class Script {
 public:
  explicit Script(const std::string& text);
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script();

  /// Of its stdout, without the line's end. Empty at the end.
  std::string read_line() const;
  std::string read_all() const;
  void signal(int number) const;
  /// Its exit status, or 128 plus the signal that ended it.
  int wait();

 private:
  pid_t id_ = 0;
  int output_ = -1;
};

struct Finished {
  bool operator==(const Finished&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Finished& finished) {
    return out << "status " << finished.status << ": " << finished.output;
  }

  int status;
  std::string output;
};

Finished run_script(const std::string& text);

}  // namespace hostel::test
