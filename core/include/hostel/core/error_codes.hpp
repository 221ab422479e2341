#pragma once

#include <cstdint>
#include <string_view>

namespace hostel {

/// The closed set of error categories. `export` and `import` are keywords, hence the underscores.
enum class Category : std::uint8_t {
  api,
  parse,
  verify,
  export_,
  code_pool,
  wall,
  reductions,
  heap,
  runtime,
  import_,
  input,
  output,
  busy,
  call,
};

std::string_view name_of(Category category);

struct ErrorCode {
  Category category;
  std::string_view reason;
};

/// What to give `Error::is`. The reasons of `parse` and `verify` are in <hostel/sst/problems.hpp>.
namespace errors {

inline constexpr ErrorCode bad_spec{Category::api, "bad_spec"};
inline constexpr ErrorCode bad_argument{Category::api, "bad_argument"};
inline constexpr ErrorCode already_started{Category::api, "already_started"};
inline constexpr ErrorCode already_present{Category::api, "already_present"};
inline constexpr ErrorCode not_found{Category::api, "not_found"};
inline constexpr ErrorCode running{Category::api, "running"};
inline constexpr ErrorCode would_block{Category::api, "would_block"};

inline constexpr ErrorCode missing_function{Category::export_, "missing_function"};
inline constexpr ErrorCode bad_signature{Category::export_, "bad_signature"};

inline constexpr ErrorCode pin_limit{Category::code_pool, "pin_limit"};
inline constexpr ErrorCode no_free_slot{Category::code_pool, "no_free_slot"};

inline constexpr ErrorCode wall_ms{Category::wall, "wall_ms"};
inline constexpr ErrorCode max_reductions{Category::reductions, "max_reductions"};
inline constexpr ErrorCode ceiling{Category::reductions, "ceiling"};
inline constexpr ErrorCode heap_words{Category::heap, "heap_words"};
inline constexpr ErrorCode stack_depth{Category::heap, "stack_depth"};
inline constexpr ErrorCode scope_heap_words{Category::heap, "scope_heap_words"};
inline constexpr ErrorCode out_of_memory{Category::heap, "out_of_memory"};

inline constexpr ErrorCode fail{Category::runtime, "fail"};
inline constexpr ErrorCode division_by_zero{Category::runtime, "division_by_zero"};
inline constexpr ErrorCode overflow{Category::runtime, "overflow"};
inline constexpr ErrorCode bad_type{Category::runtime, "bad_type"};
inline constexpr ErrorCode bad_key{Category::runtime, "bad_key"};
inline constexpr ErrorCode bad_float{Category::runtime, "bad_float"};
inline constexpr ErrorCode bad_return{Category::runtime, "bad_return"};
inline constexpr ErrorCode too_deep{Category::runtime, "too_deep"};
inline constexpr ErrorCode no_actor{Category::runtime, "no_actor"};
inline constexpr ErrorCode stdout_limit{Category::runtime, "stdout_limit"};
inline constexpr ErrorCode component{Category::runtime, "component"};

inline constexpr ErrorCode missing_binding{Category::import_, "missing_binding"};
inline constexpr ErrorCode binding_failed{Category::import_, "binding_failed"};

inline constexpr ErrorCode input_too_large{Category::input, "too_large"};
inline constexpr ErrorCode input_too_deep{Category::input, "too_deep"};
inline constexpr ErrorCode input_not_json{Category::input, "not_json"};
inline constexpr ErrorCode output_too_large{Category::output, "too_large"};
inline constexpr ErrorCode output_too_deep{Category::output, "too_deep"};
inline constexpr ErrorCode output_not_json{Category::output, "not_json"};

inline constexpr ErrorCode mailbox_full{Category::busy, "mailbox_full"};
inline constexpr ErrorCode max_actors{Category::busy, "max_actors"};
inline constexpr ErrorCode scope_closed{Category::busy, "scope_closed"};
inline constexpr ErrorCode shutting_down{Category::busy, "shutting_down"};

inline constexpr ErrorCode noproc{Category::call, "noproc"};
inline constexpr ErrorCode timeout{Category::call, "timeout"};
inline constexpr ErrorCode calling_self{Category::call, "calling_self"};
inline constexpr ErrorCode stopped{Category::call, "stopped"};
inline constexpr ErrorCode cancelled{Category::call, "cancelled"};
inline constexpr ErrorCode noconnection{Category::call, "noconnection"};

}  // namespace errors
}  // namespace hostel
