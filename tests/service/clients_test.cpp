// Clients that are wrong, slow or gone.

#include "service/served.hpp"

namespace hostel::test {
namespace {

class Clients : public Served {
 protected:
  Clients() : Served({.connections = 4, .idle_ms = 60'000, .programs = 4, .runs = 1}) {}

  std::string answer_to(const std::string& bytes, bool then_leaves = false) const {
    Client other(server.port());
    other.write(bytes);
    if (then_leaves) other.finish_writing();
    return other.read().brief();
  }
};

TEST_F(Clients, NeedTheTokenForAllButHealthAndThePage) {
  for (const char* target :
       {"/v1/actors", "/metrics", "/v1/overview", "/nowhere", "/healthz/../v1/pool", "//"}) {
    EXPECT_EQ(answer_to(std::string("GET ") + target + " HTTP/1.1\r\n\r\n"), "401 api/unauthorized")
        << target;
    for (const char* token : {"secre", "secrets", "SECRET", ""})
      EXPECT_EQ(answer_to(Client::head(std::string("GET ") + target, 0, token)),
                "401 api/unauthorized");
  }
  EXPECT_EQ(answer_to(Client::head("PUT /v1/programs/big", 1'000'000, "wrong")),
            "401 api/unauthorized")
      << "before the body is read";
  EXPECT_EQ(answer_to(Client::head("GET /healthz", 1'000'000, "")), "401 api/unauthorized");
  EXPECT_EQ(answer_to("GET /healthz HTTP/1.0\r\n\r\n"), "200");
  EXPECT_EQ(answer_to("GET / HTTP/1.1\r\n\r\n"), "200");
}

TEST_F(Clients, GetAClearErrorForABadRequest) {
  const std::string call = "POST /v1/actors/probe/call";
  for (const std::string& body :
       {std::string(R"(["echo", )"), std::string("\"\xFF\""), std::string()})
    EXPECT_EQ(client.ask(call, body).brief(), "400 input/not_json");
  EXPECT_EQ(client.ask(call, repeat("[", 100'000)).brief(), "400 input/too_deep");
  EXPECT_EQ(client.ask(call, "[" + repeat("0,", 1'500'000) + "0]").brief(), "413 input/too_large");
  EXPECT_EQ(client.ask(call + "?timeout=1", "1").brief(), "400 api/bad_argument");
  EXPECT_EQ(client.ask(call + "?timeout_ms=0", "1").brief(), "400 api/bad_spec");
  EXPECT_EQ(client.ask("GET /v1/actors/%FF%0A").brief(), "400 api/bad_spec");
  EXPECT_EQ(client.ask("GET /v1/nothing").brief(), "404 api/not_found");
  EXPECT_EQ(client.ask("GET /v1/actors/probe/call").brief(), "405 api/bad_method");
  EXPECT_EQ(client.ask(call, "\xEF\xBB\xBF[\"echo\",\r\n 1]\r\n")["reply"], 1);
  EXPECT_EQ(answer_to(Client::head(call, (16 << 20) + 1)), "413 input/too_large");
  EXPECT_EQ(answer_to(Client::head(call, 10) + "[1,", true), "400 api/bad_argument");
  EXPECT_EQ(answer_to("GET / HTTP/1.1\r\nLong: " + repeat("x", 20'000)), "431 api/bad_argument");
  EXPECT_EQ(answer_to("hello\r\n\r\n"), "400 api/bad_argument");
}

TEST_F(Clients, CannotSendEndlessFieldsOrChunkHeads) {
  const std::string start =
      "GET /healthz HTTP/1.1\r\nAuthorization: Bearer secret\r\nA: 45678901234\r\n";
  const std::string chunked = start + "Transfer-Encoding: chunked\r\n\r\n";
  // Every read of these ends one byte into a line, so that Beast never finds them too long.
  const std::string aligned = start + repeat("A: 456789012345678901\r\n", 5'000);
  EXPECT_EQ(answer_to(aligned + "\r\n"), "431 api/bad_argument");
  EXPECT_EQ(answer_to(chunked + "1;" + repeat("x", 100'000) + "\r\n1\r\n0\r\n\r\n"),
            "431 api/bad_argument");
  EXPECT_EQ(answer_to(chunked + "0\r\nA: 1\r\n\r\n"), "200");
  EXPECT_EQ(answer_to(chunked + "0\r\nA: " + repeat("x", 70'000) + "\r\n\r\n"),
            "431 api/bad_argument");
}

TEST_F(Clients, AreRefusedABodyOfUnknownLength) {
  EXPECT_EQ(answer_to("GET /healthz HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n"),
            "400 api/bad_argument");
}

TEST_F(Clients, MayPipelineChunkAndAskToContinue) {
  const std::string start =
      "POST /v1/actors/hits/call HTTP/1.1\r\nAuthorization: bearer secret\r\n";
  client.write(Client::head("POST /v1/actors/hits/call", 1) + "1" + start +
               "Transfer-Encoding: chunked\r\n\r\n1\r\n2\r\n1\r\n0\r\n0\r\n\r\n" + start +
               "Content-Length: 3\r\nExpect: 100-continue\r\n\r\n");
  EXPECT_EQ(client.read()["reply"], 1);
  EXPECT_EQ(client.read()["reply"], 21);
  EXPECT_EQ(client.read().status, 100);
  client.write("300");
  EXPECT_EQ(client.read()["reply"], 321);
}

TEST_F(Clients, ThatLeaveOrWaitHoldUpNobody) {
  Client(server.port()).write(Client::head("POST /v1/actors/slow/call?start=caller", 1) + "1");
  const Answer later = parked.pop();
  Client waiting(server.port());
  const std::string run = R"({"function": "handle_cast", "args": [1, 2]})";
  waiting.write(Client::head("POST /v1/programs/caller/run", run.size()) + run);
  const Answer of_run = parked.pop();
  EXPECT_EQ(client.ask("POST /v1/programs/caller/run", run).brief(), "429 busy/too_many");
  const Client fourth(server.port());
  EXPECT_EQ(answer_to({}), "429 busy/too_many");
  later(1);
  of_run(1);
  EXPECT_EQ(waiting.read().brief(), "200");
  EXPECT_EQ(client.ask("PUT /v1/programs/fourth", "sst v1").brief(), "200");
  EXPECT_EQ(client.ask("PUT /v1/programs/fifth", "sst v1").brief(), "429 busy/too_many");
}

TEST_F(Clients, UnderWayAreAnsweredByADrain) {
  Client idle(server.port());
  EXPECT_EQ(idle.ask("GET /healthz").status, 200);
  client.write(Client::head("POST /v1/actors/slow/call?start=caller", 1) + "1");
  const Answer later = parked.pop();
  Channel<bool> drained;
  server.drain([&] { drained.push(true); });
  EXPECT_EQ(idle.read().status, 0);
  EXPECT_FALSE(Client(server.port()).is_connected);
  later(7);
  EXPECT_EQ(client.read()["reply"], 7);
  client.finish_writing();
  EXPECT_TRUE(drained.pop());
}

TEST(Drain, WaitsForAConnectionThatWasJustAccepted) {
  boost::asio::io_context context;
  const Runtime runtime;
  service::Config config;
  config.listen.port = 0;
  std::optional server = must(service::Server::start(context, runtime, config));
  Client client(server->port());
  client.write("GET /healthz HTTP/1.1\r\n\r\n");
  client.finish_writing();
  server->drain([&] { context.stop(); });
  context.run();
  server.reset();
  context.restart();
  context.run();
  EXPECT_EQ(client.read().status, 200);
}

class ImpatientServer : public Served {
 protected:
  ImpatientServer() : Served({.idle_ms = 40}) {}
};

TEST_F(ImpatientServer, DropsAClientThatStalls) {
  client.write(Client::head("POST /v1/actors/hits/call", 10) + "1");
  EXPECT_EQ(client.read().status, 0);
  EXPECT_EQ(Client(server.port()).read().status, 0);
}

}  // namespace
}  // namespace hostel::test
