#include "text/operands.hpp"

#include <fmt/core.h>

#include "dialects/intrinsic.hpp"
#include "text/shapes.hpp"

namespace hostel::sst {

OperandReader::OperandReader(Tokens& tokens, Listing& listing)
    : tokens_(tokens), listing_(listing) {
  for (std::uint32_t i = 0; i < listing.strings.size(); ++i)
    strings_.emplace(listing.strings[i], i);
}

bool OperandReader::read(Instruction& instruction, Locals& locals) {
  const std::vector<OperandInfo>& operands = instruction.info->operands;
  instruction.first_operand = static_cast<std::uint32_t>(listing_.operands.size());
  listing_.operands.resize(listing_.operands.size() + operands.size());
  if (texts_.size() < operands.size()) texts_.resize(operands.size());
  std::size_t index = 0;
  for (; index < operands.size() && !operands[index].is_named; ++index) {
    if ((index > 0 && !tokens_.expect(",")) || !read_one(instruction, index, locals)) return false;
  }
  if (index < operands.size() && !read_named(instruction, index, locals)) return false;
  if (instruction.info->bind != nullptr) bind(instruction);
  return true;
}

bool OperandReader::read_named(const Instruction& instruction, std::size_t first, Locals& locals) {
  const std::vector<OperandInfo>& operands = instruction.info->operands;
  std::vector<bool> is_given(operands.size());
  for (std::size_t count = first; count < operands.size(); ++count) {
    const auto missing = std::find(is_given.begin() + std::ptrdiff_t(first), is_given.end(), false);
    const std::string wanted = fmt::format("`{}: ...`", operands[missing - is_given.begin()].name);
    if (count > 0 && !tokens_.accept(",")) return tokens_.unexpected("`,` and " + wanted);
    if (!tokens_.peek_second().is(":") && !tokens_.peek_second().is("=")) {
      return tokens_.unexpected(wanted);
    }
    const Token name = tokens_.take();
    tokens_.take();
    NearMiss near(name.text);
    std::size_t index = first;
    for (; index < operands.size() && (is_given[index] || !name.is(operands[index].name));
         ++index) {
      if (!is_given[index]) near.offer(operands[index].name);
    }
    if (index == operands.size()) {
      tokens_.source().report(problems::bad_operand, name.at,
                              "unknown or repeated operand " + quoted(name.text), near.best());
      return false;
    }
    is_given[index] = true;
    if (!read_one(instruction, index, locals)) return false;
  }
  return true;
}

bool OperandReader::read_one(const Instruction& instruction, std::size_t index, Locals& locals) {
  const std::uint32_t at = tokens_.peek().at;
  const std::optional<Word> value = read_value(instruction.info->operands[index], index, locals);
  if (!value) return false;
  listing_.operands[instruction.first_operand + index] = *value;
  if (instruction.info->operands[index].kind != OperandKind::type) return true;

  const auto type = static_cast<Type>(*value);
  const bool is_unbox = instruction.info->intrinsic == Intrinsic::unbox;
  if (type <= Type::boolean && !(is_unbox && is_32_bit(type))) return true;
  tokens_.source().report(
      problems::bad_operand, at,
      is_unbox ? "expected i64, u64, f64 or bool" : "expected a number type or bool");
  return false;
}

std::optional<Word> OperandReader::read_value(const OperandInfo& operand, std::size_t index,
                                              Locals& locals) {
  const Token::Kind next = tokens_.peek().kind;
  switch (operand.kind) {
    case OperandKind::literal: return tokens_.take_literal(operand.type);
    case OperandKind::text: {
      auto text = tokens_.take_string();
      if (!text) return std::nullopt;
      texts_[index] = std::move(*text);
      return 0;
    }
    case OperandKind::string_constant: {
      if (next == Token::Kind::number) return read_reference(operand.kind, index, {});
      const auto text = tokens_.take_string();
      if (!text) return std::nullopt;
      const auto [found, is_new] = strings_.emplace(*text, listing_.strings.size());
      if (is_new) listing_.strings.push_back(found->first);
      return found->second;
    }
    case OperandKind::local:
      if (next == Token::Kind::local || next == Token::Kind::number) {
        return locals.find(tokens_.take());
      }
      tokens_.unexpected("`$local` or a local's index");
      return std::nullopt;
    case OperandKind::branch_target:
      return read_reference(operand.kind, index, "`@label` or an address");
    case OperandKind::function_constant:
    case OperandKind::call_target: return read_reference(operand.kind, index, "`@function`");
    case OperandKind::signature: return read_signature(index);
    case OperandKind::type: {
      const auto type = tokens_.take_type();
      return type ? std::optional(static_cast<Word>(*type)) : std::nullopt;
    }
    case OperandKind::template_:
    case OperandKind::pattern: return read_shape(operand.kind, tokens_, locals, listing_);
  }
  return std::nullopt;
}

// The earlier spelling names a called function without its `@`.
std::optional<Word> OperandReader::read_reference(OperandKind kind, std::size_t index,
                                                  std::string_view wanted) {
  const Token token = tokens_.peek();
  const bool is_bare = token.kind == Token::Kind::word && kind == OperandKind::call_target;
  if (kind != OperandKind::signature) {
    if (token.kind != Token::Kind::symbol && token.kind != Token::Kind::number && !is_bare) {
      tokens_.unexpected(wanted);
      return std::nullopt;
    }
    tokens_.take();
  }
  const Instruction& instruction = listing_.code.back();
  references_.push_back({kind, kind == OperandKind::signature ? Token{.at = instruction.at} : token,
                         static_cast<std::uint32_t>(instruction.first_operand + index),
                         static_cast<std::uint32_t>(listing_.functions.size() - 1)});
  return 0;
}

std::optional<Word> OperandReader::read_signature(std::size_t index) {
  if (!tokens_.accept("(")) return read_reference(OperandKind::signature, index, {});
  Signature signature;
  if (!read_types(signature.parameters) || !read_results(signature.results)) return std::nullopt;
  return intern(std::move(signature));
}

bool OperandReader::read_types(std::vector<Type>& types) {
  while (!tokens_.accept(")")) {
    const auto type = tokens_.take_type();
    if (!type || (!tokens_.peek().is(")") && !tokens_.expect(","))) return false;
    types.push_back(*type);
  }
  return true;
}

bool OperandReader::read_results(std::vector<Type>& results) {
  if (!tokens_.accept("->")) return true;
  if (tokens_.accept("(")) return read_types(results);
  const auto type = tokens_.take_type();
  if (type) results.push_back(*type);
  return type.has_value();
}

std::uint32_t OperandReader::intern(Signature signature) {
  const auto [found, is_new] = signatures_.try_emplace(std::move(signature), signatures_.size());
  if (is_new) listing_.signatures.push_back(found->first);
  return found->second;
}

void OperandReader::bind(Instruction& instruction) {
  const InstructionInfo& info = *instruction.info;
  std::vector<Literal> literals;
  for (std::size_t i = 0; i < info.operands.size(); ++i) {
    literals.push_back({listing_.operand(instruction, i), texts_[i]});
  }
  instruction.bound = listing_.bound.emplace_back(info.bind(literals)).get();
  if (info.intrinsic == Intrinsic::invoke || info.intrinsic == Intrinsic::syscall) {
    listing_.imports.push_back(
        {texts_[0], listing_.index(instruction, 1), info.intrinsic == Intrinsic::syscall});
  }
}

}  // namespace hostel::sst
