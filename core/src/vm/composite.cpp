#include "hostel/core/vm/composite.hpp"

namespace hostel::detail {

void nest(std::vector<DeviceInfo>& devices, const std::vector<std::string>& names) {
  for (DeviceInfo& device : devices) {
    std::vector<std::string> paths;
    for (const std::string& outer : names) {
      for (const std::string& inner : device.names) paths.emplace_back(outer + "::").append(inner);
    }
    device.names = std::move(paths);
  }
}

}  // namespace hostel::detail
