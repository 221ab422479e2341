#include "hostel/sst/machine.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "dialects/devices.hpp"

namespace hostel {

struct Machine::Description {
  Description(std::vector<DeviceInfo> given, const std::type_info& given_type, StateMaker maker)
      : devices(std::move(given)), type(&given_type), make_state(maker) {
    static const std::vector<DeviceInfo>& standard = *new std::vector<DeviceInfo>{
        sst::program_device(first_standard_code), sst::cpu_device(first_standard_code + 1),
        sst::term_device(first_standard_code + 2), sst::actor_device(first_standard_code + 3),
        sst::host_device(first_standard_code + 4)};
    for (const DeviceInfo& device : standard) add(device, true);
    for (const DeviceInfo& device : devices) add(device, false);
  }

  void add(const DeviceInfo& device, bool is_standard) {
    for (const InstructionInfo& info : device.instructions) {
      const auto spell = [&](const std::string& name, const char* separator) {
        return name + "::" + std::string(device.dialect) + separator + info.mnemonic;
      };
      const auto accept = [&](std::string spelling) {
        index.emplace(spellings.emplace_back(std::move(spelling)), entries.size());
      };
      for (const std::string& name : device.names) {
        accept(spell(name, "::"));
        accept(spell(name, "."));
      }
      if (is_standard) {
        accept(info.mnemonic);
        accept("cpu::cpu." + info.mnemonic);  // The earlier spelling had one device for all.
      }
      entries.push_back({spell(device.names.front(), "::"), &info});
    }
  }

  std::vector<DeviceInfo> devices;
  const std::type_info* type;
  StateMaker make_state;
  std::vector<Entry> entries;
  std::deque<std::string> spellings;
  boost::unordered_flat_map<std::string_view, std::size_t> index;
};

Machine::Machine() {
  static const Machine standard({}, typeid(void), nullptr);
  description_ = standard.description_;
}

Machine::Machine(std::vector<DeviceInfo> devices, const std::type_info& type, StateMaker maker)
    : description_(new Description(std::move(devices), type, maker)) {}

const std::vector<Machine::Entry>& Machine::instructions() const { return description_->entries; }

const Machine::Entry* Machine::find(std::string_view spelling) const {
  const auto found = description_->index.find(spelling);
  return found == description_->index.end() ? nullptr : &description_->entries[found->second];
}

const std::type_info& Machine::type() const { return *description_->type; }

std::unique_ptr<MachineState> Machine::make_state() const {
  return description_->make_state != nullptr ? description_->make_state() : nullptr;
}

}  // namespace hostel
