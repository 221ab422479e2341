#pragma once

#include "hostel/core/vm/instruction.hpp"

namespace hostel::sst {

DeviceInfo program_device(std::uint8_t code);
DeviceInfo cpu_device(std::uint8_t code);
DeviceInfo term_device(std::uint8_t code);
DeviceInfo actor_device(std::uint8_t code);
DeviceInfo host_device(std::uint8_t code);

/// Adds the instructions of another stateless component to a device.
void extend(DeviceInfo& device, DeviceInfo more);

/// An instruction that has no `execute`, because the engines or other instructions carry it out.
/// Its summary starts with its stack effect.
InstructionInfo control(std::string mnemonic, Intrinsic intrinsic,
                        std::vector<OperandInfo> operands, std::string_view summary);

// Parts of the cpu and term devices.
DeviceInfo scalar_heap_instructions();
DeviceInfo collection_instructions();
DeviceInfo text_instructions();

}  // namespace hostel::sst
