// Each body goes into the loop of ../guests/sweep.sst, which sets the locals that it uses. A time
// includes that of the loop, which is the first row.

#include "cases.hpp"

namespace hostel::bench {
namespace {

struct Instruction {
  std::string_view name;
  std::string_view body;
  Job job = Job::constant;
};

constexpr Job linear = Job::linear;

// clang-format off
constexpr Instruction instructions[] = {
    {"empty loop", ""},
    {"dup swap drop", "load $x load $at swap dup drop add_i64 store $x"},
    {"call ret", "load $x call 1, @next store $x"},
    {"call_indirect", "load $x const_fn_ref @next call_indirect (i64) -> i64 store $x"},
    {"add sub neg i64", "load $x load $seven add_i64 load $at sub_i64 neg_i64 store $x"},
    {"add sub neg i32", "load $x32 load $seven32 add_i32 neg_i32 load $seven32 sub_i32 store $x32"},
    {"mul i64", "load $x load $at add_i64 load $seven mul_i64 store $x"},
    {"div rem i64", "load $at load $seven div_i64 load $seven rem_i64 load $x add_i64 store $x"},
    {"div rem u64", "load $at convert u64 load $seven convert u64 div_u64 const_u64 7 rem_u64 convert i64 store $x"},
    {"div rem i32", "load $at convert i32 load $seven32 div_i32 load $seven32 rem_i32 store $x32"},
    {"shl shr rol ror", "load $x load $seven shl_i64 load $at shr_i64 load $at rol_i64 load $seven ror_i64 store $x"},
    {"bitand bitor bitxor", "load $x load $at bitxor_i64 load $seven bitor_i64 load $size bitand_i64 store $x"},
    {"not and or xor", "load $x not load $at and load $seven xor load $x or convert i64 store $x"},
    {"comparisons i64", "load $x load $at lt_i64 load $at load $seven eq_i64 xor convert i64 store $x"},
    {"comparisons f64", "load $f load $sevenf lt_f64 load $f load $sevenf ne_f64 xor convert f64 store $f"},
    {"add sub mul neg f64", "load $sevenf load $sevenf mul_f64 load $f add_f64 neg_f64 load $sevenf sub_f64 store $f"},
    {"add mul div f32", "load $sevenf32 load $sevenf32 mul_f32 load $f32 add_f32 load $sevenf32 div_f32 store $f32"},
    {"div f64", "load $at convert f64 load $sevenf div_f64 store $f"},
    {"rem f64", "load $f const_f64 100.5 add_f64 load $sevenf rem_f64 store $f"},
    {"sqrt abs", "load $at convert f64 abs_f64 sqrt_f64 store $f"},
    {"floor", "load $at convert f64 floor_f64 store $f"},
    {"convert f64 i64", "load $at convert f64 convert i64 store $x"},
    {"convert f64 u64", "load $at convert u64 convert f64 convert u64 convert i64 store $x"},
    {"heap_alloc heap_dealloc", "load $x load $at heap_alloc 2 heap_dealloc"},
    {"heap_reserve heap_push", "const_u64 4 heap_reserve load $at heap_push heap_dealloc"},
    {"get_item heap_len", "load $object const_u64 1 get_item load $object heap_len add_u64 convert i64 store $x"},

    {"make constant", "make {a: [1, 2, 3]} store $out"},
    {"make list", "make [ok, $at, $records] store $out"},
    {"make map", "make {id: $at, items: $records} store $out"},
    {"match list", "load $records match [$out, _, ..], @done"},
    {"match map", "load $given match {seven: $x:int, zeros: $out}, @done"},
    {"match pinned", "make [$twin] match [^$records], @done", linear},
    {"box unbox int", "load $at box dup store $out unbox i64 store $x"},
    {"box unbox float", "load $sevenf box dup store $out unbox f64 store $f"},
    {"equal ints", "load $at load $out equal convert i64 store $x"},
    {"equal", "load $records load $twin equal convert i64 store $x", linear},
    {"compare", "load $records load $twin compare store $x", linear},
    {"print", "make hello print"},
    {"len", "load $list len load $map len add_i64 load $text len add_i64 store $x"},
    {"get list", "load $list load $at get store $out"},
    {"get map", "load $map load $at get store $out"},
    {"get field", "load $given make seven get store $out"},
    {"get string", "load $text load $at get store $out"},
    {"get_or", "load $map load $at make 0 get_or store $out"},
    {"has", "load $map load $at has convert i64 store $x"},
    {"put list", "load $list load $at load $count put store $list"},
    {"put map", "load $map load $at load $count put store $map"},
    {"put shared list", "load $ints load $at load $count put store $out"},
    {"put shared map", "load $zeros load $at load $count put store $out"},
    {"remove put", "load $map load $at remove load $at make 0 put store $map"},
    {"push pop", "load $list load $at push pop store $out store $list"},
    {"keys", "load $map keys store $out", linear},
    {"sort ints", "load $ints sort store $out", linear},
    {"sort strings", "load $words sort store $out", linear},
    {"slice list", "load $ints make 1 load $size slice store $out", linear},
    {"slice short list", "load $ints make 100 make 110 slice store $out"},
    {"slice string", "load $text make 1 load $size slice store $out", linear},
    {"slice short string", "load $text make 100 make 110 slice store $out"},
    {"concat lists", "load $ints load $words concat store $out", linear},
    {"concat onto list", "load $list make [1] concat pop drop store $list"},
    {"concat strings", "load $text load $json concat store $out", linear},
    {"concat bytes one by one",
     "make \"\" store $out load $size store $x label @grow load $out make x concat store $out "
     "load $x const_i64 1 sub_i64 dup store $x cond_br @grow, @grown label @grown", linear},
    {"concat maps", "load $map load $zeros concat store $out", linear},
    {"concat onto map", "load $map make {7: $at} concat store $map"},
    {"find absent", "load $text make childless make 0 find store $x", linear},
    {"find near", "load $text make \" \" load $at find store $x"},
    {"split", "load $text make \" \" split store $out", linear},
    {"join", "load $words make \" \" join store $out", linear},
    {"to_json", "load $records to_json store $out", linear},
    {"from_json", "load $json from_json store $out", linear},

    {"self", "self store $out"},
    {"whereis", "make child7 whereis store $out"},
    {"cast", "load $peer load $at cast drop"},
    {"send", "load $peer load $at send drop"},
    {"request", "load $peer make ask const_i64 5000 request store $out"},
    {"request reply", "load $peer make answer const_i64 5000 request store $out"},
    {"request large", "load $peer load $records const_i64 5000 request store $out", linear},
    {"send_after cancel_timer", "const_i64 60000 make tick send_after cancel_timer drop"},
    {"monitor demonitor", "load $peer monitor demonitor"},
    {"now_ms", "now_ms store $x"},

    {"invoke", "load $at invoke \"echo\", 1 store $out"},
    {"invoke large", "load $records invoke \"echo\", 1 store $out", linear},
    {"invoke deferred", "load $at invoke \"later\", 1 store $out"},
    {"invoke_async", "load $at invoke_async \"later\", 1 store $out"},
    {"syscall", "load $at syscall \"echo\", 1 store $out"},
};
// clang-format on

// The actors stop when the last batch that uses them goes.
struct Pair {
  ~Pair() {
    actor.kill();
    peer.kill();
  }

  Actor actor;
  Actor peer;
};

Spec spec_with_host() {
  Spec spec{roomy};
  spec.bind("echo", [](Term value) { return value; });
  spec.bind("later", [](const Term& value, const Answer& answer) { answer(value); });
  spec.on_syscall([](Invocation& invocation) { return invocation.arguments()[0]; });
  return spec;
}

Batch prepare(std::string_view body, World& world) {
  constexpr std::string_view mark = "// BODY";
  std::string source = read_source_file("bench/guests/sweep.sst").value();
  source.replace(source.find(mark), mark.size(), body);
  const Program program = Program::from_text(source).value();

  const auto pair = std::make_shared<Pair>();
  pair->peer = world.runtime.start(spec_with_host(), program).value();
  const Term given = map({{"size", world.size},
                          {"seven", 7},
                          {"ints", world.ints},
                          {"records", world.records},
                          {"twin", world.twin},
                          {"zeros", world.zeros},
                          {"text", world.text},
                          {"words", world.words},
                          {"json", world.json},
                          {"peer", pair->peer.term()}});
  const Term state = list(world.ints, world.zeros, given, nullptr);
  pair->actor = world.runtime.start(spec_with_host(), program, state).value();
  return [pair](std::int64_t count) {
    // So few that no mailbox or stdout fills.
    constexpr std::int64_t most = 10'000;
    for (; count > 0; count -= most) {
      pair->actor.call(std::min(count, most), unlimited).value().as_int().value();
      pair->peer.call("ask").value();
    }
  };
}

}  // namespace

std::vector<Case> instruction_cases() {
  std::vector<Case> cases;
  for (const auto& [name, body, job] : instructions) {
    const auto prepare_body = std::bind_front(prepare, body);
    cases.push_back({"native " + std::string(name), job, Engine::native, prepare_body});
    cases.push_back({"interpreter " + std::string(name), job, Engine::interpreter, prepare_body});
  }
  return cases;
}

}  // namespace hostel::bench
