#include "hostel/codepool/scope_account.hpp"
#include "keys.hpp"

namespace hostel {

Result<> ScopeOptions::set(std::string_view key, const Term& value) {
  if (key == "max_code_pins") return keys::set(max_code_pins, key, value);
  if (key == "max_actors") return keys::set(max_actors, key, value);
  if (key == "heap_words") return keys::set(heap_words, key, value);
  if (key == "rate") return keys::set(rate, value);
  if (key != "priority") {
    return keys::unknown(key, "max_code_pins, max_actors, heap_words, rate and priority");
  }
  if (value != "normal" && value != "latency")
    return keys::bad_value(key, R"("normal" or "latency")");
  priority = value == "latency" ? Priority::latency : Priority::normal;
  return {};
}

Result<> ScopeOptions::check() const {
  return keys::check({{"max_code_pins", max_code_pins.count()},
                      {"max_actors", max_actors.count()},
                      {"heap_words", heap_words.count()}},
                     rate);
}

const std::string& Scope::name() const {
  static const std::string nameless;
  return account_ ? account_->name() : nameless;
}

ScopeStats Scope::stats() const { return account_ ? account_->stats() : ScopeStats(); }

TimePoint RateWindow::spend(const Rate& rate, TimePoint now, std::int64_t reductions) {
  if (start_ == TimePoint()) start_ = now;
  if (const std::int64_t periods = (now - start_) / rate.period; periods > 0) {
    start_ += periods * rate.period;
    spent_ = periods > spent_ / rate.quota ? 0 : spent_ - periods * rate.quota;
  }
  spent_ += reductions;
  const std::int64_t owed = spent_ / rate.quota;
  if (owed == 0) return now;
  return owed > Duration::max() / rate.period ? TimePoint::max()
                                              : after(start_, owed * rate.period);
}

ScopeAccount::ScopeAccount(std::string name, const ScopeOptions& options, std::uint64_t owner)
    : name_(std::move(name)), owner_(owner) {
  configure(options);
}

ScopeOptions ScopeAccount::options() const {
  const std::lock_guard lock(mutex_);
  return options_;
}

void ScopeAccount::configure(const ScopeOptions& options) {
  const std::lock_guard lock(mutex_);
  if (options.rate != options_.rate) window_ = {};
  options_ = options;
  max_actors = options.max_actors.count();
  max_code_pins = options.max_code_pins.count();
  priority = options.priority;
  max_heap_words_ = options.heap_words.count();
  quota_ = options.rate ? options.rate->quota : 0;
}

bool ScopeAccount::try_take_heap(std::int64_t words) noexcept {
  std::int64_t held = heap_words_.load(relaxed);
  while (held + words <= max_heap_words_.load(relaxed)) {
    if (heap_words_.compare_exchange_weak(held, held + words, relaxed)) return true;
  }
  return false;
}

TimePoint ScopeAccount::spend(TimePoint now, std::int64_t spent) {
  const std::lock_guard lock(mutex_);
  return options_.rate ? window_.spend(*options_.rate, now, spent) : now;
}

ScopeStats ScopeAccount::stats() const {
  return {name_, options(), actors, code_pins, heap_words_, reductions.total(0), is_closed};
}

}  // namespace hostel
