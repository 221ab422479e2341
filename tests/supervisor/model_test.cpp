// A supervisor against a plain model of OTP's rules, over random trees and operations.

#include "support/fixture.hpp"
#include "support/property.hpp"

namespace hostel::test {
namespace {

struct Model {
  struct Child {
    std::string id;
    Restart restart;
    bool is_running = true;
    std::int64_t restarts = 0;
  };

  void stop(std::size_t index) {
    children[index].is_running = false;
    if (children[index].restart == Restart::temporary)
      children.erase(children.begin() + std::ptrdiff_t(index));
  }

  void exit(std::size_t index, bool is_crash) {
    const Restart restart = children[index].restart;
    if (restart == Restart::temporary || (restart == Restart::transient && !is_crash))
      return stop(index);
    if (--restarts_left < 0) return children.clear();
    const std::size_t first = strategy == Strategy::one_for_all ? 0 : index;
    for (std::size_t i = strategy == Strategy::one_for_one ? index + 1 : children.size();
         i-- > first;) {
      children[i].is_running = true;
      ++children[i].restarts;
      if (children[i].restart == Restart::temporary) stop(i);
    }
  }

  Strategy strategy;
  std::int64_t restarts_left;
  std::vector<Child> children;
};

using SupervisorModel = ActorTest;

TEST_F(SupervisorModel, ChildrenAndPinsFollowTheRules) {
  must(observer.stop());
  const Scope scope = runtime.scope("model");
  check_property(100, [&] {
    Model model{static_cast<Strategy>(*rc::gen::inRange(0, 30) % 3), *rc::gen::inRange(0, 30), {}};
    const Supervisor tree = must(Supervisor::start(runtime, {model.strategy, model.restarts_left}));
    const std::shared_ptr<const Supervisor> stopped_at_end(
        &tree, [](const Supervisor* each) { std::ignore = each->stop(); });
    for (const auto& [operation, number, kind] : any_steps()) {
      const std::string id = std::to_string(number % 5);
      const auto child = std::find_if(model.children.begin(), model.children.end(),
                                      [&](const auto& each) { return each.id == id; });
      const auto index = static_cast<std::size_t>(child - model.children.begin());
      if (child == model.children.end()) {
        RC_ASSERT(code(tree.restart_child(id)) == "api/not_found");
        model.children.push_back({id, static_cast<Restart>(kind % 3)});
        must(tree.start_child(child_spec({{.scope = scope}}, probe, 0,
                                         {.id = id, .restart = model.children.back().restart})));
      } else if (operation % 5 == 0) {
        must(tree.terminate_child(id));
        model.stop(index);
      } else if (operation % 5 == 1) {
        RC_ASSERT(tree.restart_child(id).has_value() != std::exchange(child->is_running, true));
      } else if (operation % 5 == 2) {
        RC_ASSERT(tree.delete_child(id).has_value() != child->is_running);
        if (!child->is_running) model.children.erase(child);
      } else {
        const bool is_crash = operation % 5 == 3;
        const Result<Term> result = tree.child(id).call(
            is_crash ? Term("crash") : list("return", list("stop", "normal", 0, 0)), unlimited);
        RC_ASSERT(code(result) == (!child->is_running ? "call/noproc"
                                   : is_crash         ? "runtime/fail"
                                                      : "ok"));
        if (child->is_running) model.exit(index, is_crash);
      }
      const auto actual = tree.which_children();
      RC_ASSERT(actual.has_value() == (model.restarts_left >= 0));
      std::int64_t running = 0;
      for (std::size_t i = 0; actual && i < std::max(actual->size(), model.children.size()); ++i) {
        const Model::Child& wanted = model.children.at(i);
        RC_ASSERT(std::tuple(actual->at(i).id, actual->at(i).status == ActorStatus::running,
                             actual->at(i).restarts) ==
                  std::tuple(wanted.id, wanted.is_running, wanted.restarts));
        running += wanted.is_running ? 1 : 0;
      }
      RC_ASSERT(scope.stats().actors == running);
      RC_ASSERT(scope.stats().code_pins == std::min<std::int64_t>(running, 1));
      if (!actual) return;
      const ChildCounts counts = must(tree.count_children());
      RC_ASSERT(std::pair(counts.workers, counts.active) ==
                std::pair(model.children.size(), static_cast<std::size_t>(running)));
    }
  });
}

}  // namespace
}  // namespace hostel::test
