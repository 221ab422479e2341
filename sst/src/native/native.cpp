#include "native/emitter.hpp"
#include "native/executable_memory.hpp"

namespace hostel::sst {
namespace {

using namespace native;

#if defined(__x86_64__)
constexpr bool is_supported = true;
#else
constexpr bool is_supported = false;
#endif

// Jumps reach 2 GiB.
constexpr std::size_t most_bytes = std::size_t{1} << 30;

// The code starts with this. Given a routine it calls it, and given null it resumes the fiber.
using Gate = Status (*)(Fiber&, const std::uint8_t* routine);

void emit_gate(Image& image) {
  Assembler& code = image.code;
  const std::array saved{rbx, rbp, r12, r13, r14, r15};
  for (const Reg64& reg : saved) code.push(reg);
  code.mov(r15, rdi);
  code.mov(r14, field::fuel());
  code.mov(rbp, field::frame());
  code.test(rsi, rsi);
  const std::uint32_t enters = code.skip_if(Condition::not_equal);
  code.jmp(field::resume_via());
  code.land(enters);
  code.call(rsi);
  code.mov(field::io(0), rax);
  code.mov(field::fuel(), r14);
  code.xor_(eax, eax);
  code.bind(image.leave);
  for (auto reg = saved.rbegin(); reg != saved.rend(); ++reg) code.pop(*reg);
  code.ret();
}

class Native final : public Code {
 public:
  Native(const Module& given, Unit& given_unit, ExecutableMemory memory,
         std::vector<std::uint32_t> entries, std::vector<ReturnPoint> return_points)
      : Code(given, std::move(given_unit)),
        memory_(std::move(memory)),
        start_(memory_.pages().data()),
        entries_(std::move(entries)),
        return_points_(std::move(return_points)) {}

  Status enter(Fiber& fiber, std::uint32_t function) const noexcept override {
    return pass_gate(fiber, start_ + entries_[function]);
  }
  Status resume(Fiber& fiber) const noexcept override { return pass_gate(fiber, nullptr); }

  std::uint32_t site_of(Word resume_at) const noexcept override {
    const Word offset = resume_at - std::bit_cast<Word>(start_);
    return std::partition_point(return_points_.begin(), return_points_.end(),
                                [&](const ReturnPoint& point) { return point.offset < offset; })
        ->site;
  }

  Engine engine() const override { return Engine::native; }
  std::size_t bytes() const override {
    return memory_.pages().size() + return_points_.size() * sizeof(ReturnPoint);
  }

 private:
  Status pass_gate(Fiber& fiber, const std::uint8_t* routine) const noexcept {
    return std::bit_cast<Gate>(start_)(fiber, routine);
  }

  ExecutableMemory memory_;
  const std::uint8_t* start_;
  std::vector<std::uint32_t> entries_;
  std::vector<ReturnPoint> return_points_;  // Ascending.
};

std::shared_ptr<const Code> assemble(const Module& module, Unit& unit,
                                     const std::vector<Routine>& routines, std::size_t max_bytes) {
  const auto count = static_cast<std::uint32_t>(routines.size());
  Assembler code;
  Image image{code,
              module.listing(),
              unit,
              max_bytes,
              code.new_labels(count),
              code.new_labels(),
              code.new_labels(),
              {}};
  emit_gate(image);
  for (std::uint32_t i = 0; i < count; ++i) Emitter(image, routines[i], i).emit();
  code.bind(image.entry_table);
  std::vector<std::uint32_t> entries;
  for (std::uint32_t i = 0; i < count; ++i) {
    code.distance_to(image.entry_of(i));
    entries.push_back(code.place_of(image.entry_of(i)));
  }
  std::optional<ExecutableMemory> memory = ExecutableMemory::of(code.finish());
  if (!memory) return nullptr;
  return std::make_shared<const Native>(module, unit, std::move(*memory), std::move(entries),
                                        std::move(image.return_points));
}

}  // namespace

std::shared_ptr<const Code> make_native(const Module& module, Unit& unit,
                                        const std::vector<Routine>& routines,
                                        std::size_t max_bytes) {
  if (!is_supported) return nullptr;
  try {
    return assemble(module, unit, routines, std::min(max_bytes, most_bytes));
  } catch (const Xbyak::Error& error) {
    if (error == Xbyak::ERR_CANT_ALLOC) throw std::bad_alloc();
    throw;
  }
}

}  // namespace hostel::sst
