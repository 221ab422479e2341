#include "hostel/actor/caf.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <caf/binary_deserializer.hpp>
#include <caf/binary_serializer.hpp>
#include <caf/event_based_actor.hpp>
#include <csignal>
#include <thread>

#include "hostel/actor/node.hpp"
#include "service/client.hpp"
#include "support/fixture.hpp"
#include "support/process.hpp"

namespace hostel::test {
namespace {

// Each `spawn` has an argument, since with none CAF binds a reference to null, which UBSan reports.
using Caf = ActorTest;

TEST_F(Caf, AStockActorRequestsMonitorsAndLinksWithAGuest) {
  const Actor guest = start_probe();
  Channel<Term> seen;
  caf_system(runtime).spawn(
      [&](caf::event_based_actor* self, const caf::actor& other) -> caf::behavior {
        self->monitor(other);
        self->link_to(other);
        self->set_down_handler([&](const caf::down_msg& down) {
          seen.push(list("down", from_caf(down.reason).detail.value_or(Term())));
        });
        self->set_exit_handler([&](const caf::exit_msg&) { seen.push("exit"); });
        self->send(other, Term("sent"));
        self->send(other, cast_atom::value, Term("cast"));
        self->request(other, caf::infinite, Term("get")).then([&, self, other](const Term& state) {
          seen.push(state);
          self->request(other, caf::infinite, Term("crash"))
              .then([](const Term&) {},
                    [&](const caf::error& error) { seen.push(code_of(from_caf(error))); });
        });
        return {[](const Term&) {}};
      },
      to_caf(guest));
  EXPECT_EQ(events.pop(), list("info", "sent"));
  EXPECT_EQ(events.pop(), list("cast", "cast"));
  EXPECT_EQ(seen.pop(), "state");
  EXPECT_THAT((std::array{seen.pop(), seen.pop(), seen.pop()}),
              ::testing::UnorderedElementsAre("runtime/fail", "exit",
                                              list("down", list("fault", "runtime", "fail"))));
}

TEST_F(Caf, AGuestCallsAndMonitorsAStockActorAndFallsWithItsLink) {
  const Actor linked = start_probe();
  const caf::actor doubler = caf_system(runtime).spawn(
      [](caf::event_based_actor* self, const caf::actor& other) -> caf::behavior {
        self->link_to(other);
        return {[](const Term& term) { return list(term, term); }};
      },
      to_caf(linked));
  const Actor handle = from_caf(runtime, doubler);
  EXPECT_EQ(to_caf(handle), doubler);
  EXPECT_EQ(from_caf(runtime, to_caf(linked)), linked);
  const Actor watcher = start_probe();
  EXPECT_EQ(watcher.call(list("request", handle.term(), 1, 1'000)), list("ok", list(1, 1)));
  const Term ref = must(watcher.call(list("monitor", handle.term())));
  must(handle.stop("bye"));
  EXPECT_THAT(
      (std::array{events.pop(), events.pop()}),
      ::testing::UnorderedElementsAre(list("terminate", "bye", "state"),
                                      list("info", list("down", ref, handle.term(), "bye"))));
}

TEST_F(Caf, AGuestsAnswerGoesOnToTheNextStage) {
  const caf::actor doubler = caf_system(runtime).spawn(
      [](int) -> caf::behavior { return {[](const Term& term) { return list(term, term); }}; }, 0);
  EXPECT_EQ(from_caf(runtime, doubler * to_caf(start_probe())).call("get"), list("state", "state"));
}

TEST_F(Caf, ACallThatAStockActorPassesToADeadOneFails) {
  caf::actor_system& system = caf_system(runtime);
  const caf::actor dead = system.spawn([](int) {}, 0);
  must(from_caf(runtime, dead).wait());
  const Actor passer = from_caf(
      runtime, system.spawn(
                   [](caf::event_based_actor* self, const caf::actor& next) -> caf::behavior {
                     return {[self, next](const Term& term) { return self->delegate(next, term); }};
                   },
                   dead));
  ask(passer, 1);
  EXPECT_EQ(code(answers.pop()), "call/noproc");
  EXPECT_TRUE(passer.is_alive());
}

TEST(CafShutdown, EndsTheStockActorsThatAreLeft) {
  constexpr int count = 200;  // More than CAF's clock has room for in its queue.
  std::atomic<int> started = 0;
  std::atomic<int> ended = 0;
  const auto sleeper = [&](caf::event_based_actor* self, int number) -> caf::behavior {
    self->attach_functor([&] { ++ended; });
    self->delayed_send(self, 1h, number);
    ++started;
    return {[](int) {}};
  };
  {
    const Runtime runtime;
    caf::actor_system& system = caf_system(runtime);
    system.registry().put(caf::atom("named"), system.spawn(sleeper, 0));
    for (int i = 1; i < count; ++i) system.spawn(sleeper, i);
    wait_until([&] { return started == count; });
  }
  EXPECT_EQ(ended, count);
}

TEST_F(Caf, TermsSurviveTheWireAndACutOneIsAnError) {
  Term sent = list(json(R"({"a": [null, true, -1, 2.5, 9223372036854775807]})"), repeat("x", 9'000),
                   observer.term(), must(start_probe().call(list("after", 1, 0))));
  std::vector<char> bytes;
  ASSERT_FALSE(caf::binary_serializer(caf_system(runtime), bytes)(sent));
  for (const std::size_t size :
       {bytes.size(), bytes.size() - 1, std::size_t{100}, std::size_t{0}}) {
    Term received;
    const caf::error error =
        caf::binary_deserializer(caf_system(runtime), bytes.data(), size)(received);
    EXPECT_EQ(!error && received == sent, size == bytes.size());
  }
}

class Nodes : public ::testing::Test {
 protected:
  static std::uint16_t port_of(const Script& peer) {
    return static_cast<std::uint16_t>(std::stoi(peer.read_line()));
  }

  /// A certificate that is its own authority.
  NetworkOptions::Tls identity(const std::string& name, const std::string& trusts) const {
    NetworkOptions::Tls tls{folder.path(name + ".pem"), folder.path(name + ".key"),
                            folder.path(trusts + ".pem")};
    EXPECT_EQ(run_script("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                         "-days 1 -subj /CN=" +
                         name + " -out " + tls.certificate + " -keyout " + tls.key + " 2>&1")
                  .status,
              0);
    return tls;
  }

  Folder folder;
  Channel<Term> events;
};

TEST_F(Nodes, CallsAndMonitorsCrossAndEndWhenTheNodeIsKilled) {
  Script peer("exec test_peer 2>/dev/null");
  const Runtime runtime({.network = NetworkOptions()});
  const Actor observer =
      must(runtime.inbox([&](Term event) { events.push(std::move(event)); }, "observer"));
  const Actor near = must(runtime.start({}, guest("probe"), "near state"));
  const Node node = must(Node::connect(runtime, "localhost", port_of(peer)));
  EXPECT_EQ(code(node.whereis("nobody")), "call/noproc");
  EXPECT_EQ(node.call("far", "crash").error().trace.at(0).function, "obey");
  EXPECT_EQ(node.call("far", "get"), "far state");

  const Actor far = must(node.whereis("far"));
  EXPECT_EQ(far.call("self"), far.term());
  EXPECT_EQ(near.call(list("request", far.term(), list("echo", near.term()), 5'000)),
            list("ok", near.term()));
  EXPECT_EQ(far.call(list("request", near.term(), "get", 5'000)), list("ok", "near state"));
  const Term ref = must(near.call(list("monitor", far.term())));
  const Monitor monitor = far.monitor(observer);
  const auto tell = [&] {
    return pending_for([&](Result<Term>&& result) { events.push(result.value_or(code(result))); });
  };
  far.begin_call("hold", unlimited, tell());
  near.begin_call(list("request", far.term(), "hold", 60'000), unlimited, tell());
  wait_until([&] { return runtime.timer_count() == 1; });
  must(far.call("get"));
  peer.signal(SIGKILL);
  EXPECT_THAT(
      (std::array{events.pop(), events.pop(), events.pop(), events.pop()}),
      ::testing::UnorderedElementsAre("call/noconnection", list("error", "noconnection"),
                                      list("down", monitor.ref(), far.term(), "noconnection"),
                                      list("info", list("down", ref, far.term(), "noconnection"))));
  EXPECT_EQ(code(node.call("far", "get")), "call/noconnection");
}

TEST_F(Nodes, WithTlsOnlyATrustedPeerIsLetIn) {
  const NetworkOptions::Tls server = identity("server", "friend");
  const NetworkOptions::Tls trusted = identity("friend", "server");
  const Script peer("exec test_peer " + server.certificate + " " + server.key + " " +
                    server.authority);
  const std::uint16_t port = port_of(peer);
  const auto try_as = [&](const NetworkOptions::Tls& tls) {
    const Runtime runtime({.network = NetworkOptions{tls}});
    return code(Node::connect(runtime, "127.0.0.1", port).and_then([](const Node& node) {
      return node.call("far", "get");
    }));
  };
  EXPECT_EQ(try_as(identity("stranger", "server")), "call/noconnection");
  EXPECT_EQ(try_as({trusted.certificate, trusted.key, trusted.certificate}), "call/noconnection")
      << "nor is an untrusted server believed";
  EXPECT_EQ(try_as(trusted), "ok");
}

TEST_F(Nodes, AFrozenNodeIsLostThoughMuchIsStillToBeSentToIt) {
  Script peer("exec test_peer");
  const Runtime runtime({.network = NetworkOptions{.heartbeat = 300ms}});
  const Actor far = must(must(Node::connect(runtime, "localhost", port_of(peer))).whereis("far"));
  far.begin_wait(unlimited,
                 pending_for([this](Result<Term>&& end) { events.push(end.value_or(code(end))); }));
  peer.signal(SIGSTOP);
  for (int i = 0; i < 100; ++i) std::ignore = far.cast(repeat("x", 200'000));
  EXPECT_EQ(events.pop(), "noconnection");
}

TEST_F(Nodes, ASilentSocketIsGivenUpOnEitherSide) {
  boost::asio::io_context context;
  const boost::asio::ip::tcp::acceptor silent(context,
                                              {boost::asio::ip::address_v4::loopback(), 0});
  for (const auto& tls : {std::optional(identity("own", "own")), {}}) {
    const Runtime runtime({.network = NetworkOptions{tls, 10ms}});
    EXPECT_EQ(code(Node::connect(runtime, "127.0.0.1", silent.local_endpoint().port())),
              "call/noconnection");
    EXPECT_EQ(Client(must(publish(runtime))).read().status, 0);
  }
}

TEST_F(Nodes, AFailedHandshakeLeavesOtherConnectionsAlone) {
  const NetworkOptions network{identity("own", "own")};
  const Runtime server({.network = network});
  const Runtime runtime({.network = network});
  const std::uint16_t port = must(publish(server));
  const Node node = must(Node::connect(runtime, "127.0.0.1", port));
  std::jthread strangers([&] {
    for (int i = 0; i < 50; ++i) Client(port).ask("GET /");
    events.push("done");
  });
  while (events.size() == 0) ASSERT_EQ(code(node.whereis("nobody", 60s)), "call/noproc");
  EXPECT_EQ(code(node.whereis("nobody", 60s)), "call/noproc");
}

TEST_F(Nodes, WhileATlsFileIsMissingOnlyNewConnectionsFail) {
#ifdef HOSTEL_SANITIZED
  GTEST_SKIP() << "CAF leaks the TLS context that it could not finish";
#endif
  const NetworkOptions network{identity("own", "own")};
  const Runtime server({.network = network});
  const Runtime runtime({.network = network});
  const std::uint16_t port = must(publish(server));
  std::filesystem::rename(network.tls->key, folder.path("away"));
  EXPECT_EQ(Client(port).read().status, 0);
  EXPECT_EQ(code(Node::connect(runtime, "127.0.0.1", port)), "api/bad_spec");
  std::filesystem::rename(folder.path("away"), network.tls->key);
  EXPECT_EQ(code(Node::connect(runtime, "127.0.0.1", port)), "ok");
}

TEST_F(Nodes, ARuntimeMayBeDestroyedOnAThreadOtherThanThoseThatUsedIt) {
  for (const int steps : {0, 1, 2}) {
    std::optional<Runtime> runtime(RuntimeOptions{.network = NetworkOptions()});
    const std::uint16_t port = steps > 0 ? must(publish(*runtime)) : 0;
    if (steps > 1) must(Node::connect(*runtime, "127.0.0.1", port));
    const std::jthread other([&] {
      runtime.reset();
      events.push(steps);
    });
    EXPECT_EQ(events.pop(), steps);
  }
}

TEST(CafDeathTest, ARuntimeMayBeAStatic) {
  const auto run = [] {
    static const Runtime runtime;
    std::exit(0);
  };
  EXPECT_EXIT(run(), ::testing::ExitedWithCode(0), "");
}

TEST_F(Nodes, UnsafeOrBrokenOptionsAreRefused) {
  EXPECT_EQ(code(publish(Runtime())), "api/bad_spec");
  EXPECT_EQ(code(publish(Runtime({.network = NetworkOptions()}), {.host = "0.0.0.0"})),
            "api/bad_spec");
  EXPECT_EQ(code(Runtime::create(
                {.network = NetworkOptions{NetworkOptions::Tls{"absent", "absent", "absent"}}})),
            "api/bad_spec");
  EXPECT_EQ(code(Runtime::create({.network = NetworkOptions{.heartbeat = 2h}})), "api/bad_spec");
  const NetworkOptions::Tls tls = identity("own", "own");
  ASSERT_EQ(run_script("openssl genpkey -algorithm ed25519 -out " + tls.key).status, 0);
  EXPECT_EQ(code(Runtime::create({.network = NetworkOptions{tls}})), "api/bad_spec")
      << "a key of another kind than the certificate's";
}

}  // namespace
}  // namespace hostel::test
