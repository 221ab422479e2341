#pragma once

#include <atomic>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <cstdint>
#include <utility>

#include "hostel/core/heap/blocks.hpp"

namespace hostel {

/// The base of objects that several threads hold through `Ref`.
class Shared : public heap::Pooled {
 public:
  Shared() = default;
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  virtual ~Shared() = default;

  // A new holder got the object from an old one, so adding needs no order.
  friend void intrusive_ptr_add_ref(const Shared* shared) noexcept {
    shared->holders_.fetch_add(1, std::memory_order_relaxed);
  }
  // The last holder must see every other holder's writes before it destroys the object.
  friend void intrusive_ptr_release(const Shared* shared) noexcept {
    if (shared->holders_.load(std::memory_order_acquire) == 1 ||
        shared->holders_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
      shared->destroy();
    }
  }

 private:
  void destroy() const noexcept;

  mutable std::atomic<std::uint32_t> holders_{1};
};

template <class T>
using Ref = boost::intrusive_ptr<T>;

template <class T, class... Args>
Ref<T> make_ref(Args&&... args) {
  return Ref<T>(new T(std::forward<Args>(args)...), false);
}

}  // namespace hostel
