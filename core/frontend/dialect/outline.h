// The declarations of a unit, outside functions: where each begins and ends, what it is called, and its qualifiers.
// That is as much syntax as the dialect needs. What they mean is left to the compiler.
#pragma once

#include <algorithm>
#include <optional>
#include <set>

#include "frontend/dialect/preprocessed.h"
#include "frontend/dialect/tokens.h"

namespace aicore {

/// One that says where a function runs, or how it is launched. The rewriter takes them all out.
bool isFunctionQualifier(const Token &token);

struct Declaration {
  /// A type is a class, an enumeration or an alias. The others have no name, such as a using-directive.
  enum class Kind : uint8_t { Function, Type, Variable, Other };

  Kind kind = Kind::Other;
  /// These are all indices of tokens.
  size_t begin = 0, end = 0;
  /// After any template heads and linkage.
  size_t specifiers = 0;
  std::vector<size_t> names{};
  /// The opening parenthesis of a function.
  size_t parameters = 0;
  /// The braces of a function's or a class's body, or 0.
  size_t open = 0, close = 0;
  /// The function qualifiers.
  std::vector<size_t> qualifiers{};

  /// The class that it is declared in, among the outline's declarations.
  std::optional<size_t> parent{};
  /// The namespaces around it and before its name, each followed by `::`.
  std::string scope{};
  /// The name of the class that it is a member of, even if it is defined outside.
  std::string_view owner{};
  bool isTemplate = false, isSpecialisation = false, isConstexpr = false, isVirtual = false;
  /// A constructor, a destructor or an operator, which is called without its name.
  bool isSpecial = false;
  /// It has a device qualifier, or another declaration of it has.
  bool isDevice = false;

  bool isFunction() const { return kind == Kind::Function; }
  bool isDefinition() const { return isFunction() && open != 0; }
};

class Outline {
public:
  Outline(std::string output, const Roots &roots);

  const Preprocessed unit;
  const Tokens tokens = unit.tokens;
  /// A class comes before its members.
  std::vector<Declaration> declarations;
  /// The names of the namespaces that it opens.
  std::set<std::string_view> namespaces;

  std::string_view nameOf(const Declaration &declaration) const {
    return declaration.names.empty() ? "" : tokens[declaration.names[0]].text;
  }
  Tokens tokensOf(const Declaration &each) const { return tokens.subspan(each.begin, each.end - each.begin); }
  /// With its braces.
  Tokens bodyOf(const Declaration &each) const {
    return each.open != 0 ? tokens.subspan(each.open, each.close - each.open + 1) : Tokens();
  }
  Tokens parametersOf(const Declaration &function) const { return operandsAfter(tokens, function.parameters - 1); }
  std::optional<size_t> find(const Declaration &function, std::string_view qualifier) const;
  bool has(const Declaration &function, std::string_view qualifier) const {
    return find(function, qualifier).has_value();
  }
  bool isKernel(const Declaration &function) const { return has(function, "__global__"); }
  bool isGenerated(const Declaration &each) const {
    return unit.fileOf(each.begin).kind == Preprocessed::File::Kind::Generated;
  }

  bool mentions(std::string_view name) const { return identifiers_.contains(name); }
  const std::set<std::string_view> &identifiers() const { return identifiers_; }
  /// Outside all classes and functions, in any namespace.
  bool declares(std::string_view name) const { return declared_.contains(name); }
  /// As a member too.
  bool declaresAnywhere(std::string_view name) const {
    return std::ranges::any_of(declarations, [&](const Declaration &each) { return nameOf(each) == name; });
  }

private:
  std::set<std::string_view> identifiers_, declared_;

  void joinDeclarations();
};

} // namespace aicore
