// A chat room whose subscribers are inboxes: actors that pass their messages to C++.

#include <hostel/hostel.hpp>
#include <iostream>
#include <latch>

using hostel::list;

int main() {
  std::latch heard_all(3);
  const hostel::Runtime runtime;
  const auto program = hostel::Program::from_file("examples/guests/room.sst").value();
  const hostel::Actor room = runtime.start({}, program).value();

  const hostel::Actor red = runtime
                                .inbox([&](const hostel::Term& message) {
                                  std::cout << "red hears " << message << '\n';
                                  heard_all.count_down();
                                })
                                .value();
  const hostel::Actor blue = runtime.inbox([](const hostel::Term&) {}).value();

  room.call(list("join", red.term(), "red")).value();
  room.call(list("join", blue.term(), "blue")).value();
  room.call(list("say", red.term(), "anyone here?")).value();
  room.call(list("say", blue.term(), "just leaving")).value();
  blue.stop();
  heard_all.wait();
}
