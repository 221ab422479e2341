#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>
#include <numeric>

#include "routes/call.hpp"

namespace hostel::service::routes {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;
using Labels = std::vector<ClientMetric::Label>;

// Pairs of scope and program past this many are added up under "(other)".
constexpr std::size_t most_series = 1'000;

double seconds(std::chrono::duration<double> time) { return time.count(); }

void fold_excess(std::vector<ProgramStats>& all) {
  if (all.size() <= most_series) return;
  ProgramStats other{"(other)", "(other)"};
  for (const ProgramStats& each : std::span(all).subspan(most_series)) {
    for (const auto member :
         {&ProgramStats::actors, &ProgramStats::mailbox, &ProgramStats::calls,
          &ProgramStats::reductions, &ProgramStats::restarts, &ProgramStats::dropped_casts}) {
      other.*member += each.*member;
    }
    for (std::size_t i = 0; i < each.faults.size(); ++i) other.faults[i] += each.faults[i];
    for (std::size_t i = 0; i < each.latencies.size(); ++i) other.latencies[i] += each.latencies[i];
    other.latency_sum += each.latency_sum;
  }
  all.resize(most_series);
  all.push_back(std::move(other));
}

class Exposition {
 public:
  void family(const char* name, const char* help, MetricType type) {
    families_.push_back({std::string("hostel_") + name, help, type, {}});
  }

  ClientMetric& add(Labels labels, std::integral auto value) {
    ClientMetric& metric = families_.back().metric.emplace_back();
    metric.label = std::move(labels);
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
    return metric;
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

Labels labels_of(const ProgramStats& stats) {
  return {{"scope", printable(stats.scope, 255)}, {"program", printable(stats.program, 255)}};
}

void add_programs(Exposition& out, const std::vector<ProgramStats>& programs) {
  const auto add = [&](const char* name, const char* help, MetricType type,
                       std::int64_t ProgramStats::*member) {
    out.family(name, help, type);
    for (const ProgramStats& each : programs) out.add(labels_of(each), each.*member);
  };
  add("actors", "Live actors", MetricType::Gauge, &ProgramStats::actors);
  add("mailbox_messages", "Messages that wait", MetricType::Gauge, &ProgramStats::mailbox);
  add("calls_total", "Calls handled", MetricType::Counter, &ProgramStats::calls);
  add("reductions_total", "Reductions of finished callbacks", MetricType::Counter,
      &ProgramStats::reductions);
  add("restarts_total", "Restarts by supervisors", MetricType::Counter, &ProgramStats::restarts);
  add("dropped_casts_total", "Messages unread at an exit", MetricType::Counter,
      &ProgramStats::dropped_casts);

  out.family("faults_total", "Faults of actors", MetricType::Counter);
  for (const ProgramStats& each : programs) {
    for (std::size_t category = 0; category < each.faults.size(); ++category) {
      if (each.faults[category] == 0) continue;
      out.add(labels_of(each), each.faults[category])
          .label.push_back({"category", std::string(name_of(static_cast<Category>(category)))});
    }
  }

  out.family("callback_seconds", "From start to end of one callback in 64", MetricType::Histogram);
  for (const ProgramStats& each : programs) {
    ClientMetric::Histogram& histogram = out.add(labels_of(each), 0).histogram;
    histogram.sample_sum = seconds(each.latency_sum);
    for (std::size_t i = 0; i < each.latencies.size(); ++i) {
      histogram.sample_count += each.latencies[i];
      histogram.bucket.push_back(
          {histogram.sample_count, i < latency_bounds.size()
                                       ? seconds(latency_bounds[i])
                                       : std::numeric_limits<double>::infinity()});
    }
  }
}

void add_pool(Exposition& out, const CodePool& pool) {
  const PoolStats stats = pool.stats();
  const auto add = [&](const char* name, const char* help, MetricType type, auto value) {
    out.family(name, help, type);
    out.add({}, value);
  };
  add("pool_slots", "Slots of the code pool", MetricType::Gauge, stats.options.slots);
  add("pool_slots_used", "Slots that hold code", MetricType::Gauge, stats.used.size());
  add("pool_bytes", "Bytes of that code", MetricType::Gauge, stats.bytes);
  add("pool_compiles_total", "Programs compiled", MetricType::Counter, stats.compiles);
  add("pool_evictions_total", "Programs evicted", MetricType::Counter, stats.evictions);

  std::vector<Scope> scopes = pool.scopes();
  scopes.resize(std::min(scopes.size(), 2 * most_series));
  out.family("scope_heap_words", "Words held for a scope's guests and mailboxes",
             MetricType::Gauge);
  for (const Scope& scope : scopes)
    out.add({{"scope", printable(scope.name(), 255)}}, scope.stats().heap_words);
  out.family("scope_code_pins", "Slots that a scope pins", MetricType::Gauge);
  for (const Scope& scope : scopes)
    out.add({{"scope", printable(scope.name(), 255)}}, scope.stats().code_pins);
}

}  // namespace

Result<> get_metrics(Call& call) {
  std::vector<ProgramStats> programs = call.deployment.runtime.program_stats();
  fold_excess(programs);
  Exposition out;
  add_programs(out, programs);
  add_pool(out, call.deployment.runtime.pool());
  call.respond({200, out.text(), "text/plain; version=0.0.4; charset=utf-8"});
  return {};
}

}  // namespace hostel::service::routes
