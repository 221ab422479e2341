// Many threads do everything at once, in rounds: on a runtime that lasts, and on a new one that is
// then destroyed under them. Every call must end, and every message must be accounted for.
// `HOSTEL_SOAK_SECONDS` makes it longer, and then memory must stay flat too.

#include <malloc.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include <random>
#include <thread>

#include "support/fixture.hpp"

namespace hostel::test {
namespace {

constexpr int users = 3;
constexpr int children = 2;

struct Books {
  std::atomic<std::int64_t> calls_begun{0};
  std::atomic<std::int64_t> calls_ended{0};
  std::atomic<std::int64_t> calls_that_ran{0};  // By what their callers were told.
  std::atomic<std::int64_t> calls_seen{0};      // By the binding.
  std::atomic<std::int64_t> casts_tried{0};
  std::atomic<std::int64_t> casts_taken{0};
  std::atomic<std::int64_t> casts_seen{0};
  std::atomic<std::int64_t> casts_dropped{0};  // By the log, which outlasts the runtime.
  std::atomic<std::int64_t> casts_out_of_turn{0};
  std::array<std::atomic<std::int64_t>, users * children> last_cast{};  // From a user to a child.
};

// Keeps nothing but the sum of the drops, since a log that grew would look like a leak.
class DropCounter final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit DropCounter(Books& books) : books_(books) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string line(message.payload.begin(), message.payload.end());
    if (line.ends_with("messages unread, which are dropped"))
      books_.casts_dropped += std::stoll(line.substr(line.rfind("with ") + 5));
  }
  void flush_() override {}

  Books& books_;
};

// A runtime with supervised children, and the books of all that is sent to it.
class Stage {
 public:
  explicit Stage(std::uint64_t seed)
      : random_(seed),
        runtime_(RuntimeOptions{.workers = 1 + seed % 3,
                                .pool = {.slots = 2},
                                .logger = std::make_shared<spdlog::logger>(
                                    "soak", std::make_shared<DropCounter>(books_)),
                                .shutdown = 1min}) {
    spec_.bind("host", [this](const Term& message) { see(message); });
    tree_ = must(Supervisor::start(*runtime_, {static_cast<Strategy>(seed % 3), 1'000'000},
                                   {child_spec(spec_, programs_[0], 0, {.id = "0"}),
                                    child_spec(spec_, programs_[1], 0, {.id = "1"})}));
    children_ = {tree_.child("0"), tree_.child("1")};
  }

  void play_round() {
    {
      const auto using_threads = on_threads(users, &Stage::use);
      const auto meddling_threads = on_threads(2, &Stage::meddle);
    }
    must(runtime_->close(runtime_->scope("brief"), unlimited));
    expect_balance();
    std::int64_t dropped = 0;
    for (const ProgramStats& stats : runtime_->program_stats()) dropped += stats.dropped_casts;
    EXPECT_EQ(dropped, books_.casts_dropped);
  }

  void end_under_load() {
    {
      const auto using_threads = on_threads(users, &Stage::use);
      runtime_.reset();
    }
    expect_balance();
  }

  const Books& books() const { return books_; }

 private:
  std::vector<std::jthread> on_threads(int count, void (Stage::*step)(int, std::uint64_t)) {
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < count; ++thread) {
      threads.emplace_back([this, step, thread, random = std::mt19937_64(random_())]() mutable {
        for (int i = 0; i < 1'500; ++i) (this->*step)(thread, random());
      });
    }
    return threads;
  }

  // A cast is `[route, number]`, and the numbers on a route rise.
  void see(const Term& message) {
    if (message.kind() == Kind::list) {
      const std::int64_t number = message[1].as_int().value();
      if (books_.last_cast.at(message[0].as_int().value()).exchange(number) >= number)
        ++books_.casts_out_of_turn;
      ++books_.casts_seen;
      return;
    }
    ++books_.calls_seen;
    if (message == "crash") throw std::runtime_error("a crash");
  }

  void book(const Result<Term>& result) {
    if (result || result.error().is(errors::binding_failed)) ++books_.calls_that_ran;
    ++books_.calls_ended;
  }

  void begin_call(const Actor& actor, const char* request) {
    ++books_.calls_begun;
    actor.begin_call(request, unlimited,
                     pending_for([this](Result<Term>&& result) { book(result); }));
  }

  void use(int user, std::uint64_t dice) {
    const auto child = static_cast<int>(dice >> 63);
    const Actor& actor = children_.at(child);
    const char* request = dice % 50 == 1 ? "crash" : "call";
    if (dice % 3 == 0) {
      books_.casts_taken += actor.cast(list(user * children + child, ++books_.casts_tried)) ? 1 : 0;
    } else if (dice % 3 == 1) {
      ++books_.calls_begun;
      book(actor.call(request, unlimited));
    } else {
      begin_call(actor, request);
    }
  }

  void meddle(int, std::uint64_t dice) {
    const Program& program = programs_.at(dice >> 63);
    if (dice % 4 == 0) return runtime_->release(program);
    if (dice % 4 == 1) return void(runtime_->load(program));
    if (dice % 4 == 2) return void(children_.at(dice >> 62 & 1).upgrade(program, {}, unlimited));
    Spec scoped = spec_;
    scoped.policy.scope = runtime_->scope("brief");
    if (const Result<Actor> actor = runtime_->start(scoped, program)) begin_call(*actor, "call");
    if (dice % 16 == 3) must(runtime_->close(scoped.policy.scope, unlimited));
  }

  void expect_balance() {
    if (::testing::Test::HasFailure()) return;  // Books that are out would be waited for again.
    EXPECT_NO_THROW(wait_until([&] {
      return books_.calls_ended >= books_.calls_begun &&
             books_.casts_seen + books_.casts_dropped >= books_.casts_taken;
    }));
    EXPECT_EQ(books_.calls_ended, books_.calls_begun);
    EXPECT_EQ(books_.calls_that_ran, books_.calls_seen);
    EXPECT_EQ(books_.casts_seen + books_.casts_dropped, books_.casts_taken);
    EXPECT_EQ(books_.casts_out_of_turn, 0);
  }

  const std::string source_ = read_file("tests/guests/caller.sst");
  const std::array<Program, 2> programs_{must(Program::from_text(source_)),
                                         must(Program::from_text(source_ + "\n"))};
  std::mt19937_64 random_;
  Books books_;
  Spec spec_;
  std::optional<Runtime> runtime_;
  Supervisor tree_;
  std::array<Actor, children> children_;
};

std::int64_t allocated_bytes() {
  const auto info = mallinfo2();
  return static_cast<std::int64_t>(info.uordblks + info.hblkhd);
}

// The least that a measure was in each quarter of a run. Caches and queues come and go, but a leak
// raises the floor.
class Floors {
 public:
  void note(std::size_t quarter, std::int64_t bytes) {
    floors_.at(quarter) = std::min(floors_.at(quarter).value_or(bytes), bytes);
  }

  // The first quarter is left for the caches to fill.
  void expect_flat(std::string_view what, std::int64_t allowed_bytes) const {
    std::cout << what << " KiB, by quarter:";
    for (const auto& floor : floors_) std::cout << " " << floor.value_or(0) / 1024;
    std::cout << "\n";
    ASSERT_TRUE(floors_[1] && floors_[3]) << "the run was too short to judge";
    EXPECT_LE(*floors_[3] - *floors_[1], allowed_bytes) << what << " memory grew";
  }

 private:
  std::array<std::optional<std::int64_t>, 4> floors_;
};

TEST(Soak, EveryMessageIsAccountedFor) {
  const char* seconds = std::getenv("HOSTEL_SOAK_SECONDS");
  const Duration length = std::chrono::seconds(seconds != nullptr ? std::stoi(seconds) : 0);
  const TimePoint start = real_clock().now();
  Floors allocated;
  Floors resident;
  std::int64_t calls = 0;
  std::int64_t casts = 0;
  std::int64_t dropped = 0;
  const auto end = [&](Stage& stage) {
    stage.end_under_load();
    calls += stage.books().calls_ended;
    casts += stage.books().casts_taken;
    dropped += stage.books().casts_dropped;
  };

  Stage lasting(1);
  std::uint64_t round = 0;
  for (Duration spent{}; (round < 3 || spent < length) && !HasFailure(); ++round) {
    lasting.play_round();
    {
      Stage brief(round);
      brief.play_round();
      end(brief);
    }
    spent = real_clock().now() - start;
    if (spent >= length) continue;
    allocated.note(4 * spent / length, allocated_bytes());
    resident.note(4 * spent / length, resident_bytes());
  }
  end(lasting);
  std::cout << round << " rounds, " << calls << " calls, " << casts << " casts, of which "
            << dropped << " were dropped by an exit\n";
  EXPECT_GT(dropped, 0);
  EXPECT_GT(casts, dropped);
#if !defined(HOSTEL_SANITIZED)  // A sanitizer keeps what is freed.
  if (length == Duration() || HasFailure()) return;
  allocated.expect_flat("allocated", 1 << 20);
  resident.expect_flat("resident", 8 << 20);
#endif
}

}  // namespace
}  // namespace hostel::test
