#pragma once

#include <atomic>
#include <optional>
#include <utility>

#include "hostel/core/addressee.hpp"
#include "hostel/core/error.hpp"
#include "hostel/core/fault.hpp"
#include "hostel/core/meter.hpp"

namespace hostel {

struct Context;

/// The place of a parked instruction, shared by its callback and its completions.
class Parking : public Shared {
 public:
  /// Pairs with the release in `Completion::operator()`, after the outcome is written.
  bool is_ready() const noexcept { return is_ready_.load(std::memory_order_acquire); }
  /// Routes the outcome as the instruction's effect, or raises its fault.
  virtual void resume(Context& context) = 0;

 protected:
  std::atomic<bool> is_ready_{false};
};

template <class Effect>
class Parker;

/// Resumes a parked instruction with its effect, or with a fault. It may be copied and called from
/// any thread, also after the guest or the runtime has gone. The first call wins. If every copy is
/// destroyed uncalled, the guest faults with `runtime/component`.
template <class Effect>
class Completion {
 public:
  Completion(const Completion& other) noexcept : place_(other.place_) {
    if (place_) place_->completions.fetch_add(1, std::memory_order_relaxed);
  }
  Completion(Completion&&) noexcept = default;
  Completion& operator=(Completion other) noexcept {
    place_.swap(other.place_);
    return *this;
  }
  ~Completion() {
    if (place_ && !place_->is_ready() &&
        place_->completions.fetch_sub(1, std::memory_order_acq_rel) == 1 && place_->claim()) {
      place_->publish();
    }
  }

  void operator()(Result<Effect> outcome) const {
    if (!place_ || !place_->claim()) return;
    place_->outcome.emplace(std::move(outcome));
    place_->publish();
  }

 private:
  friend class Parker<Effect>;
  using Router = void (*)(Context&, Effect&&);

  struct Place final : Parking {
    Place(Router given_router, Ref<Waker> given_waker)
        : router(given_router), waker(std::move(given_waker)) {}

    bool claim() noexcept { return !is_claimed.exchange(true, std::memory_order_relaxed); }
    void publish() noexcept {
      is_ready_.store(true, std::memory_order_release);
      std::exchange(waker, nullptr)->wake();
    }
    void resume(Context& context) override {
      if (!outcome) raise_fault(errors::component, "the host dropped an instruction's completion");
      if (!*outcome) throw Fault{std::move(outcome->error())};
      router(context, std::move(**outcome));
    }

    std::atomic<bool> is_claimed{false};  // Only picks the one writer of `outcome` and `waker`.
    std::atomic<std::uint32_t> completions{1};
    Router router;
    Ref<Waker> waker;
    std::optional<Result<Effect>> outcome;
  };

  explicit Completion(Ref<Place> place) : place_(std::move(place)) {}

  Ref<Place> place_;
};

/// Lets an instruction park. An `execute` that takes one may call `park`, hand the completion to
/// whoever will finish the work, and return `Execution::parked`. The wait counts as wall time.
template <class Effect>
class Parker {
 public:
  using Router = typename Completion<Effect>::Router;

  Parker(Router router, Ref<Parking>& parking, Overseer& overseer)
      : router_(router), parking_(&parking), overseer_(&overseer) {}

  [[nodiscard]] Completion<Effect> park() const {
    auto place = make_ref<typename Completion<Effect>::Place>(router_, overseer_->waker());
    *parking_ = place;
    return Completion<Effect>(std::move(place));
  }

 private:
  Router router_;
  Ref<Parking>* parking_;
  Overseer* overseer_;
};

}  // namespace hostel
