#include "support/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <random>
#include <vector>

namespace hostel::test {
namespace {

// A scalar type, or what a term is meant to be. Terms are mostly used as what they are meant to
// be, so that programs get far.
enum Sort : std::uint8_t { i32, i64, u32, u64, f32, f64, boolean, list, map, text, any, sorts };

constexpr std::array sort_names{"i32",  "i64",  "u32", "u64",  "f32", "f64",
                                "bool", "list", "map", "text", "any"};

const char* type_of(Sort sort) { return sort < list ? sort_names.at(sort) : "term"; }

struct Heading {
  std::vector<Sort> parameters;
  std::vector<Sort> results;
};

// `rule` is SST in which `<sort>` stands for an expression, `<T>` for one of the sort being made,
// and `#` for that sort's name.
using Rules = std::vector<std::string_view>;

class Generator {
 public:
  Generator(std::uint64_t seed, bool uses_host) : random_(seed), uses_host_(uses_host) {}

  std::string run() {
    const bool has_terms = !chance(4);
    headings_.resize(1 + below(4));
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      sorts_ = has_terms && (i == 0 || !chance(3)) ? sorts : list;
      function_sorts_.push_back(sorts_);
      headings_[i].parameters.resize(i == 0 ? 0 : below(4));
      headings_[i].results.resize(i == 0 ? 4 : chance(3) ? below(4) : 1);
      for (Sort& sort : headings_[i].parameters) sort = some_sort();
      for (Sort& sort : headings_[i].results) sort = some_sort();
    }
    for (function_ = 0; function_ < headings_.size(); ++function_) write_function();
    return std::move(text_);
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  bool chance(std::size_t one_in) { return below(one_in) == 0; }
  Sort some_sort() { return static_cast<Sort>(below(sorts_)); }
  std::string_view pick(const Rules& choices) { return choices[below(choices.size())]; }
  std::string label() { return fmt::format("@l{}", labels_++); }
  std::string local(Sort sort) {
    return fmt::format("${}_{}", sort_names.at(sort), below(locals_each_));
  }

  template <class... Args>
  void emit(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }

  static std::string types(const std::vector<Sort>& all) {
    std::vector<const char*> names;
    names.reserve(all.size());
    for (const Sort sort : all) names.push_back(type_of(sort));
    return fmt::format("({})", fmt::join(names, ", "));
  }

  void write_function() {
    const Heading& heading = headings_[function_];
    const bool is_small = function_ > 0 && chance(2);
    sorts_ = function_sorts_[function_];
    locals_each_ = is_small ? 1 : chance(8) ? 14 : 1 + below(3);
    std::vector<std::string> parameters;
    for (const Sort sort : heading.parameters)
      parameters.push_back(fmt::format("p{}: {}", parameters.size(), type_of(sort)));
    emit("fn @{}({}) -> {} {{", function_ == 0 ? "main" : fmt::format("f{}", function_),
         fmt::join(parameters, ", "), types(heading.results));
    for (std::size_t i = 0; i < locals_each_ && sorts_ == sorts; ++i) {
      emit(
          "make [1, two, [3]] store $list_{0} make {{a: 1, 2: b}} store $map_{0} make \"some "
          "text\" store $text_{0}",
          i);
    }
    for (std::size_t i = 0; i < parameters.size(); ++i)
      emit("load $p{} store_{} {}", i, type_of(heading.parameters[i]),
           local(heading.parameters[i]));
    statements(is_small ? below(2) : 2 + below(8), is_small ? 1 : 3);
    leave(is_small ? 1 : 2);
    emit("}}");
  }

  void leave(int depth) {
    if (chance(6)) expression(some_sort(), 0);
    for (const Sort sort : headings_[function_].results) expression(sort, chance(2) ? 0 : depth);
    emit("{}", chance(40) ? "halt" : fmt::format("ret {}", headings_[function_].results.size()));
  }

  void statements(std::size_t count, int depth) {
    while (count-- > 0) statement(depth);
  }

  void statement(int depth) {
    const Sort sort = some_sort();
    const std::string yes = label();
    const std::string no = label();
    const std::string end = label();
    switch (depth <= 0 ? 0 : below(14)) {
      case 5:
      case 6:
        expression(chance(4) ? static_cast<Sort>(below(4)) : boolean, depth - 1);
        emit("cond_br {0}, {1} label {0}", yes, no);
        statements(below(3), depth - 1);
        chance(8) ? leave(0) : emit("br {}", end);
        emit("label {}", no);
        statements(below(2), depth - 1);
        return emit("label {}", end);
      case 7: {
        const std::string counter = "$n" + end.substr(1);
        emit(
            "const_i64 {0} store {1} label {2} load {1} const_i64 0 gt_i64 cond_br {3}, {4} label "
            "{3}",
            chance(6) ? 33 + below(40) : below(5), counter, no, yes, end);
        statements(1 + below(3), depth - 1);
        return emit("load {0} const_i64 1 sub_i64 store {0} br {1} label {2}", counter, no, end);
      }
      case 8:
        expression(sort, depth - 1);
        statements(1 + below(2), depth - 1);
        return emit("{}",
                    chance(3) ? "drop" : fmt::format("store_{} {}", type_of(sort), local(sort)));
      case 9:
      case 10:
        if (sorts_ != sorts) break;
        expression(chance(2) ? list : static_cast<Sort>(list + below(4)),
                   chance(2) ? 0 : depth - 1);
        bound_.clear();
        emit("match {}, {}", pattern(2), end);
        statements(below(2), depth - 1);
        return emit("label {}", end);
      case 11:
      case 12:
        if (sorts_ == sorts) return update(depth - 1);
        break;
      case 13:
        if (sorts_ != sorts) return call(std::nullopt, depth - 1);
        return expand(chance(30) ? "<any> fail"
                      : uses_host_ && chance(2)
                          ? pick({"self monitor <any> reply", "<text> monitor demonitor",
                                  "self <any> send drop"})
                          : "<any> print",
                      any, depth - 1);
      default: break;
    }
    expression(sort, depth);
    emit("store_{} {}", type_of(sort), local(sort));
  }

  // A local that is changed and stored back, which is when an update can be in place.
  void update(int depth) {
    const Sort sort = static_cast<Sort>(list + below(3));
    const std::string changed = local(sort);
    emit("load {}", changed);
    expand(sort == list ? pick({"<any> push", "<any> push", "<list> concat",
                                "<any> push const_i64 0 <any> put", "<any> push pop drop"})
           : sort == map
               ? pick({"<i32> <any> put", "<text> <any> put", "<text> remove", "<map> concat"})
               : "<text> concat const_i64 0 const_i64 90 slice",
           sort, depth);
    emit("store {}", changed);
  }

  void call(std::optional<Sort> wanted, int depth) {
    std::vector<std::size_t> callees;
    for (std::size_t i = function_ + 1; i < headings_.size(); ++i) {
      const std::vector<Sort>& results = headings_[i].results;
      const bool is_usable = sorts_ == sorts || function_sorts_[i] == list;
      if (is_usable && (!wanted || (!results.empty() && results[0] == *wanted)))
        callees.push_back(i);
    }
    if (callees.empty()) return wanted ? expression(*wanted, 0) : void();
    const std::size_t callee = callees[below(callees.size())];
    const Heading& heading = headings_[callee];
    for (const Sort sort : heading.parameters) expression(sort, depth);
    if (chance(4)) {
      emit("const_fn_ref @f{} call_indirect {} -> {}", callee, types(heading.parameters),
           types(heading.results));
    } else {
      emit("call {}, @f{}", heading.parameters.size(), callee);
    }
    for (std::size_t i = heading.results.size(); i > (wanted ? 1 : 0); --i) {
      emit("store_{} {}", type_of(heading.results[i - 1]), local(heading.results[i - 1]));
    }
  }

  std::string constant(Sort sort) {
    if (sort == boolean) return chance(2) ? "true" : "false";
    if (sort >= f32)
      return std::string(chance(6) ? pick({"inf", "-inf", "nan", "-0.0", "1e30", "1e-40", "9.3e18"})
                                   : pick({"0.0", "1.0", "-2.5", "0.1", "7.0"}));
    const std::uint64_t near_power = (std::uint64_t{1} << below(64)) + below(3) - 1;
    const std::uint64_t bits = chance(2)   ? below(12) - (sort <= i64 ? 2 : 0)
                               : chance(2) ? near_power
                                           : random_() >> below(64);
    if (sort == i32) return std::to_string(static_cast<std::int32_t>(bits));
    if (sort == u32) return std::to_string(static_cast<std::uint32_t>(bits));
    return sort == i64 ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
  }

  std::string_view leaf() {
    return pick({"1", "two", "3", "null", "true", "2.5", "\"a string of some length\"",
                 "4611686018427387904", "[]", "{}", "a"});
  }

  std::string shape(Sort sort, int depth) {
    if (sort == text)
      return std::string(
          pick({"\"\"", "a", "\"a,b,,c\"", "seven77", "eight888", R"("[1, {\"k\": 2.5}]")"}));
    if (sort == any && (depth <= 0 || !chance(4))) {
      return chance(2) ? std::string(leaf())
                       : local(chance(8) ? some_sort() : static_cast<Sort>(boolean + below(5)));
    }
    const bool is_map = sort == map || (sort == any && chance(3));
    std::vector<std::string> items(chance(16) ? 15 + below(25) : below(4));
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (is_map)
        items[i] = fmt::format("{}{}: ", pick({"", "k", "a_long_key_"}), items.size() - i);
      items[i] += shape(any, depth - 1);
    }
    return fmt::format("{}{}{}", is_map ? "{" : "[", fmt::join(items, ", "), is_map ? "}" : "]");
  }

  std::string pattern(int depth) {
    if (depth > 0 && (depth == 2 || chance(4)) && !chance(6)) {
      if (chance(4))
        return fmt::format("{{{}: {}}}", pick({"a", "2", "k1", "a_long_key_1"}),
                           pattern(depth - 1));
      std::vector<std::string> items(below(4));
      for (std::string& item : items) item = pattern(depth - 1);
      if (chance(2)) items.emplace_back("..");
      return fmt::format("[{}]", fmt::join(items, ", "));
    }
    if (chance(6))
      return std::string(chance(2) ? leaf()
                                   : pick({"_", "_:actor", "_:ref", "_:bool", "_:string"}));
    if (chance(8)) return "^" + local(chance(2) ? i32 : any);
    constexpr std::array<std::pair<Sort, const char*>, 7> kinds{{{i64, ":int"},
                                                                 {f64, ":float"},
                                                                 {boolean, ":bool"},
                                                                 {list, ":list"},
                                                                 {map, ":map"},
                                                                 {text, ":string"},
                                                                 {any, ""}}};
    const auto [sort, kind] = kinds.at(std::min(below(12), kinds.size() - 1));
    std::string name = local(sort);
    if (std::find(bound_.begin(), bound_.end(), name) != bound_.end()) return "_";
    return bound_.emplace_back(std::move(name)) + kind;
  }

  void expression(Sort sort, int depth) {
    if (depth <= 0 || chance(6)) {
      if (!chance(3)) return emit("load_{} {}", type_of(sort), local(sort));
      return sort < list ? emit("const_{} {}", type_of(sort), constant(sort))
                         : emit("make {}", shape(sort, 2));
    }
    if (chance(8)) return call(sort, depth - 1);
    if (chance(12)) {
      const std::string yes = label();
      const std::string no = label();
      const std::string end = label();
      return expand(
          fmt::format("<bool> cond_br {0}, {1} label {0} <T> br {2} label {1} <T> label {2}", yes,
                      no, end),
          sort, depth - 1);
    }
    expand(chance(6) ? pick({"<T> <?> swap swap drop", "<?> <T> swap drop", "<T> dup drop",
                             "<T> dup swap drop"})
                     : rule_for(sort),
           sort, depth - 1);
  }

  std::string_view rule_for(Sort sort) {
    if (sort < list && chance(6)) {
      return chance(3) ? pick({"<scalar> <scalar> heap_alloc 2 const_u64 1 get_item store_# $raw_# "
                               "load $raw_#",
                               "const_u64 2 heap_reserve <scalar> heap_push dup heap_len swap "
                               "heap_dealloc convert #",
                               "const_u64 1 heap_reserve drop const_heap_ref 0 heap_len convert #"})
                       : "<scalar> convert #";
    }
    if (sort < list && sorts_ == sorts && chance(4)) {
      if (sort == i64)
        return pick({"<list> len", "<map> len", "<text> len", "<any> <any> compare",
                     "<text> <text> const_i64 0 find", "<i64> unbox i64",
                     "<list> <i64> push pop swap drop unbox i64"});
      if (sort == boolean)
        return pick(
            {"<any> <any> equal", "<map> <text> has", "<list> <i32> has", "<bool> box unbox bool"});
      if (sort == u64 || sort == f64)
        return pick({"<u32> box unbox #", "<u32> unbox #", "<T> box unbox #"});
    }
    if (sort <= u64) {
      if (sort <= i64 && chance(12)) return "<T> neg_#";
      return pick({"<T> <T> add_#", "<T> <T> sub_#", "<T> <T> mul_#", "<T> dup mul_#",
                   "<T> <T> swap sub_#", "<T> <T> const_# 1 bitor_# div_#",
                   "<T> <T> const_# 1 bitor_# rem_#", "<T> <const> div_#", "<T> <const> rem_#",
                   "<T> <integer> shl_#", "<T> <integer> shr_#", "<T> <integer> rol_#",
                   "<T> <integer> ror_#", "<T> <T> bitand_#", "<T> <T> bitor_#",
                   "<T> <T> bitxor_#"});
    }
    if (sort == f64 && chance(4)) return pick({"<T> sqrt_f64", "<T> floor_f64", "<T> abs_f64"});
    if (sort <= f64)
      return pick({"<T> <T> add_#", "<T> <T> sub_#", "<T> <T> mul_#", "<T> <T> div_#",
                   "<T> <T> rem_#", "<T> neg_#"});
    if (sort == boolean)
      return pick({"<bool> not", "<integer> not", "<bool> <integer> and", "<bool> <bool> or",
                   "<integer> <bool> xor", "<compare>", "<compare>", "<compare>", "<compare>"});
    if (sort == list)
      return pick({"<list> <any> push", "<list> <list> concat", "<list> sort", "<map> keys",
                   "<list> <i32> <i32> slice", "<text> <text> split", "<text> from_json",
                   "<list> dup push", "<list> <any> push const_i64 0 <any> put",
                   "<list> <any> push pop drop"});
    if (sort == map)
      return pick({"<map> <text> <any> put", "<map> <i64> <any> put", "<map> <text> remove",
                   "<map> <map> concat"});
    if (sort == text)
      return pick({"<text> <text> concat", "<any> to_json", "<text> make \",\" split <text> join",
                   "<text> const_i64 1 <i32> slice", "const_string \"a constant\" box",
                   "const_string \"s\" store $str load $str box"});
    if (uses_host_ && chance(3)) {
      return pick({"<any> <i32> invoke \"echo\", 2", "<any> syscall \"park\", 1",
                   "<any> invoke_async \"echo\", 1 drop make sent", "<text> whereis",
                   "<text> <any> cast box", "<text> <any> const_i64 5 request", "now_ms box",
                   "const_i64 9 <any> send_after cancel_timer box"});
    }
    return pick({"<list>", "<map>", "<text>", "<i32> box", "<i64> box",
                 "<list> <any> push const_i64 0 get", "<list> <any> push make 0 get",
                 "<list> <i32> <any> get_or", "<map> <text> <any> get_or",
                 "<map> make 7 <any> put const_i64 7 get"});
  }

  void expand(std::string_view rule, Sort made, int depth) {
    while (!rule.empty()) {
      const std::size_t special = std::min(rule.size(), rule.find_first_of("<#"));
      text_ += rule.substr(0, special);
      rule.remove_prefix(special);
      if (rule.starts_with('#')) {
        text_ += type_of(made);
        rule.remove_prefix(1);
      } else if (!rule.empty()) {
        const std::string_view hole = rule.substr(1, rule.find('>') - 1);
        rule.remove_prefix(hole.size() + 2);
        fill(hole, made, depth);
      }
    }
    text_ += '\n';
  }

  void fill(std::string_view hole, Sort made, int depth) {
    if (hole == "const") {
      const std::string divisor = constant(made);
      return emit("const_{} {}", type_of(made), divisor == "0" && !chance(10) ? "3" : divisor);
    }
    if (hole == "compare")
      return expand(fmt::format("<T> <T> {}_#", pick({"eq", "ne", "lt", "gt", "le", "ge"})),
                    static_cast<Sort>(below(boolean)), depth);
    auto sort = static_cast<Sort>(std::find(sort_names.begin(), sort_names.end(), hole) -
                                  sort_names.begin());
    if (hole == "T") sort = made;
    if (hole == "?") sort = some_sort();
    if (hole == "scalar") sort = static_cast<Sort>(below(list));
    if (hole == "integer") sort = static_cast<Sort>(below(f32));
    if (hole != "T" && sort >= list && chance(300)) sort = any;
    expression(sort, depth);
  }

  std::mt19937_64 random_;
  bool uses_host_;
  std::string text_ = "sst v1\n";
  std::vector<Heading> headings_;
  std::vector<Sort> function_sorts_;
  std::vector<std::string> bound_;
  std::size_t function_ = 0;
  std::size_t locals_each_ = 1;
  std::size_t labels_ = 0;
  Sort sorts_ = sorts;  // The current function uses only those before this.
};

}  // namespace

std::string generate_program(std::uint64_t seed, bool uses_host) {
  return Generator(seed, uses_host).run();
}

}  // namespace hostel::test
