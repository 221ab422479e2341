#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <utility>

namespace hostel::test {

Folder::Folder() {
  std::string name = std::filesystem::temp_directory_path() / "hostel-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a folder");
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& text) const {
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

Script::Script(const std::string& text) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::array<std::string, 3> words{"bash", "-c",
                                   "export PATH='" HOSTEL_BIN_DIR "':\"$PATH\"\n" + text};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  const int error = posix_spawnp(&id_, "bash", &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(ends[1]);
  output_ = ends[0];
  if (error != 0) throw std::runtime_error("cannot start bash");
}

Script::~Script() {
  if (id_ != 0) {
    kill(-id_, SIGKILL);
    wait();
  }
  close(output_);
}

std::string Script::read_line() const {
  std::string line;
  for (char next = 0; read(output_, &next, 1) == 1 && next != '\n';) line += next;
  return line;
}

std::string Script::read_all() const {
  std::string all;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = read(output_, piece.data(), piece.size())) > 0;)
    all.append(piece.data(), size);
  return all;
}

void Script::signal(int number) const { kill(id_, number); }

int Script::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Finished run_script(const std::string& text) {
  Script script(text);
  std::string output = script.read_all();
  return {script.wait(), std::move(output)};
}

}  // namespace hostel::test
