#pragma once

#include "stage.hpp"

namespace hostel::bench {

/// A runtime that has `size` each of named children, timers, scopes and loaded programs, and some
/// inputs of that size. Whatever is timed in it must leave it as it was.
struct World {
  World(std::int64_t count, Engine engine);

  /// A number below `size` that differs from one use to the next.
  std::int64_t somewhere() { return cursor = (cursor + 37) % size; }
  const std::string& some_name() { return names[somewhere()]; }
  Actor start(const Spec& spec = {}) const { return runtime.start(spec, worker, 0).value(); }
  ChildSpec child(const std::string& id) const {
    return child_spec({}, worker, 0, {.id = id, .name = id});
  }

  std::int64_t size;
  std::int64_t cursor = 0;

  std::vector<std::string> names;
  Term ints;  ///< In no order.
  Term records;
  Term twin;  ///< Equal to `records`, and shares nothing with it.
  Term zeros;
  Term words;
  Term text;  ///< The words, with spaces between.
  std::string json;
  std::string source;

  Runtime runtime;
  Program worker;
  Program functions;              ///< Of `source`: `size` small functions, and `echo` and `crash`.
  std::vector<Program> programs;  ///< Twice as many as the pool holds.
  std::size_t next_program = 0;
  std::vector<ChildSpec> children;
  Supervisor tree;
  Actor counter;
  Actor holder;  ///< Its state is `records`.
  Actor sink;    ///< An inbox.
};

}  // namespace hostel::bench
