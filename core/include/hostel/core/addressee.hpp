#pragma once

#include <cstdint>

#include "hostel/core/shared.hpp"

namespace hostel {

/// Whoever resumes a parked callback.
class Waker : public Shared {
 public:
  /// May be called from any thread, more than once, and after the callback has ended.
  virtual void wake() noexcept = 0;
};

/// What an actor term points to. The actor folder gives it a mailbox.
class Addressee : public Waker {
 public:
  /// Unique in this process; actor terms compare by it.
  std::uint64_t id() const { return id_; }

 protected:
  Addressee();

 private:
  std::uint64_t id_;
};

/// A number that this process never gives twice, for refs. Thread-safe.
std::uint64_t unique_id();

}  // namespace hostel
