#pragma once

#include <deque>
#include <string>

#include "text/lexer.h"

namespace aicore {

/// A source file and its tokens, which view its text, so it never moves.
struct Source {
  Source(std::string path, std::string text)
      : path(std::move(path)), text(std::move(text)), tokens(tokenize(this->text)) {}
  Source(const Source &) = delete;
  Source &operator=(const Source &) = delete;

  const std::string path, text;
  const std::vector<Token> tokens;

  /// Whether the directive `#keyword` starts at `index`, with something after the keyword.
  bool startsDirective(size_t index, std::string_view keyword) const {
    return index + 2 < tokens.size() && tokens[index].is("#") && tokens[index].directive != 0 &&
           (index == 0 || tokens[index - 1].directive != tokens[index].directive) && tokens[index + 1].is(keyword) &&
           tokens[index + 2].directive == tokens[index].directive;
  }

  /// The tokens from `index` to the end of its directive.
  Tokens restOfDirective(size_t index) const {
    size_t end = index;
    while (end < tokens.size() && tokens[end].directive == tokens[index].directive) ++end;
    return Tokens(tokens).subspan(index, end - index);
  }
};

using Sources = std::deque<Source>;

/// Replaces `length` bytes. No edit adds or removes a line break, so line numbers hold.
struct Edit {
  size_t offset, length;
  std::string replacement;
};

} // namespace aicore
