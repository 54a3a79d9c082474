#include "frontend/dialect/addresses.h"

#include <fmt/format.h>

#include "frontend/dialect/tokens.h"

namespace aicore {
namespace {

/// The bracket after `T *`, where the type is all that the brackets hold; else 0.
size_t endOfPointerType(Tokens tokens, size_t qualifier) {
  size_t i = qualifier;
  for (; i < tokens.size() && (tokens[i].isIdentifier() || isOneOf(tokens[i], {"::", "<"})); ++i) {
    if (tokens[i].is("<")) i = matchingBracket(tokens, i);
  }
  if (i >= tokens.size() || !tokens[i].is("*")) return 0;
  for (++i; i < tokens.size() && isOneOf(tokens[i], {"const", "__restrict", "__restrict__"});) ++i;
  return i + 1 < tokens.size() && isOneOf(tokens[i], {")", ">"}) ? i : 0;
}

bool startsOperand(const Token &token) {
  return token.kind != TokenKind::Punctuation ? !isOneOf(token, {"const", "noexcept", "override", "nullptr", "NULL"})
                                              : isOneOf(token, {"(", "&", "*", "::"});
}

/// The variable of `for (T i = 0; ...; ++i)`, or nothing for another kind of loop.
std::string_view counterOf(Tokens header) {
  const auto equals = std::ranges::find(header, "=", &Token::text);
  if (equals == header.begin() || header.end() - equals < 7 || !isOneOf(equals[1], {"0", "0U", "0u"}) ||
      !equals[2].is(";"))
    return {};
  std::string step;
  for (const Token &token : header.last(5)) step += token.text;
  const std::string name(equals[-1].text);
  return step.ends_with(";++" + name) || step.ends_with(';' + name + "++") || step == ';' + name + "+=1"
             ? equals[-1].text
             : "";
}

bool startsLoop(Tokens tokens, size_t i) { return isOneOf(tokens[i], {"for", "while"}) && tokens[i + 1].is("("); }

/// The last token of the loop at `start`, or the end of the tokens.
size_t endOfLoop(Tokens tokens, size_t start) {
  size_t end = matchingBracket(tokens, start + 1);
  while (end < tokens.size() && !isOneOf(tokens[end], {"{", ";"}))
    end = tokens[end].is("(") ? matchingBracket(tokens, end) : end + 1;
  return end < tokens.size() && tokens[end].is("{") ? matchingBracket(tokens, end) : end;
}

/// Whether the loop from `begin` to `end` branches, or uses what `call` assigns in a deeper loop.
bool breaksHardwareLoop(Tokens tokens, size_t begin, size_t end, size_t call) {
  for (size_t i = begin; i < end; ++i) {
    if (tokens[i].is("if") && !tokens[i + 1].is("constexpr")) return true;
    if (i > call && startsLoop(tokens, i) && tokens[call - 1].is("=") &&
        mentions(tokens.subspan(i, std::min(endOfLoop(tokens, i), end) - i), {tokens[call - 2].text}))
      return true;
  }
  return false;
}

} // namespace

void rewriteUbCasts(Tokens tokens, size_t begin, size_t end, Edits &edits) {
  for (size_t i = std::max<size_t>(begin, 2); i < end; ++i) {
    if (!tokens[i].is("__ubuf__")) continue;
    size_t open = i - 1;
    while (open > 1 && isOneOf(tokens[open], {"const", "volatile"})) --open;
    const size_t close = endOfPointerType(tokens, i);
    if (close == 0) continue;
    const Token &before = tokens[open - 1];
    if (before.is("reinterpret_cast") && tokens[close + 1].is("(")) {
      const size_t last = matchingBracket(tokens, close + 1);
      if (last >= end) continue;
      edits.insertAfter(close + 1, "AICORE_UB_ADDRESS(");
      edits.insertBefore(last, ")");
    } else if (tokens[open].is("(") && tokens[close].is(")") && startsOperand(tokens[close + 1]) &&
               (!before.isIdentifier() || before.is("return"))) {
      edits.insertAfter(close, "AICORE_UB_ADDRESS");
    }
  }
}

void rewriteLoopAddresses(Tokens tokens, Edits &edits) {
  struct Loop {
    std::string_view counter;
    size_t begin, end;
  };
  std::vector<Loop> loops;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token &token = tokens[i];
    std::erase_if(loops, [&](const Loop &loop) { return loop.end < i; });
    if (startsLoop(tokens, i)) {
      const size_t close = matchingBracket(tokens, i + 1), end = endOfLoop(tokens, i);
      if (end < tokens.size())
        loops.push_back({token.is("for") ? counterOf(tokens.subspan(i + 2, close - i - 2)) : "", i, end});
    } else if (token.text.starts_with("asc_update_addr_reg_b") || token.text.starts_with("asc_create_iter_reg_b")) {
      std::string counters;
      for (const Loop &loop : loops) counters += fmt::format(", {}", loop.counter.empty() ? "-1" : loop.counter);
      const bool isIrregular = !loops.empty() && breaksHardwareLoop(tokens, loops.back().begin, loops.back().end, i);
      edits.replace(i, fmt::format("AICORE_LOOP_ADDRESS({}, {}{}){}", token.text,
                                   token.text.substr(token.text.rfind('b') + 1), counters,
                                   isIrregular ? ".inIrregularLoop()" : ""));
    }
  }
}

} // namespace aicore
