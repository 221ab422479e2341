// execution::program: constants, locals and control flow.

#include "dialects/devices.hpp"
#include "dialects/intrinsic.hpp"

namespace hostel::sst {

InstructionInfo control(std::string mnemonic, Intrinsic intrinsic,
                        std::vector<OperandInfo> operands, std::string_view summary) {
  return {.mnemonic = std::move(mnemonic),
          .summary = summary,
          .operands = std::move(operands),
          .intrinsic = intrinsic};
}

void extend(DeviceInfo& device, DeviceInfo more) {
  for (InstructionInfo& info : more.instructions) device.instructions.push_back(std::move(info));
}

DeviceInfo program_device(std::uint8_t code) {
  using enum OperandKind;
  DeviceInfo device{{"execution"}, code, "program", {}};
  const auto add = [&](std::string mnemonic, Intrinsic intrinsic, std::vector<OperandInfo> operands,
                       std::string_view summary, Type of = Type::any) {
    device.instructions.push_back(
        control(std::move(mnemonic), intrinsic, std::move(operands), summary));
    device.instructions.back().type = of;
  };
  const auto up_to = [](Type last, auto visit) {
    for (int index = 0; index <= static_cast<int>(last); ++index) {
      const auto each = static_cast<Type>(index);
      visit(each, std::string(name_of(each)));
    }
  };

  up_to(Type::boolean, [&](Type of, const std::string& name) {
    add("const_" + name, Intrinsic::constant, {{"value", literal, of}}, "→ T: a constant", of);
  });
  add("const_string", Intrinsic::constant, {{"string", string_constant}},
      "→ str: a string in quotes, or an index into `strings`", Type::str);
  add("const_fn_ref", Intrinsic::constant, {{"function", function_constant}},
      "→ fn: `@name`, or an index into `functions`", Type::fn);
  add("const_heap_ref", Intrinsic::constant, {{"number", literal, Type::u64}},
      "→ heap: the heap object with that number", Type::heap);

  const auto for_locals = [&](const std::string& stem, Intrinsic intrinsic, const char* summary) {
    add(stem, intrinsic, {{"local", local}}, summary);
    up_to(Type::term, [&](Type of, const std::string& name) {
      add(stem + "_" + name, intrinsic, {{"local", local}}, summary, of);
    });
    add(stem + "_string", intrinsic, {{"local", local}}, summary, Type::str);
  };
  for_locals("load", Intrinsic::load, "→ T: pushes a local");
  for_locals("store", Intrinsic::store, "T →: pops into a local");

  add("dup", Intrinsic::dup, {}, "a → a a: copies the top");
  add("drop", Intrinsic::drop, {}, "a →: discards the top");
  add("swap", Intrinsic::swap, {}, "a b → b a: exchanges the top two");
  add("br", Intrinsic::br, {{"target", branch_target}}, "→: jumps");
  add("cond_br", Intrinsic::cond_br, {{"then", branch_target}, {"else", branch_target}},
      "bool or integer →: jumps to `then` if it is not zero, otherwise to `else`");
  add("call", Intrinsic::call, {{"count"}, {"function", call_target}},
      "arguments → results: calls with `count` arguments, the deepest first");
  add("call_indirect", Intrinsic::call_indirect, {{"signature", signature}},
      "arguments fn → results: faults with `bad_type` if the function's signature differs. The "
      "signature may be left out if all functions named by `const_fn_ref` share one");
  add("ret", Intrinsic::ret, {{"count"}}, "results →: returns the top `count` and drops the rest");
  add("halt", Intrinsic::halt, {},
      "results →: ends the run at any depth, with this frame's operands as its results");
  return device;
}

}  // namespace hostel::sst
