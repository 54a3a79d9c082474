#include "text/lexer.h"

#include <algorithm>
#include <string>

namespace aicore {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isWordCharacter(char c) { return isDigit(c) || c == '_' || c == '$' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

class Lexer {
public:
  explicit Lexer(std::string_view source) : source_(source) {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    while (skipSpace()) {
      if (atLineStart_ && peek() == '#') directive_ = ++directives_;
      atLineStart_ = false;
      const size_t start = at_;
      const uint32_t line = line_;
      const TokenKind kind = readToken();
      tokens.push_back({kind, source_.substr(start, at_ - start), start, line, directive_});
    }
    return tokens;
  }

private:
  std::string_view source_;
  size_t at_ = 0;
  uint32_t line_ = 1, directive_ = 0, directives_ = 0;
  bool atLineStart_ = true;

  char peek(size_t ahead = 0) const { return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0'; }
  bool sees(std::string_view text) const { return source_.substr(at_).starts_with(text); }
  bool atLineEnd() const { return at_ >= source_.size() || peek() == '\n' || peek() == '\r'; }

  void advanceTo(size_t position) {
    for (position = std::min(position, source_.size()); at_ < position; ++at_) {
      if (peek() == '\n' || (peek() == '\r' && peek(1) != '\n')) ++line_;
    }
  }

  void advancePast(std::string_view terminator, size_t from) {
    advanceTo(std::min(source_.find(terminator, from), source_.size()) + terminator.size());
  }

  bool skipSplice() {
    if (peek() != '\\') return false;
    const size_t next = source_.find_first_not_of(" \t", at_ + 1);
    if (next == std::string_view::npos || (source_[next] != '\n' && source_[next] != '\r')) return false;
    advanceTo(next + (source_.substr(next).starts_with("\r\n") ? 2 : 1));
    return true;
  }

  /// Returns whether a token follows.
  bool skipSpace() {
    while (at_ < source_.size()) {
      if (skipSplice()) continue;
      if (sees("//")) {
        while (!atLineEnd()) at_ += skipSplice() ? 0 : 1;
      } else if (sees("/*")) {
        advancePast("*/", at_ + 2);
      } else if (static_cast<uint8_t>(peek()) <= ' ' || static_cast<uint8_t>(peek()) >= 0x80) {
        if (atLineEnd()) atLineStart_ = true, directive_ = 0;
        advanceTo(at_ + 1);
      } else {
        return true;
      }
    }
    return false;
  }

  TokenKind readToken() {
    if (isDigit(peek())) {
      while (isWordCharacter(peek()) || peek() == '.' || (peek() == '\'' && isWordCharacter(peek(1)))) ++at_;
      return TokenKind::Number;
    }
    if (isWordCharacter(peek())) return readWord();
    if (peek() == '"' || peek() == '\'') return readQuoted();
    at_ += sees("::") || sees("##") || sees("->") ? 2 : 1;
    return TokenKind::Punctuation;
  }

  TokenKind readWord() {
    const size_t start = at_;
    while (isWordCharacter(peek())) ++at_;
    const std::string_view word = source_.substr(start, at_ - start);
    if (peek() != '"' || (word != "R" && word != "u8R" && word != "uR" && word != "UR" && word != "LR"))
      return TokenKind::Identifier;
    const size_t open = std::min(source_.find('(', at_), source_.size());
    advancePast(")" + std::string(source_.substr(at_ + 1, open - at_ - 1)) + '"', open);
    return TokenKind::Literal;
  }

  /// An unclosed literal, such as an apostrophe under `#if 0`, ends with its line.
  TokenKind readQuoted() {
    const char quote = source_[at_++];
    while (!atLineEnd() && peek() != quote) {
      if (!skipSplice()) advanceTo(at_ + (peek() == '\\' ? 2 : 1));
    }
    if (peek() == quote) ++at_;
    return TokenKind::Literal;
  }
};

} // namespace

std::vector<Token> tokenize(std::string_view source) { return Lexer(source).run(); }

size_t matchingBracket(Tokens tokens, size_t from) {
  constexpr std::string_view kBrackets = "()[]{}<>";
  const size_t kind = kBrackets.find(tokens[from].text[0]);
  const std::string_view partner = kBrackets.substr(kind ^ 1, 1);
  const size_t step = kind % 2 == 0 ? 1 : static_cast<size_t>(-1);
  int depth = 0;
  for (size_t i = from; i < tokens.size(); i += step) {
    if (tokens[i].directive != tokens[from].directive) {
      if (tokens[from].directive != 0) break;
    } else if (tokens[i].is(tokens[from].text)) {
      ++depth;
    } else if (tokens[i].is(partner) && --depth == 0) {
      return i;
    }
  }
  return tokens.size();
}

} // namespace aicore
