#pragma once

#include <map>

#include "text/locals.hpp"

namespace hostel::sst {

/// An operand that names something which may come later in the file.
struct Reference {
  OperandKind kind;
  Token token;
  std::uint32_t operand;
  std::uint32_t function;  ///< The one that it stands in.
};

/// Reads instructions' operands into a listing, as their `InstructionInfo` describes them.
class OperandReader {
 public:
  OperandReader(Tokens& tokens, Listing& listing);

  bool read(Instruction& instruction, Locals& locals);
  /// `(type, ...)`, or one type alone, after an arrow. No arrow means no results.
  bool read_results(std::vector<Type>& results);
  std::uint32_t intern(Signature signature);

  std::vector<Reference> take_references() { return std::move(references_); }

 private:
  bool read_named(const Instruction& instruction, std::size_t first, Locals& locals);
  bool read_one(const Instruction& instruction, std::size_t index, Locals& locals);
  std::optional<Word> read_value(const OperandInfo& operand, std::size_t index, Locals& locals);
  std::optional<Word> read_reference(OperandKind kind, std::size_t index, std::string_view wanted);
  std::optional<Word> read_signature(std::size_t index);
  bool read_types(std::vector<Type>& types);
  void bind(Instruction& instruction);

  Tokens& tokens_;
  Listing& listing_;
  std::vector<std::string> texts_;  // Of the current instruction's operands.
  std::vector<Reference> references_;
  std::map<Signature, std::uint32_t> signatures_;
  std::map<Term, std::uint32_t> strings_;
};

}  // namespace hostel::sst
