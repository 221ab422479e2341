#include "directory.hpp"

#include "hostel/actor/node.hpp"
#include "kernel.hpp"

namespace hostel {
namespace {

class Directory final : public Process {
 public:
  Directory(Kernel& kernel, Scope scope) : Process(kernel), scope_(std::move(scope)) {}

 private:
  Next work(Turn& turn) override {
    while (const EnvelopePtr envelope = receive()) {
      Term message = std::move(envelope->message).into_term();
      if (envelope->kind == Envelope::Kind::stop) {
        die(std::move(message));
        break;
      }
      if (envelope->reply) answer(message, envelope->reply);
      if (is_over(turn)) return Next::again;
    }
    return Next::wait;
  }

  void answer(const Term& question, const Ref<Reply>& reply) {
    const Term name = question[0];
    const Ref<Tenant> tenant = kernel().find_tenant(scope_);
    const Ref<Endpoint> named = tenant ? tenant->find(name.bytes()) : nullptr;
    const Actor actor = named ? Actor(*named) : Actor();
    if (question.size() == 1) {
      const Term life = actor.term();
      reply->finish(life.is_null() ? to_failure(Refusal::noproc) : Result<Term>(life));
      return;
    }
    const auto pass_back = [reply](Result<Term>&& result) { reply->finish(std::move(result)); };
    actor.begin_call(question[1], Duration(question[2].as_int().value_or(0)),
                     pending_for(pass_back));
  }

  Scope scope_;
};

}  // namespace

Result<Actor> start_directory(Kernel& kernel, const Scope& scope) {
  const auto directory = make_ref<Directory>(kernel, scope);
  return directory->spawn({}).map([&] { return Actor(*directory); });
}

// A directory lives as long as its node, so one that has gone means that the node has.
Result<Term> Node::ask(const Term& question, TimeLimit timeout) const {
  Result<Term> answer = directory_.call(question, timeout);
  if (answer || directory_.is_alive()) return answer;
  return failure(errors::noconnection, "the other node cannot be reached; connect again");
}

Result<Actor> Node::whereis(const std::string& name, TimeLimit timeout) const {
  return as_actor(ask(list(name), timeout));
}

Result<Term> Node::call(const std::string& name, const Term& request, TimeLimit timeout) const {
  return ask(list(name, request, timeout.time().count()), timeout);
}

}  // namespace hostel
