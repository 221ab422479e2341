#pragma once

#include <memory>

#include "hostel/codepool/scope.hpp"
#include "hostel/sst/code.hpp"

namespace hostel {

struct PoolEntry;

/// For the runtime: keeps a program's code in its slot. The pin's scope must outlive it.
class Pin {
 public:
  Pin() = default;
  Pin(Pin&&) noexcept = default;
  Pin& operator=(Pin other) noexcept {
    entry_.swap(other.entry_);
    std::swap(scope_, other.scope_);
    return *this;
  }
  ~Pin();

  explicit operator bool() const { return entry_ != nullptr; }
  const sst::Code& code() const;

 private:
  friend class Slots;
  Pin(std::shared_ptr<PoolEntry> entry, ScopeAccount* scope)
      : entry_(std::move(entry)), scope_(scope) {}

  std::shared_ptr<PoolEntry> entry_;
  ScopeAccount* scope_ = nullptr;
};

}  // namespace hostel
