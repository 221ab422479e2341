// Messages and effects that travel between components, operands, and an instruction that parks.

#include <array>
#include <hostel/codepool/code_pool.hpp>
#include <iostream>
#include <thread>

using hostel::PopFromStack;
using hostel::PushToStack;

// A counter that knows neither where its prefix comes from nor where its lines go.
struct Prefix {
  std::string text;
};
struct Line {
  std::string text;
};

struct Increment {
  static constexpr std::string_view mnemonic = "increment";
};
struct Print {
  static constexpr std::string_view mnemonic = "print";
};

struct Counter {
  using Instructions = hostel::Dialect<"counter", Increment, Print>;

  void execute(const Increment&) { ++count; }
  Line execute(const Print&, const Prefix& prefix) const {
    return {prefix.text + std::to_string(count)};
  }

  int count = 0;
};

struct Settings {
  Prefix supply(hostel::Want<Prefix>) const { return {prefix}; }
  std::string prefix = "count: ";
};

struct Audit {
  void observe(const Line&) { ++lines; }
  int lines = 0;
};

struct Console {
  static void absorb(const Line& line) { std::cout << line.text << '\n'; }
};

// A register file, with one positional and one named operand.
struct Write {
  static constexpr std::string_view mnemonic = "write";
  std::uint32_t index = 0;
  using Operands = hostel::Operands<hostel::Positional<"index", &Write::index>>;
};
struct Read {
  static constexpr std::string_view mnemonic = "read";
  std::uint32_t index = 0;
  using Operands = hostel::Operands<hostel::Named<"index", &Read::index>>;
};

struct Registers {
  using Instructions = hostel::Dialect<"file", Write, Read>;

  tl::expected<void, std::string> execute(const Write& write, PopFromStack<std::int64_t> in) {
    if (write.index >= values.size()) return tl::unexpected<std::string>("no such register");
    values[write.index] = std::get<0>(in);
    return {};
  }
  tl::expected<PushToStack<std::int64_t>, std::string> execute(const Read& read) const {
    if (read.index >= values.size()) return tl::unexpected<std::string>("no such register");
    return values[read.index];
  }

  std::array<std::int64_t, 4> values{};
};

// A sensor that answers from a thread of its own, while the guest holds none.
struct Measure {
  static constexpr std::string_view mnemonic = "measure";
};

struct Sensor {
  using Instructions = hostel::Dialect<"sensor", Measure>;
  using Reading = PushToStack<std::int64_t>;

  hostel::StepResult<Reading> execute(const Measure&, hostel::Parker<Reading> parker) {
    thread = std::jthread([complete = parker.park()] { complete(Reading(21)); });
    return hostel::Execution::parked;
  }

  std::jthread thread;
};

struct Lab {
  Counter counter;
  Settings settings;
  Audit audit;
  Console console;
  Registers registers;
  Sensor sensor;

  using PrintRoute =
      hostel::Route<Print, hostel::SuppliedBy<&Lab::settings>, hostel::ObservedBy<&Lab::audit>,
                    hostel::AbsorbedBy<&Lab::console>>;
  using Devices =
      hostel::Devices<hostel::Device<"tally", 1, &Lab::counter, PrintRoute>,
                      hostel::Device<"registers", 2, &Lab::registers, hostel::Alias<"r">>,
                      hostel::Device<"probe", 3, &Lab::sensor>>;
};

int main() {
  const auto program = hostel::Program::from_text(R"(sst v1
      fn @main() -> i64 {
          tally::counter::increment
          tally::counter::print
          probe::sensor::measure
          registers::file::write 2
          r::file::read index: 2
          const_i64 2
          mul_i64
          ret 1
      })",
                                                  {.machine = hostel::Machine::of<Lab>()})
                           .value();

  Lab lab;
  const auto run = hostel::CodePool().run({}, program, "main", {}, {.machine = lab}).value();
  std::cout << run.results[0] << ", with " << lab.audit.lines << " line seen\n";
}
