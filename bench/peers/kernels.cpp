// The kernels in plain C++, with no limits or checks: the floor for native code. Each size comes
// from the command line and each answer is printed, so the compiler cannot do the work itself.

#include <benchmark/benchmark.h>

#include <boost/json.hpp>
#include <unordered_map>

#include "workloads.hpp"

namespace hostel::bench {
namespace {

using Int = std::int64_t;

// Inlined into itself, it would share the results of equal calls and so make far fewer.
[[gnu::noinline]] Int fib(Int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

Int integers(Int n) {
  Int x = 0;
  for (Int i = 0; i < n; ++i) x = (x * 31 + i) % 1'000'003;
  return x;
}

Int floats(Int n) {
  const double step = 1 / static_cast<double>(n);
  double sum = 0;
  for (Int i = 0; i < n; ++i) {
    const double x = (static_cast<double>(i) + 0.5) * step;
    sum += 4 / (x * x + 1);
  }
  return static_cast<Int>(sum * step * 1e9);
}

Int lists(Int n) {
  std::vector<Int> items(1'024);
  for (Int i = 0; i < n; ++i) items[i * 7 & 1'023] = (items[i * 7 & 1'023] + i) & 65'535;
  return items[7];
}

struct Tree {
  std::unique_ptr<Tree> left;
  std::unique_ptr<Tree> right;
};

std::unique_ptr<Tree> build(int depth) {
  return depth == 0 ? nullptr : std::make_unique<Tree>(Tree{build(depth - 1), build(depth - 1)});
}

Int count(const Tree* tree) {
  return tree == nullptr ? 0 : count(tree->left.get()) + count(tree->right.get()) + 1;
}

Int trees(Int n) {
  Int sum = 0;
  while (n-- > 0) sum += count(build(14).get());
  return sum;
}

Int maps(Int n) {
  std::unordered_map<Int, Int> counts;
  for (Int i = 0; i < n; ++i) ++counts[i * 7'919 % 1'000 * 100'003];
  return counts[0] + std::ssize(counts);
}

Int strings(Int n) {
  namespace json = boost::json;
  Int sum = 0;
  for (; n > 0; --n) {
    std::array<unsigned char, 2'048> buffer;
    json::monotonic_resource arena(buffer.data(), buffer.size());
    const std::string text = json::serialize(json::value(
        {{"id", n}, {"tags", "alpha,beta,gamma,delta"}, {"scores", {1, 2, n}}}, &arena));
    const json::value record = json::parse(text, &arena);
    std::string_view tags = record.at("tags").as_string();
    std::string joined;
    for (std::size_t comma = 0; (comma = tags.find(',')) != std::string_view::npos;) {
      joined.append(tags.substr(0, comma)).append(" | ");
      tags.remove_prefix(comma + 1);
    }
    sum += std::ssize(joined.append(tags)) + std::ssize(text);
  }
  return sum;
}

Measured warm_and_time(Int (*kernel)(Int), Int size) {
  benchmark::DoNotOptimize(kernel(size));
  return timed(1, [&] { return kernel(size); });
}

}  // namespace

Workloads cpp_workloads() {
  const std::map<std::string, Int (*)(Int)> kernels{
      {"fib", fib},     {"integers", integers}, {"floats", floats},  {"lists", lists},
      {"trees", trees}, {"maps", maps},         {"strings", strings}};
  Workloads all;
  for (const auto& [name, kernel] : kernels)
    all["cpp_" + name] = std::bind_front(warm_and_time, kernel);
  return all;
}

}  // namespace hostel::bench
