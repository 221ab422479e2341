#include <fmt/core.h>

#include <algorithm>

#include "hostel/sst/format.hpp"

namespace hostel::sst {
namespace {

// The instructions that differ only in the type after their stem share a row.
struct Row {
  const InstructionInfo* info;
  std::string stem;
  std::string types;
};

std::string stem_of(const InstructionInfo& info) {
  if (info.type == Type::any) return info.mnemonic;
  const std::string suffix = fmt::format("_{}", name_of(info.type));
  if (!info.mnemonic.ends_with(suffix)) return info.mnemonic;
  return info.mnemonic.substr(0, info.mnemonic.size() - suffix.size()) + "_T";
}

std::string usage(const Row& row) {
  std::string text = row.stem;
  for (const OperandInfo& operand : row.info->operands) {
    text += &operand == row.info->operands.data() ? " " : ", ";
    text += fmt::format(fmt::runtime(operand.is_named ? "{0}: <{0}>" : "<{}>"), operand.name);
  }
  return text;
}

std::string meaning(const Row& row) {
  const InstructionInfo& info = *row.info;
  if (info.step == nullptr) return std::string(info.summary);
  const auto spell = [&](Type type) { return type == info.type ? "T" : name_of(type); };
  std::string effect;
  for (const Input& input : info.pops) {
    effect +=
        input.passing == Passing::arguments ? "terms " : fmt::format("{} ", spell(input.type));
  }
  effect += "→";
  for (const Type type : info.pushes) effect += fmt::format(" {}", spell(type));
  return info.summary.empty() ? effect : fmt::format("{}: {}", effect, info.summary);
}

}  // namespace

std::string instruction_reference(const Machine& machine) {
  std::vector<std::pair<std::string, std::vector<Row>>> devices;
  for (const auto& [name, info] : machine.instructions()) {
    const std::string device = name.substr(0, name.rfind("::"));
    if (devices.empty() || devices.back().first != device) devices.push_back({device, {}});
    std::vector<Row>& rows = devices.back().second;
    const std::string stem = stem_of(*info);
    if (rows.empty() || rows.back().stem != stem) rows.push_back({info, stem, {}});
    if (stem != info->mnemonic) rows.back().types += fmt::format(" {}", name_of(info->type));
  }
  std::string text;
  for (const auto& [device, rows] : devices) {
    text +=
        fmt::format("\n## {}\n\n| Instruction | T | Stack and meaning |\n|---|---|---|\n", device);
    for (const Row& row : rows) {
      text += fmt::format("| `{}` |{} | {} |\n", usage(row), row.types, meaning(row));
    }
  }
  return text;
}

}  // namespace hostel::sst
