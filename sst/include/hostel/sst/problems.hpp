#pragma once

#include "hostel/core/error_codes.hpp"

/// The reasons for which a source file is refused.
namespace hostel::problems {

inline constexpr ErrorCode too_large{Category::parse, "too_large"};
inline constexpr ErrorCode too_deep{Category::parse, "too_deep"};
inline constexpr ErrorCode too_many_problems{Category::parse, "too_many_problems"};
inline constexpr ErrorCode bad_encoding{Category::parse, "bad_encoding"};
inline constexpr ErrorCode missing_version{Category::parse, "missing_version"};
inline constexpr ErrorCode unsupported_version{Category::parse, "unsupported_version"};
inline constexpr ErrorCode unstable_schema{Category::parse, "unstable_schema"};
inline constexpr ErrorCode bad_section_name{Category::parse, "bad_section_name"};
inline constexpr ErrorCode duplicate_section{Category::parse, "duplicate_section"};
inline constexpr ErrorCode mismatched_marker{Category::parse, "mismatched_marker"};
inline constexpr ErrorCode misplaced_marker{Category::parse, "misplaced_marker"};
inline constexpr ErrorCode unclosed_block{Category::parse, "unclosed_block"};
inline constexpr ErrorCode loose_text{Category::parse, "loose_text"};
inline constexpr ErrorCode unexpected_token{Category::parse, "unexpected_token"};
inline constexpr ErrorCode bad_number{Category::parse, "bad_number"};
inline constexpr ErrorCode bad_string{Category::parse, "bad_string"};
inline constexpr ErrorCode unknown_type{Category::parse, "unknown_type"};
inline constexpr ErrorCode bad_operand{Category::parse, "bad_operand"};
inline constexpr ErrorCode bad_pattern{Category::parse, "bad_pattern"};
inline constexpr ErrorCode bad_metadata{Category::parse, "bad_metadata"};

inline constexpr ErrorCode unknown_instruction{Category::verify, "unknown_instruction"};
inline constexpr ErrorCode unknown_label{Category::verify, "unknown_label"};
inline constexpr ErrorCode unknown_function{Category::verify, "unknown_function"};
inline constexpr ErrorCode duplicate_label{Category::verify, "duplicate_label"};
inline constexpr ErrorCode duplicate_function{Category::verify, "duplicate_function"};
inline constexpr ErrorCode duplicate_parameter{Category::verify, "duplicate_parameter"};
inline constexpr ErrorCode metadata_mismatch{Category::verify, "metadata_mismatch"};
inline constexpr ErrorCode bad_index{Category::verify, "bad_index"};
inline constexpr ErrorCode bad_branch{Category::verify, "bad_branch"};
inline constexpr ErrorCode missing_signature{Category::verify, "missing_signature"};
inline constexpr ErrorCode too_many_locals{Category::verify, "too_many_locals"};
inline constexpr ErrorCode too_complex{Category::verify, "too_complex"};
inline constexpr ErrorCode stack_underflow{Category::verify, "stack_underflow"};
inline constexpr ErrorCode stack_mismatch{Category::verify, "stack_mismatch"};
inline constexpr ErrorCode wrong_type{Category::verify, "wrong_type"};
inline constexpr ErrorCode wrong_count{Category::verify, "wrong_count"};
inline constexpr ErrorCode local_type{Category::verify, "local_type"};
inline constexpr ErrorCode falls_off_end{Category::verify, "falls_off_end"};

}  // namespace hostel::problems
