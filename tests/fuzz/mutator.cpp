// Changes SST a token or a line at a time, mostly to something of the same kind, since few changes
// to its bytes get past the reader. Instructions come from the machine's own table.

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

#include "fuzz/target.hpp"
#include "hostel/sst/machine.hpp"
#include "support/generator.hpp"
#include "text/lexer.hpp"

namespace hostel::test {
namespace {

using sst::Token;

// clang-format off
constexpr std::array numbers{
    "0", "1", "2", "3", "-1", "7", "31", "32", "33", "63", "64", "255", "1025", "65535", "65536",
    "2147483647", "-2147483648", "4294967295", "4294967296", "2305843009213693952",
    "9223372036854775807", "-9223372036854775808", "18446744073709551615"};
constexpr std::array types{
    "i32", "i64", "u32", "u64", "f32", "f64", "bool", "str", "fn", "heap", "term"};
constexpr std::array shapes{
    "null", "[]", "{}", "[1, [2.5, a]]", "{a: [], 1: true}", R"("a longer string\u{e9}\0")"};
constexpr std::array marks{
    "\n", " // a comment\n", "\r\n", "(", ")", "[", "]", "{", "}", ",", ":", ";", "..", "->", "^",
    "_", "\"", "label", "\n.text(root):\n", "\n.section(a):\n.section(a).\n"};
// clang-format on

bool has_same_effect(const InstructionInfo& left, const InstructionInfo& right) {
  return left.pushes == right.pushes && (left.step == nullptr) == (right.step == nullptr) &&
         std::ranges::equal(left.pops, right.pops, {}, &Input::type, &Input::type) &&
         std::ranges::equal(left.operands, right.operands, {}, &OperandInfo::kind,
                            &OperandInfo::kind);
}

class Mutator {
 public:
  Mutator(std::string_view text, unsigned seed) : text_(text), random_(seed) {
    sst::Lexer lexer(text_, {0, static_cast<std::uint32_t>(text_.size())});
    for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
      tokens_.push_back(token);
      if (machine_.find(token.text) != nullptr) instructions_.push_back(token);
    }
  }

  /// The changed text, or nothing to leave it to libFuzzer.
  std::string mutate() {
    if (below(100) == 0) return generate_program(random_(), below(2) == 0);
    if (instructions_.empty()) return {};
    const Token& token = pick(tokens_);
    const std::size_t first = below(instructions_.size());
    const Token& instruction = instructions_[first];
    switch (below(16)) {
      case 0:
      case 1: return {};
      case 2: return replaced(token.at, token.at, pick(marks));
      case 3: return replaced(token.at, token.end(), below(2) == 0 ? "" : pick(tokens_).text);
      case 4: return replaced(instruction.at, instruction.at, new_instruction());
      case 5: return replaced(instruction.at, instruction.at + run_from(first).size(), "");
      case 6: return replaced(instruction.at, instruction.at, run_from(first));
      case 7:
        return replaced(instruction.at, instruction.at, run_from(below(instructions_.size())));
      case 8:
        return replaced(instruction.at, instruction.at + run_from(first).size(),
                        run_from(below(instructions_.size())));
      case 9:
      case 10: return replaced(instruction.at, instruction.end(), like(instruction));
      default: {
        const Token& operand = any_of(pick(operand_kinds), token);
        return replaced(operand.at, operand.end(), like(operand));
      }
    }
  }

 private:
  static constexpr std::array operand_kinds{Token::Kind::number, Token::Kind::number,
                                            Token::Kind::local,  Token::Kind::symbol,
                                            Token::Kind::string, Token::Kind::word};

  std::size_t below(std::size_t bound) { return random_() % bound; }
  template <class Choices>
  const typename Choices::value_type& pick(const Choices& choices) {
    return choices[below(choices.size())];
  }

  std::string replaced(std::size_t begin, std::size_t end, std::string_view with) const {
    return std::string(text_).replace(begin, end - begin, with);
  }

  // A few whole instructions.
  std::string_view run_from(std::size_t first) {
    const std::size_t last = std::min(first + 1 + below(4), instructions_.size() - 1);
    return text_.substr(instructions_[first].at, instructions_[last].at - instructions_[first].at);
  }

  // A token of the kind, near `near` more often than not, since names are local to a function.
  const Token& any_of(Token::Kind kind, const Token& near) {
    const auto middle = static_cast<std::size_t>(
        std::ranges::lower_bound(tokens_, near.at, {}, &Token::at) - tokens_.begin());
    for (std::size_t reach = 16; reach < 400; reach += 8) {
      const std::size_t index = middle + below(2 * reach) - reach;
      if (index < tokens_.size() && tokens_[index].kind == kind) return tokens_[index];
    }
    return near;
  }

  std::string like(const Token& token) {
    if (token.kind == Token::Kind::number && below(3) != 0) return pick(numbers);
    if (token.kind == Token::Kind::string && below(2) == 0) return pick(shapes);
    if (type_named(token.text)) return pick(types);
    const Machine::Entry* entry = machine_.find(token.text);
    if (entry == nullptr) return std::string(any_of(token.kind, token).text);
    std::vector<const Machine::Entry*> others;
    const bool takes_any = below(4) == 0;
    for (const Machine::Entry& other : machine_.instructions()) {
      if (takes_any || has_same_effect(*other.info, *entry->info)) others.push_back(&other);
    }
    return below(8) == 0 ? pick(others)->name : pick(others)->info->mnemonic;
  }

  // With values for it to pop, and a `drop` for each that it pushes.
  std::string new_instruction() {
    const InstructionInfo& info = *pick(machine_.instructions()).info;
    std::string text;
    for (const Input& input : info.pops) text += value_of(input.type) + " ";
    text += info.mnemonic;
    for (const OperandInfo& operand : info.operands)
      text += (&operand == info.operands.data() ? " " : ", ") + operand_of(operand.kind);
    for (std::size_t i = 0; i < info.pushes.size(); ++i) text += " drop";
    return text + "\n";
  }

  std::string value_of(Type type) {
    if (type == Type::term) return std::string("make ") + pick(shapes);
    if (type > Type::boolean && type < Type::term) return "load_" + name(type) + " $" + name(type);
    return std::string("const_f64 ") + pick(numbers) + " convert " +
           name(type > Type::term ? Type::i64 : type);
  }
  static std::string name(Type type) { return std::string(name_of(type)); }

  std::string operand_of(OperandKind kind) {
    const auto existing = [&](Token::Kind wanted) {
      return std::string(any_of(wanted, pick(tokens_)).text);
    };
    switch (kind) {
      case OperandKind::literal: return std::to_string(below(4));
      case OperandKind::text:
      case OperandKind::string_constant: return "\"text\"";
      case OperandKind::local: return existing(Token::Kind::local);
      case OperandKind::signature: return std::string("() -> ") + pick(types);
      case OperandKind::type: return pick(types);
      case OperandKind::template_:
      case OperandKind::pattern: return pick(shapes);
      default: return existing(Token::Kind::symbol);
    }
  }

  const Machine machine_;
  std::string_view text_;
  std::mt19937_64 random_;
  std::vector<Token> tokens_;
  std::vector<Token> instructions_;
};

}  // namespace
}  // namespace hostel::test

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  const std::string text = hostel::test::Mutator(hostel::test::text_of(data, size), seed).mutate();
  if (text.empty() || text.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::copy(text.begin(), text.end(), data);
  return text.size();
}
