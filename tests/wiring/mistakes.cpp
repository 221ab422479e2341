// Compiles as it is. Each macro makes one mistake, which the compiler must refuse by name.

#include "hostel/sst/machine.hpp"

namespace {

struct Beep {
  static constexpr std::string_view mnemonic = "beep";
};
struct Pitch {};
struct Sound {};

struct Buzzer {
  using Instructions = hostel::Dialect<"buzzer", Beep>;
  static Sound execute(const Beep&, Pitch) { return {}; }
};
struct Speaker {
  static Pitch supply(hostel::Want<Pitch>) { return {}; }
  static void absorb(Sound) {}
};

struct Toy {
  Buzzer left;
  Buzzer right;
  Speaker speaker;

  using Supplied = hostel::SuppliedBy<&Toy::speaker>;
  using Absorbed = hostel::AbsorbedBy<&Toy::speaker>;
  using Whole = hostel::Route<Beep, Supplied, Absorbed>;
#if defined(NO_SUPPLIER)
  using Right = hostel::Device<"right", 2, &Toy::right, hostel::Route<Beep, Absorbed>>;
#elif defined(NO_OWNER)
  using Right = hostel::Device<"right", 2, &Toy::right, hostel::Route<Beep, Supplied>>;
#elif defined(TWO_OWNERS)
  using Right =
      hostel::Device<"right", 2, &Toy::right, hostel::Route<Beep, Supplied, Absorbed, Absorbed>>;
#elif defined(SAME_CODE)
  using Right = hostel::Device<"right", 1, &Toy::right, Whole>;
#elif defined(STANDARD_NAME)
  using Right = hostel::Device<"cpu", 2, &Toy::right, Whole>;
#else
  using Right = hostel::Device<"right", 2, &Toy::right, Whole>;
#endif
  using Devices = hostel::Devices<hostel::Device<"left", 1, &Toy::left, Whole>, Right>;
};

}  // namespace

int main() { return hostel::Machine::of<Toy>().find("right::buzzer::beep") != nullptr ? 0 : 1; }
