#include "dialect/rewriter.h"

#include <algorithm>

#include "dialect/launches.h"

namespace aicore {
namespace {

/// `[aicore]` is the vendor compiler's own spelling of `__aicore__`.
void removeBracketQualifiers(const Source &source, std::vector<Edit> &edits) {
  const Tokens tokens = source.tokens;
  for (size_t i = 1; i + 2 < tokens.size(); ++i) {
    if (!tokens[i].is("[") || !tokens[i + 1].is("aicore") || !tokens[i + 2].is("]")) continue;
    const bool endsMacro =
        tokens[i].directive != 0 && source.restOfDirective(i).size() == 3 && tokens[i - 1].end() != tokens[i].offset;
    const bool precedesName = i + 3 < tokens.size() && tokens[i + 3].isIdentifier();
    if (!endsMacro && !precedesName) continue;
    for (const Token &token : tokens.subspan(i, 3)) edits.push_back({token.offset, token.text.size(), " "});
  }
}

} // namespace

std::string Rewriter::rewrite(const Source &source) {
  std::vector<Edit> edits;
  kernels_.mark(source, edits);
  rewriteLaunches(source, edits);
  removeBracketQualifiers(source, edits);
  std::ranges::stable_sort(edits, {}, &Edit::offset);
  std::string text;
  size_t copied = 0;
  for (const Edit &edit : edits) {
    if (edit.offset < copied) continue;
    text.append(source.text, copied, edit.offset - copied).append(edit.replacement);
    copied = edit.offset + edit.length;
  }
  return text.append(source.text, copied);
}

} // namespace aicore
