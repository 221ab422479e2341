#include "support/support.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace hostel::test {

std::string shared_folder() {
  const char* given = std::getenv("HOSTEL_SHARED_DIR");
  const std::string folder = given != nullptr ? given : "../shared";
  return std::filesystem::is_directory(folder + "/sst-corpus") ? folder : "";
}

std::string read_file(const std::string& path) { return must(read_source_file(path)); }

Program program_of(std::string_view functions, ProgramOptions options) {
  return must(Program::from_text("sst v1 " + std::string(functions), std::move(options)));
}

Program guest(const std::string& name) {
  return must(Program::from_file("tests/guests/" + name + ".sst", {.name = name + ".sst"}));
}

Term nested(int depth) {
  Term term;
  while (depth-- > 0) term = list(term);
  return term;
}

std::string repeat(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::int64_t resident_bytes() {
  std::int64_t total = 0;
  std::int64_t resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

class Log::Sink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  std::string text() {
    const std::lock_guard lock(mutex_);
    return text_;
  }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    text_.append(message.payload.begin(), message.payload.end()) += '\n';
  }
  void flush_() override {}

  std::string text_;
};

Log::Log()
    : sink_(std::make_shared<Sink>()), logger_(std::make_shared<spdlog::logger>("test", sink_)) {}

std::string Log::text() const { return sink_->text(); }

void wait_until(const std::function<bool()>& condition) {
  const TimePoint deadline = real_clock().now() + 60s;
  while (!condition()) {
    if (real_clock().now() > deadline) throw std::runtime_error("the condition never held");
    std::this_thread::sleep_for(200us);
  }
}

std::string engine_name(const ::testing::TestParamInfo<Engine>& info) {
  return info.param == Engine::native ? "native" : "interpreter";
}

}  // namespace hostel::test
