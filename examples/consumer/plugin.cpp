#include "plugin.hpp"

#include <hostel/hostel.hpp>
#include <iostream>

void ask_guest() {
  const hostel::Runtime runtime;
  const auto program = hostel::Program::from_text(R"(sst v1
      fn @init(state: term) -> term { make [ok, $state] ret 1 }
      fn @handle_call(request: term, from: term, state: term) -> term {
          load $state unbox i64 load $request unbox i64 add_i64 store $sum
          make [reply, $sum, $sum] ret 1
      })")
                           .value();
  const auto tree =
      hostel::Supervisor::start(runtime, {}, {hostel::child_spec({}, program, 40)}).value();
  const hostel::Term answer = tree.child("child").call(2).value();
  const bool is_native = runtime.pool().stats().used[0].engine == hostel::Engine::native;
  std::cout << answer << (is_native ? " from native code\n" : " from the interpreter\n");
}
