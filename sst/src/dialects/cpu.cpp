// cpu::cpu: makes a component of each operation.

#include "dialects/cpu_operations.hpp"
#include "dialects/devices.hpp"
#include "hostel/core/vm/composite.hpp"

namespace hostel::sst {
namespace {

using namespace cpu;

template <class I, class Message = typename I::Message>
struct Cpu;

template <class I, class... Ts>
struct Cpu<I, PopFromStack<Ts...>> {
  static constexpr bool is_quick = true;

  static auto execute(const I&, PopFromStack<Ts...> in) noexcept(noexcept(I::apply(Ts()...))) {
    return PushToStack<decltype(I::apply(Ts()...))>(
        std::apply([](Ts... values) { return I::apply(values...); }, std::tuple<Ts...>(in)));
  }
};

template <std::floating_point T>
struct Cpu<Rem<T>, PopFromStack<T, T>> {
  static constexpr bool is_quick = true;

  static PushToStack<T> execute(const Rem<T>&, PopFromStack<T, T> in, Context& context) {
    return Rem<T>::apply(std::get<0>(in), std::get<1>(in), context);
  }
};

}  // namespace

DeviceInfo cpu_device(std::uint8_t code) {
  DeviceInfo device{{"cpu"}, code, "cpu", {}};
  for_each_operation(
      [&]<class I>(I) { device.instructions.push_back(detail::describe_stateless<Cpu<I>, I>()); });
  device.instructions.push_back(
      control("convert", Intrinsic::convert, {{"type", OperandKind::type}},
              "number or bool → type: integers wrap; a float saturates, and NaN gives 0"));
  extend(device, scalar_heap_instructions());
  return device;
}

}  // namespace hostel::sst
