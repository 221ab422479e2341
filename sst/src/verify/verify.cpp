#include "verify/verify.hpp"

#include <fmt/core.h>

#include "dialects/intrinsic.hpp"
#include "verify/walk.hpp"

namespace hostel::sst {
namespace {

// Takes the types that the text states outright: in `load_T`, `store_T` and patterns.
void declare_locals(const Function& function, std::span<Local> locals, Source& source,
                    const Listing& listing) {
  const auto declare = [&](std::uint32_t index, Type type, std::uint32_t at) {
    Local& local = locals[index];
    if (local.type == Type::any) local.type = type;
    if (local.type == type) return;
    source.report(
        problems::local_type, at,
        fmt::format("local {} is of type {} here, and of type {} elsewhere",
                    local.name.empty() ? std::to_string(local.number) : quoted("$" + local.name),
                    name_of(type), name_of(local.type)));
  };
  for (std::uint32_t address = function.begin; address < function.end; ++address) {
    const Instruction& instruction = listing.code[address];
    const InstructionInfo& info = *instruction.info;
    if (info.intrinsic == Intrinsic::load || info.intrinsic == Intrinsic::store) {
      if (info.type != Type::any) declare(listing.index(instruction), info.type, instruction.at);
    } else if (info.intrinsic == Intrinsic::match) {
      for (const Shape& shape : listing.shape(listing.index(instruction))) {
        if (shape.form == Shape::Form::local)
          declare(shape.index, type_bound_by(shape.kind), shape.at);
      }
    }
  }
}

}  // namespace

void verify(Source& source, Listing& listing) {
  // Ordinary code moves a few values an instruction, in each of the two walks.
  const auto size = static_cast<std::int64_t>(listing.code.size() + listing.shapes.size());
  Verification shared{source, listing, {}, 300'000 + 8 * size};
  for (const Function& function : listing.functions) {
    if (source.is_hopeless()) break;
    if (!function.is_whole) continue;
    const auto locals =
        std::span(listing.locals).subspan(function.first_local, function.local_count);
    declare_locals(function, locals, source, listing);
    const auto is_untyped = [](const Local& local) { return local.type == Type::any; };
    if (std::any_of(locals.begin(), locals.end(), is_untyped)) {
      Inference inference(locals);
      Walk(shared, function, &inference).run();
      inference.finish();
    }
    Walk(shared, function, nullptr).run();
    if (shared.work_left < 0) {
      source.report(problems::too_complex, function.at,
                    "calls, returns and joins move far more values than there are instructions; "
                    "use narrower signatures and shallower stacks");
      break;
    }
  }
  listing.stacks = shared.stacks.take();
}

}  // namespace hostel::sst
