#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <condition_variable>
#include <deque>
#include <mutex>

#include "hostel/actor/runtime.hpp"
#include "hostel/core/json.hpp"

/// Skips a test that needs the folder of public test files, unless this is CI, where it fails.
#define REQUIRE_SHARED_FILES()                                        \
  if (::hostel::test::shared_folder().empty()) {                      \
    ASSERT_EQ(std::getenv("CI"), nullptr) << "set HOSTEL_SHARED_DIR"; \
    GTEST_SKIP() << "the folder of public test files is absent";      \
  }

namespace tl {
template <class T>
void PrintTo(const expected<T, hostel::Error>& result, std::ostream* out) {
  if (!result) {
    *out << result.error();
  } else if constexpr (requires { *out << *result; }) {
    *out << *result;
  } else {
    *out << "success";
  }
}
}  // namespace tl

namespace hostel::test {

using namespace std::chrono_literals;

/// `HOSTEL_SHARED_DIR`, by default `../shared`; or empty if that is absent.
std::string shared_folder();
std::string read_file(const std::string& path);

/// The value, or else the test ends with the error.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// `category/reason`, or "ok".
template <class T>
std::string code(const Result<T>& result) {
  return result ? "ok" : code_of(result.error());
}

inline Term json(std::string_view text) { return must(from_json(text)); }
/// Functions in the short form, without the version line.
Program program_of(std::string_view functions, ProgramOptions options = {});
/// A program from tests/guests.
Program guest(const std::string& name);
/// `depth` lists inside each other.
Term nested(int depth);
std::string repeat(std::string_view text, std::size_t count);
std::int64_t resident_bytes();

/// A logger that keeps its lines.
class Log {
 public:
  Log();
  const std::shared_ptr<spdlog::logger>& logger() const { return logger_; }
  std::string text() const;

 private:
  class Sink;
  std::shared_ptr<Sink> sink_;
  std::shared_ptr<spdlog::logger> logger_;
};

/// Passes values from other threads to a test.
template <class T>
class Channel {
 public:
  void push(T value) {
    const std::lock_guard lock(mutex_);
    values_.push_back(std::move(value));
    has_value_.notify_all();
  }
  /// Ends the test if nothing comes.
  T pop() {
    std::unique_lock lock(mutex_);
    if (!has_value_.wait_for(lock, 60s, [&] { return !values_.empty(); }))
      throw std::runtime_error("nothing came");
    T value = std::move(values_.front());
    values_.pop_front();
    return value;
  }
  std::size_t size() {
    const std::lock_guard lock(mutex_);
    return values_.size();
  }

 private:
  std::mutex mutex_;
  std::condition_variable has_value_;
  std::deque<T> values_;
};

/// For what has no event to wait on. Ends the test if it never holds.
void wait_until(const std::function<bool()>& condition);

std::string engine_name(const ::testing::TestParamInfo<Engine>& info);
inline auto both_engines() { return ::testing::Values(Engine::native, Engine::interpreter); }

}  // namespace hostel::test
