#include "frontend/dialect/outline.h"

#include <map>
#include <utility>

namespace aicore {
namespace {

using Kind = Declaration::Kind;

bool placesOnDevice(const Token &token) {
  return isOneOf(token, {"__global__", "__aicore__", "__host_aicore__", "__simt_vf__", "__simt_callee__", "__simd_vf__",
                         "__simd_callee__", "__callee__"});
}

/// Its parentheses are no function's parameters.
bool takesOperands(const Token &token) {
  return isOneOf(token,
                 {"__attribute__", "__declspec", "alignas", "decltype", "__typeof__", "__typeof", "noexcept", "throw",
                  "requires", "explicit", "asm", "__asm__", "sizeof", "__mix__", "__launch_bounds__", "__maxnreg__"});
}

class Parser {
public:
  explicit Parser(Outline &outline)
      : tokens_(outline.tokens), all_(outline.declarations), namespaces_(outline.namespaces) {}

  void readScope(size_t i, size_t end, const Declaration &context, int depth = 0) {
    constexpr int kDeepest = 256;
    while (i < end && depth < kDeepest) {
      const bool isNamespace = is(i, "namespace") || (is(i, "inline") && is(i + 1, "namespace"));
      const size_t open = isNamespace                        ? firstOf(i, end, {"{", "=", ";"})
                          : is(i, "extern") && isText(i + 1) ? i + 2
                                                             : end;
      if (open < end && is(open, "{")) {
        Declaration inner = context;
        for (size_t name = i + (is(i, "inline") ? 2 : 1); isNamespace && name < open; ++name) {
          if (opensBracket(tokens_[name])) name = partnerOf(name, open);
          else if (tokens_[name].isIdentifier() && !is(name, "inline") && !takesOperands(tokens_[name]))
            inner.scope.append(*namespaces_.insert(tokens_[name].text).first) += "::";
        }
        i = partnerOf(open, end) + 1;
        readScope(open + 1, i - 1, inner, depth + 1);
      } else if (isOneOf(tokens_[i], {"public", "protected", "private", ":", ";"})) {
        ++i;
      } else {
        i = readDeclaration(i, end, context, depth);
      }
    }
  }

private:
  Tokens tokens_;
  std::vector<Declaration> &all_;
  std::set<std::string_view> &namespaces_;

  bool is(size_t i, std::string_view text) const { return i < tokens_.size() && tokens_[i].is(text); }
  bool isText(size_t i) const { return i < tokens_.size() && tokens_[i].kind == TokenKind::Literal; }
  bool isName(size_t i) const { return i < tokens_.size() && tokens_[i].isIdentifier(); }
  size_t partnerOf(size_t open, size_t end) const { return std::min(matchingBracket(tokens_, open), end - 1); }

  size_t firstOf(size_t i, size_t end, Spellings spellings) const {
    for (; i < end && !isOneOf(tokens_[i], spellings); ++i) {
      if (opensBracket(tokens_[i])) i = partnerOf(i, end);
    }
    return i;
  }

  size_t skipHeads(size_t i, size_t end, Declaration &found) const {
    for (;;) {
      if (is(i, "template") && is(i + 1, "<")) {
        (is(i + 2, ">") ? found.isSpecialisation : found.isTemplate) = true;
        const size_t close = closingAngle(tokens_.first(end), i + 1);
        // A comparison among the parameters looks like one more bracket.
        i = (close != i + 1 ? close : firstOf(i, end, {">", ";"})) + 1;
      } else if (is(i, "extern") && isText(i + 1)) {
        i += 2;
      } else if (is(i, "[") && is(i + 1, "[")) {
        i = partnerOf(i, end) + 1;
      } else {
        return std::min(i, end - 1);
      }
      if (i >= end) return end - 1;
    }
  }

  /// What has been seen of a declaration so far.
  struct Head {
    /// The last name, and those that qualify it.
    std::optional<size_t> name{};
    std::vector<std::string_view> qualifiedBy{};
    std::optional<size_t> classKey{};
    bool isPastName = false, inInitialisers = false, isAlias = false;
  };

  size_t readName(size_t i, size_t end, Declaration &found, Head &head) const {
    const Token &token = tokens_[i];
    found.isConstexpr |= isOneOf(token, {"constexpr", "consteval"});
    found.isVirtual |= isOneOf(token, {"virtual", "override"});
    head.isAlias |= isOneOf(token, {"typedef", "using"});
    if (isFunctionQualifier(token)) found.qualifiers.push_back(i);
    if (takesOperands(token) && is(i + 1, "(")) return partnerOf(i + 1, end);
    if (isFunctionQualifier(token) || isOneOf(token, {"final", "const", "noexcept", "__restrict", "__restrict__"}))
      return i;
    if (!head.classKey && isOneOf(token, {"class", "struct", "union", "enum"})) head.classKey = i;
    if (!head.isPastName) {
      const size_t joint = i - (i > 0 && is(i - 1, "~") ? 2 : 1);
      if (head.name && is(joint, "::")) head.qualifiedBy.push_back(tokens_[*head.name].text);
      else head.qualifiedBy.clear();
      head.name = i;
    }
    if (token.is("operator")) return firstOf(i + 2, end, {"(", ";"}) - 1;
    const size_t close = is(i + 1, "<") ? closingAngle(tokens_.first(end), i + 1) : i + 1;
    if (close == i + 1) return i;
    found.isSpecialisation |= head.classKey && !head.isPastName && (is(close + 1, "{") || is(close + 1, ":"));
    return close;
  }

  void takeName(Declaration &found, Head &head) const {
    const bool isKeyword = head.name && isOneOf(tokens_[*head.name], {"class", "struct", "union", "enum"});
    if (head.name && !isKeyword) found.names.push_back(*head.name);
    head.name.reset();
  }

  void readParameters(size_t open, Declaration &found, Head &head) const {
    const bool isPointer = is(open + 1, "*") || is(open + 1, "&");
    if (isPointer && isName(open + 2)) head.name = open + 2;
    const bool isValue = open + 1 < tokens_.size() && tokens_[open + 1].kind != TokenKind::Identifier &&
                         !isOneOf(tokens_[open + 1], {")", "::", "[", "."});
    head.isPastName = true;
    if (isValue || head.isAlias || !head.name) return;
    found.kind = Kind::Function;
    found.parameters = open;
    for (const std::string_view each : head.qualifiedBy) found.scope.append(each) += "::";
    if (!head.qualifiedBy.empty()) found.owner = head.qualifiedBy.back();
    found.isSpecial = is(*head.name, "operator") || tokens_[*head.name].is(found.owner);
    takeName(found, head);
  }

  void readType(size_t open, size_t close, Declaration &found, Head &head) const {
    found.kind = Kind::Type;
    takeName(found, head);
    if (!is(*head.classKey, "enum")) {
      found.open = open;
      found.close = close;
    } else if (!is(*head.classKey + 1, "class") && !is(*head.classKey + 1, "struct")) {
      for (size_t i = open + 1; i < close; i = firstOf(i, close, {","}) + 1) found.names.push_back(i);
    }
    head = {.isAlias = head.isAlias};
  }

  /// Returns its last token.
  size_t readToEnd(size_t end, Declaration &found) const {
    Head head;
    size_t i = found.specifiers;
    for (; i < end && !is(i, ";"); ++i) {
      const Token &token = tokens_[i];
      if (token.isIdentifier()) {
        i = readName(i, end, found, head);
      } else if (token.is("=")) {
        // One that is defaulted or deleted has no code of the user's, so it belongs to neither side.
        if (found.isFunction() && !is(i + 1, "0")) found.kind = Kind::Other;
        head.isPastName = true;
        for (++i; (i = firstOf(i, end, {";", ",", "<"})) < end && is(i, "<");)
          i = closingAngle(tokens_.first(end), i) + 1;
        --i;
      } else if (token.is(":")) {
        head.isPastName = true;
        head.inInitialisers = found.isFunction();
      } else if (token.is(",") && found.parameters == 0 && !(head.classKey && head.isPastName)) {
        takeName(found, head);
        head.isPastName = false;
      } else if (opensBracket(token)) {
        const size_t open = std::exchange(i, partnerOf(i, end));
        if (token.is("(") && !head.isPastName) readParameters(open, found, head);
        if (!token.is("{") || (head.inInitialisers && (isName(open - 1) || is(open - 1, ">")))) continue;
        if (!found.isFunction()) {
          if (head.classKey) readType(open, i, found, head);
          continue;
        }
        found.open = open;
        found.close = i;
        while (is(i + 1, "catch") && i + 1 < end) i = partnerOf(std::min(firstOf(i + 1, end, {"{"}), end - 1), end);
        return i;
      }
    }
    if (found.parameters != 0) return std::min(i, end - 1);
    const size_t typeNames = found.names.size();
    takeName(found, head);
    if (head.isAlias || (head.classKey && *head.classKey + 2 == i)) found.kind = Kind::Type;
    else if (found.names.size() > typeNames || found.kind == Kind::Other) found.kind = Kind::Variable;
    return std::min(i, end - 1);
  }

  size_t readDeclaration(size_t begin, size_t end, const Declaration &context, int depth) {
    Declaration found = context;
    found.begin = begin;
    found.specifiers = skipHeads(begin, end, found);
    const size_t first = found.specifiers;
    // These declare nothing new: an explicit instantiation, an assertion, or a name from elsewhere.
    const bool isNameless =
        isOneOf(tokens_[first], {"template", "static_assert", "asm", "__asm__"}) ||
        (is(first, "using") &&
         (!isName(first + 1) || !isOneOf(tokens_[std::min(first + 2, end - 1)], {"=", "[", "__attribute__"})));
    found.end = 1 + (isNameless ? std::min(firstOf(first, end, {";"}), end - 1) : readToEnd(end, found));
    found.isDevice = std::ranges::any_of(found.qualifiers, [&](size_t each) { return placesOnDevice(tokens_[each]); });
    all_.push_back(found);
    if (found.open != 0 && !found.isFunction()) {
      const std::string_view name = found.names.empty() ? "" : tokens_[found.names[0]].text;
      readScope(found.open + 1, found.close, {.parent = all_.size() - 1, .scope = found.scope, .owner = name},
                depth + 1);
    }
    return found.end;
  }
};

} // namespace

bool isFunctionQualifier(const Token &token) {
  return token.text.starts_with("__") &&
         (placesOnDevice(token) ||
          isOneOf(token, {"__host__", "__vector__", "__cube__", "__mix__", "__launch_bounds__", "__maxnreg__"}));
}

Outline::Outline(std::string output, const Roots &roots) : unit(std::move(output), roots) {
  Parser(*this).readScope(0, tokens.size(), {});
  joinDeclarations();
  for (const Token &token : tokens) {
    if (token.isIdentifier()) identifiers_.insert(token.text);
  }
  for (const Declaration &each : declarations) {
    for (const size_t name : each.names) {
      if (!each.parent && each.owner.empty()) declared_.insert(tokens[name].text);
    }
  }
}

// A function that is declared and then defined needs its qualifier in only one of the two places.
void Outline::joinDeclarations() {
  std::set<std::string_view> classes;
  for (const Declaration &each : declarations) {
    if (!each.isFunction() && each.open != 0) classes.insert(nameOf(each));
  }
  std::map<std::tuple<std::string_view, std::string_view, size_t>, std::vector<Declaration *>> split;
  for (Declaration &each : declarations) {
    if (!each.parent && !classes.contains(each.owner)) each.owner = {};
    if (each.isFunction() && !(each.parent && each.isDefinition()))
      split[{each.owner.empty() ? std::string_view(each.scope) : each.owner, nameOf(each),
             splitList(parametersOf(each)).size()}]
          .push_back(&each);
  }
  for (const auto &[name, members] : split) {
    // Overloads may be on different sides.
    if (std::ranges::count_if(members, &Declaration::isDefinition) > 1 && members[0]->owner.empty()) continue;
    const bool isDevice = std::ranges::any_of(members, &Declaration::isDevice);
    const bool isVirtual = std::ranges::any_of(members, &Declaration::isVirtual);
    for (Declaration *member : members) member->isDevice = isDevice, member->isVirtual = isVirtual;
  }
}

std::optional<size_t> Outline::find(const Declaration &function, std::string_view qualifier) const {
  const auto found = std::ranges::find(function.qualifiers, qualifier, [&](size_t each) { return tokens[each].text; });
  return found != function.qualifiers.end() ? std::optional(*found) : std::nullopt;
}

} // namespace aicore
