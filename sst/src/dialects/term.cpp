// term::term: the instructions that take any term. Collections and text have files of their own.

#include <fmt/core.h>

#include "dialects/devices.hpp"
#include "dialects/expect.hpp"
#include "dialects/intrinsic.hpp"
#include "hostel/core/heap/compare.hpp"
#include "hostel/core/heap/json.hpp"

namespace hostel::sst {
namespace {

struct Equal
    : Plain<"equal", "Whether they are the same term. 1 does not equal 1.0", Intrinsic::equal> {};
struct Compare : Plain<"compare", "-1, 0 or 1, by the order of terms"> {};
struct Print : Plain<"print", "Adds a chunk to the run's stdout: a string's bytes, or else JSON",
                     Intrinsic::print> {};
struct Fail : Plain<"fail", "Ends the run with `runtime/fail` and the term as its detail",
                    Intrinsic::fail> {};

struct Terms {
  using Instructions = Dialect<"term", Equal, Compare, Print, Fail>;
  static constexpr bool is_quick = true;

  static PushToStack<bool> execute(const Equal&, PopFromStack<Borrowed, Borrowed> in,
                                   Context& context) {
    return heap::equal(std::get<0>(in).word, std::get<1>(in).word, context.account.meter);
  }

  static PushToStack<std::int64_t> execute(const Compare&, PopFromStack<Borrowed, Borrowed> in,
                                           Context& context) {
    return heap::compare(std::get<0>(in).word, std::get<1>(in).word, context.account.meter);
  }

  static void execute(const Print&, PopFromStack<Borrowed> in, Context& context) {
    constexpr std::size_t limit = std::size_t{1} << 20;
    const Word word = std::get<0>(in).word;
    std::string json;
    if (heap::kind_of(word) != Kind::string) {
      json = heap::write_json(word, heap::JsonStyle::readable, context.account);
    }
    const std::string_view chunk = json.empty() ? heap::bytes_of(word) : json;
    Scratch& scratch = context.scratch();
    if (chunk.size() > limit - scratch.output_bytes) {
      raise_fault(errors::stdout_limit, "a run may print at most 1 MiB");
    }
    const std::size_t words = sizeof(std::string) / 8 + (chunk.size() + 7) / 8;
    context.charge(static_cast<std::int64_t>(chunk.size() / 8));
    context.account.heap.take(words);
    scratch.words += static_cast<std::int64_t>(words);
    scratch.output_bytes += chunk.size();
    scratch.output.emplace_back(chunk);
  }

  static Result<> execute(const Fail&, PopFromStack<Borrowed> in, Context& context) {
    return failure(errors::fail, "the guest failed; the detail says why",
                   context.copy_out(std::get<0>(in).word).into_term());
  }
};

}  // namespace

void raise_bad_type(std::string_view wanted, Word found) {
  raise_fault(errors::bad_type, fmt::format("expected {}, found {}; test the kind with `match`",
                                            wanted, name_of(heap::kind_of(found))));
}

DeviceInfo term_device(std::uint8_t code) {
  DeviceInfo device{{"term"}, code, "term", {}};
  device.instructions = {
      control("make", Intrinsic::make, {{"template", OperandKind::template_}},
              "→ term: builds a term from constants and locals"),
      control("match", Intrinsic::match,
              {{"pattern", OperandKind::pattern}, {"else", OperandKind::branch_target}},
              "term →: binds the pattern's locals, or changes none and jumps to `else`"),
      control("box", Intrinsic::box, {},
              "scalar → term: faults with `overflow` on a u64 above the i64 range, and with "
              "`bad_float` on a NaN or an infinity"),
      control("unbox", Intrinsic::unbox, {{"type", OperandKind::type}},
              "term → type: `i64`, `u64`, `bool`, or `f64`, which takes ints too"),
  };
  extend(device, describe_device<Terms>("term", code));
  extend(device, collection_instructions());
  extend(device, text_instructions());
  return device;
}

}  // namespace hostel::sst
