// Another node for the network tests. It publishes a probe named `far`, prints its port, and ends
// after a minute unless it is killed first. Its arguments are the three TLS files, if any.

#include <iostream>
#include <thread>

#include "hostel/actor/node.hpp"
#include "hostel/supervisor/supervisor.hpp"

int main(int count, char** words) {
  hostel::NetworkOptions network;
  if (count == 4) network.tls = {words[1], words[2], words[3]};
  const hostel::Runtime runtime({.network = network});
  const auto probe = hostel::Program::from_file("tests/guests/probe.sst").value();
  hostel::Supervisor::start(runtime, {},
                            {hostel::child_spec({}, probe, "far state", {.name = "far"})})
      .value();
  std::cout << hostel::publish(runtime).value() << '\n' << std::flush;
  std::this_thread::sleep_for(std::chrono::minutes(1));
}
