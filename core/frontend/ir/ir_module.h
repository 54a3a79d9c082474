// LLVM's IR as text, straight from clang's front end: one instruction a line, and nothing optimised yet.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/report/diagnostic.h"

namespace aicore::ir {

inline constexpr size_t kNone = std::string_view::npos;

struct Function {
  /// As it is spelled after the `@`.
  std::string symbol;
  /// Its first line, and the one after its last.
  size_t header = 0, end = 0;
  /// These are empty where it has no debug information.
  std::string name{};
  Location place{};
  /// The texts of AICORE_MARK.
  std::vector<std::string> marks{};

  bool isDefined() const { return end > header + 1; }
  /// The rest of the last mark that starts with the word.
  std::optional<std::string_view> marked(std::string_view word) const;
};

/// The last name of a mangled symbol's first run of them.
std::string_view nameInSymbol(std::string_view symbol);
/// Without its scopes and its template arguments.
std::string plainNameOf(const Function &function);

struct Variable {
  std::string symbol;
  size_t line;
  bool isDefined, isConstant, isLocal;
};

class Module {
public:
  explicit Module(std::string_view text);

  std::vector<std::string> lines;
  std::vector<Function> functions;
  std::vector<Variable> variables;

  const Function *function(std::string_view symbol) const;
  /// The text that a constant holds.
  std::string stringAt(std::string_view symbol) const;
  /// Of an instruction. The file's path is absolute.
  Location placeOf(std::string_view line) const;

  /// With symbols renamed by the map.
  std::string text(const std::map<std::string, std::string, std::less<>> &renamed = {}) const;

private:
  std::map<std::string, size_t, std::less<>> functionIndices_, variableLines_;
  std::map<uint32_t, size_t> nodeLines_;

  std::string_view node(std::string_view line, std::string_view field) const;
  std::string fileOf(std::string_view scope) const;
  void takeMarks(std::string &annotations);
};

/// The instruction's name, such as `call`.
std::string_view opcodeOf(std::string_view line);
/// The value that it defines, with its `%`, or nothing.
std::string_view resultOf(std::string_view line);
/// The symbol that a call names, or nothing.
std::string_view calleeOf(std::string_view line);
/// Of a call or a function's header.
std::vector<std::string_view> argumentsOf(std::string_view line);
/// Split at the commas that are in no bracket or string.
std::vector<std::string_view> splitOperands(std::string_view text);
/// One of those, or nothing.
std::string_view operandOf(std::string_view text, size_t index);
/// The value at the end of a type, its attributes and a value.
std::string_view valueOf(std::string_view operand);
/// `, !dbg !7`, or nothing.
std::string_view debugSuffixOf(std::string_view line);

/// Calls `visit` with each global's name that the line has, as a view of it.
void forEachSymbol(std::string_view line, const std::function<void(std::string_view)> &visit);

/// As that, for the values of a function, with their `%`.
void forEachLocal(std::string_view line, const std::function<void(std::string_view)> &visit);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

} // namespace aicore::ir
