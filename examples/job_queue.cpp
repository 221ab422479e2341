// A job queue with retries, over a binding that answers later from the host's own threads.

#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_future.hpp>
#include <hostel/hostel.hpp>
#include <iostream>

namespace {

hostel::Result<std::string> work(const std::string& job, int attempt) {
  if (job == "hopeless" || (job == "flaky" && attempt < 3)) return hostel::failure("unavailable");
  return "done at attempt " + std::to_string(attempt);
}

}  // namespace

int main() {
  boost::asio::thread_pool threads(2);
  hostel::Spec spec;
  spec.bind("jobs.run", [&](const std::string& job, int attempt, const hostel::Answer& answer) {
    boost::asio::post(threads, [=] { answer(work(job, attempt)); });
  });

  const hostel::Runtime runtime;
  const auto program = hostel::Program::from_file("examples/guests/jobs.sst").value();
  const hostel::Actor queue = runtime.start(spec, program).value();

  std::vector<std::pair<std::string, std::future<hostel::Result<hostel::Term>>>> jobs;
  for (const char* job : {"easy", "flaky", "hopeless"}) {
    jobs.emplace_back(job, queue.async_call(job, boost::asio::use_future));
  }
  for (auto& [job, outcome] : jobs) std::cout << job << ": " << outcome.get().value() << '\n';
}
