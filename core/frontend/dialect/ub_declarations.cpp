#include "frontend/dialect/ub_declarations.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

namespace aicore {
namespace {

/// A statement that declares objects, or names for their types, in the memory of a qualifier.
struct Placed {
  std::vector<size_t> names{};
  size_t end = 0; ///< The semicolon, or the first initialiser.
  bool isAlias = false;
};

bool isAttribute(const Token &token) { return isOneOf(token, {"alignas", "__attribute__", "decltype"}); }

/// Nothing for a statement that declares pointers, references or functions, or that is no declaration.
std::optional<Placed> readPlaced(Tokens tokens, size_t first, size_t qualifier) {
  Placed placed;
  if (tokens[first].is("template") && tokens[first + 1].is("<")) first = closingAngle(tokens, first + 1) + 1;
  if (first + 2 < qualifier && tokens[first].is("using") && tokens[first + 2].is("=")) {
    placed = {.names = {first + 1}, .isAlias = true};
    first += 3;
  }
  const bool isNamed = placed.isAlias;
  // A name counts only after the qualifier, so 0 stands for none.
  size_t name = 0;
  for (size_t i = first; i < tokens.size(); ++i) {
    const Token &token = tokens[i];
    if (isOneOf(token, {",", ";", "=", "{"})) {
      if (isNamed && i > qualifier) return placed;
      if (name <= qualifier) break;
      placed.names.push_back(name);
      placed.end = i;
      if (!token.is(",")) return placed;
      name = 0;
    } else if (isAttribute(token) && i + 1 < tokens.size()) {
      i = matchingBracket(tokens, i + 1);
    } else if (isOneOf(token, {"[", "<"})) {
      const size_t open = std::exchange(i, token.is("[") ? matchingBracket(tokens, i) : closingAngle(tokens, i));
      if (i == open || (open < qualifier && qualifier < i)) break;
    } else if (token.isIdentifier() && !isOneOf(token, {"using", "template", "return", "auto"})) {
      placed.isAlias |= token.is("typedef");
      if (i != qualifier) name = i;
    } else if (!token.is("::")) {
      break;
    }
  }
  return std::nullopt;
}

bool startsWith(Tokens tokens, size_t first, std::initializer_list<std::string_view> words) {
  return first + words.size() <= tokens.size() &&
         std::ranges::equal(tokens.subspan(first, words.size()), words, {}, &Token::text);
}

/// The format of a printf in a register function is declared to be in UB. Here a literal is in no such memory.
bool pointsToLiteral(Tokens tokens, size_t qualifier) {
  const size_t type = qualifier + (tokens[qualifier + 1].is("const") ? 2 : 1);
  return startsWith(tokens, type, {"char", "*"}) && type + 4 < tokens.size() && tokens[type + 3].is("=") &&
         tokens[type + 4].kind == TokenKind::Literal;
}

bool isInFunction(const Outline &outline, size_t token) {
  return std::ranges::any_of(outline.declarations, [&](const Declaration &each) {
    return each.isDefinition() && each.open < token && token < each.close;
  });
}

} // namespace

void rewriteUbDeclarations(const Outline &outline, Edits &edits) {
  struct Memory {
    std::string_view qualifier, position;
  };
  // By the qualifier, or by an alias of a type that has it.
  std::map<std::string_view, Memory> memories;
  for (const Memory memory : {Memory{"__ubuf__", ""},
                              {"__cbuf__", "A1"},
                              {"__ca__", "A2"},
                              {"__cb__", "B2"},
                              {"__cc__", "CO1"},
                              {"__biasbuf__", "C2"},
                              {"__fbuf__", "C2PIPE2GM"}})
    memories[memory.qualifier] = memory;
  const Tokens tokens = outline.tokens;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const auto known = tokens[i].isIdentifier() ? memories.find(tokens[i].text) : memories.end();
    if (known == memories.end() || isAfterMemberAccess(tokens, i)) continue;
    const auto [qualifier, position] = known->second;
    if (pointsToLiteral(tokens, i)) edits.replace(i, "");
    const size_t first = statementStart(tokens, i);
    const std::optional<Placed> placed = readPlaced(tokens, first, i);
    if (!placed) continue;
    if (placed->isAlias) {
      for (const size_t name : placed->names) memories[tokens[name].text] = {qualifier, position};
      continue;
    }
    if (edits.isLeftOut(i)) continue;
    // The device's compiler asks for empty braces after a struct. They are not taken to fill its memory.
    const bool hasBraces = placed->end == placed->names.back() + 1 && startsWith(tokens, placed->end, {"{", "}", ";"});
    if (!hasBraces && !tokens[placed->end].is(";"))
      throw Fatal(unsupported(say("a {} variable with an initialiser", qualifier), {outline.unit.locate(i)}));
    if (!isInFunction(outline, i))
      throw Fatal(unsupported(say("a {} variable outside a function", qualifier), {outline.unit.locate(i)}));

    const size_t end = placed->end + (hasBraces ? 2 : 0);
    for (size_t brace = placed->end; brace < end; ++brace) edits.replace(brace, "");
    edits.insertBefore(first, "typedef");
    for (size_t each = first; each < placed->end; ++each) {
      if (isOneOf(tokens[each], {"extern", "static"})) edits.replace(each, "");
      if (tokens[each].is("alignas")) edits.replace(each, "__align__");
    }
    const bool isDynamic = mentions(tokens.subspan(first, placed->end - first), {"extern"});
    for (const size_t name : placed->names) {
      const std::string_view text = tokens[name].text;
      edits.replace(name, fmt::format("AICORE_UB_TYPE({})", text));
      edits.insertAfter(end, !position.empty()
                                 ? fmt::format("AICORE_CUBE_ARRAY({}, {})", text, position)
                                 : fmt::format("AICORE_UB_{}({})", isDynamic ? "EXTERN" : "STATIC", text));
    }
    i = end;
  }
}

} // namespace aicore
