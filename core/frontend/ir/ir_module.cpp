#include "frontend/ir/ir_module.h"

#include <charconv>

#include "base/text/path.h"
#include "base/text/words.h"

namespace aicore::ir {
namespace {

/// After the quote that ends the string which opens at `open`. A quote inside one is spelled \22.
size_t afterString(std::string_view text, size_t open) {
  return std::min(text.find('"', open + 1), text.size() - 1) + 1;
}

/// What follows the `@` or `%` at `sigil`.
std::string_view nameAt(std::string_view text, size_t sigil) {
  size_t end = sigil + 1;
  if (end < text.size() && text[end] == '"') end = afterString(text, end);
  else
    while (end < text.size() && (isNameCharacter(text[end]) || contains(".$-", text.substr(end, 1)))) ++end;
  return text.substr(sigil + 1, end - sigil - 1);
}

std::string unquoted(std::string_view text, size_t open) {
  std::string plain;
  for (size_t i = open + 1; open != kNone && i < text.size() && text[i] != '"'; ++i) {
    uint8_t code = text[i];
    if (code == '\\' && i + 2 < text.size()) {
      if (text[++i] != '\\') std::from_chars(&text[i], &text[i] + 2, code, 16), ++i;
    }
    if (code != 0) plain += static_cast<char>(code);
  }
  return plain;
}

std::string textField(std::string_view node, std::string_view field) {
  const size_t at = node.find(field);
  return at != kNone ? unquoted(node, at + field.size()) : "";
}

std::optional<uint32_t> numberField(std::string_view node, std::string_view field) {
  const size_t at = node.rfind(field);
  uint32_t number = 0;
  if (at == kNone ||
      std::from_chars(node.data() + at + field.size(), node.data() + node.size(), number).ec != std::errc())
    return std::nullopt;
  return number;
}

/// Where the name that is called or defined starts, at its sigil.
size_t calleeAt(std::string_view line) {
  for (size_t i = 0; (i = line.find_first_of("@%", i)) != kNone;) {
    const size_t end = i + 1 + nameAt(line, i).size();
    if (end < line.size() && line[end] == '(') return i;
    i = end;
  }
  return kNone;
}

} // namespace

std::string_view nameInSymbol(std::string_view symbol) {
  if (symbol.starts_with("llvm.")) return symbol.substr(5, symbol.find('.', 5) - 5);
  std::string_view name = symbol;
  size_t i = symbol.starts_with("_Z") ? symbol.find_first_of("123456789") : symbol.size();
  for (size_t length = 0; i < symbol.size() && isDigit(symbol[i]); i += length) {
    i = static_cast<size_t>(std::from_chars(&symbol[i], symbol.data() + symbol.size(), length).ptr - symbol.data());
    length = std::min(length, symbol.size() - i);
    name = symbol.substr(i, length);
    if (!symbol.starts_with("_ZN")) break;
  }
  return name;
}

std::string plainNameOf(const Function &function) {
  if (function.name.empty()) return std::string(nameInSymbol(function.symbol));
  return function.name.substr(0, function.name.starts_with("operator") ? kNone : function.name.find('<'));
}

std::optional<std::string_view> Function::marked(std::string_view word) const {
  for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) {
    if (mark->starts_with(word)) return std::string_view(*mark).substr(std::min(word.size() + 1, mark->size()));
  }
  return std::nullopt;
}

Module::Module(std::string_view text) {
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view line = text.substr(start, end - start);
    if (line.empty() || line[0] == ';') continue;
    const size_t index = lines.size();
    lines.emplace_back(line);
    if (const size_t name = line.starts_with("define ") || line.starts_with("declare ") ? calleeAt(line) : kNone;
        name != kNone) {
      functionIndices_.emplace(nameAt(line, name), functions.size());
      functions.push_back({std::string(nameAt(line, name)), index, index + 1});
    } else if (line == "}" && !functions.empty()) {
      functions.back().end = index + 1;
    } else if (line[0] == '@') {
      const std::string_view symbol = nameAt(line, 0), rest = line.substr(symbol.size() + 1);
      const size_t constant = rest.find(" constant "), global = rest.find(" global ");
      variableLines_.emplace(symbol, index);
      variables.push_back({std::string(symbol), index,
                           !rest.starts_with(" = extern") && !rest.starts_with(" = available"), constant < global,
                           rest.starts_with(" = internal") || rest.starts_with(" = private")});
    } else if (uint32_t id = 0;
               line[0] == '!' && std::from_chars(line.data() + 1, line.data() + line.size(), id).ec == std::errc()) {
      nodeLines_[id] = index;
    }
  }
  for (Function &each : functions) {
    const std::string_view subprogram = node(lines[each.header], " !dbg !");
    each.name = textField(subprogram, "(name: ");
    if (!subprogram.empty()) each.place = {fileOf(subprogram), numberField(subprogram, " line: ").value_or(0)};
  }
  if (const auto marks = variableLines_.find("llvm.global.annotations"); marks != variableLines_.end())
    takeMarks(lines[marks->second]);
}

// The list would also keep every function that it names from being dropped.
void Module::takeMarks(std::string &annotations) {
  std::vector<std::string_view> symbols;
  forEachSymbol(annotations, [&](std::string_view symbol) { symbols.push_back(symbol); });
  for (size_t i = 0; i + 1 < symbols.size(); ++i) {
    if (const auto marked = functionIndices_.find(symbols[i]); marked != functionIndices_.end())
      functions[marked->second].marks.push_back(stringAt(symbols[i + 1]));
  }
  annotations.clear();
}

const Function *Module::function(std::string_view symbol) const {
  const auto found = functionIndices_.find(symbol);
  return found != functionIndices_.end() ? &functions[found->second] : nullptr;
}

std::string Module::stringAt(std::string_view symbol) const {
  const auto found = variableLines_.find(symbol);
  return found != variableLines_.end() ? textField(lines[found->second], "] c") : "";
}

std::string_view Module::node(std::string_view line, std::string_view field) const {
  const std::optional<uint32_t> id = numberField(line, field);
  const auto found = id ? nodeLines_.find(*id) : nodeLines_.end();
  return found != nodeLines_.end() ? std::string_view(lines[found->second]) : std::string_view();
}

std::string Module::fileOf(std::string_view scope) const {
  const std::string_view file = node(scope, " file: !");
  // The compiler runs in the root, and shortens paths against it.
  return normalPath(std::string("/").append(textField(file, "(filename: ")));
}

Location Module::placeOf(std::string_view line) const {
  const std::string_view location = node(line, " !dbg !");
  if (location.empty()) return {};
  return {fileOf(node(location, " scope: !")), numberField(location, "(line: ").value_or(0),
          numberField(location, " column: ").value_or(0)};
}

std::string Module::text(const std::map<std::string, std::string, std::less<>> &renamed) const {
  std::string all;
  for (const std::string &line : lines) {
    size_t copied = 0;
    forEachSymbol(renamed.empty() ? std::string_view() : line, [&](std::string_view symbol) {
      const auto found = renamed.find(symbol);
      if (found == renamed.end()) return;
      const auto at = static_cast<size_t>(symbol.data() - line.data());
      all.append(line, copied, at - copied).append(found->second);
      copied = at + symbol.size();
    });
    all.append(line, copied) += '\n';
  }
  return all;
}

std::string_view opcodeOf(std::string_view line) {
  if (!line.starts_with("  ") || line.size() < 3) return "";
  line.remove_prefix(line[2] == '%' ? std::min(nameAt(line, 2).size() + 6, line.size()) : 2);
  if (line.starts_with("tail ")) line.remove_prefix(5);
  return line.substr(0, line.find(' '));
}

std::string_view resultOf(std::string_view line) {
  return line.starts_with("  %") ? line.substr(2, nameAt(line, 2).size() + 1) : "";
}

std::string_view calleeOf(std::string_view line) {
  const size_t at = opcodeOf(line) == "call" ? calleeAt(line) : kNone;
  return at != kNone && line[at] == '@' ? nameAt(line, at) : "";
}

std::vector<std::string_view> argumentsOf(std::string_view line) {
  const size_t at = calleeAt(line);
  return at != kNone ? splitOperands(line.substr(std::min(at + nameAt(line, at).size() + 2, line.size())))
                     : std::vector<std::string_view>();
}

std::vector<std::string_view> splitOperands(std::string_view text) {
  std::vector<std::string_view> operands;
  size_t start = 0, i = 0;
  for (int depth = 0; i < text.size(); ++i) {
    if (text[i] == '"') i = afterString(text, i) - 1;
    else if (contains("([{<", text.substr(i, 1))) ++depth;
    else if (contains(")]}>", text.substr(i, 1)) && --depth < 0) break;
    else if (text[i] == ',' && depth == 0) operands.push_back(trimmed(text.substr(start, i - start))), start = i + 1;
  }
  if (i > start) operands.push_back(trimmed(text.substr(start, i - start)));
  return operands;
}

std::string_view operandOf(std::string_view text, size_t index) {
  const std::vector<std::string_view> operands = splitOperands(text);
  return index < operands.size() ? operands[index] : "";
}

std::string_view valueOf(std::string_view operand) {
  if (operand.ends_with(')')) {
    size_t start = kNone;
    for (const char *expression : {" getelementptr ", " inttoptr ", " addrspacecast ", " bitcast ", " ptrtoint "})
      start = std::min(start, operand.find(expression));
    if (start != kNone) return operand.substr(start + 1);
  }
  const bool isQuoted = operand.size() > 2 && operand.back() == '"';
  return operand.substr(operand.rfind(' ', isQuoted ? operand.rfind('"', operand.size() - 2) : kNone) + 1);
}

std::string_view debugSuffixOf(std::string_view line) {
  const size_t at = line.rfind(", !dbg !");
  return at != kNone ? line.substr(at, line.find(',', at + 1) - at) : "";
}

void forEachSymbol(std::string_view line, const std::function<void(std::string_view)> &visit) {
  if (line.starts_with('!')) return;
  for (size_t i = 0; (i = line.find_first_of("@\"", i)) != kNone;) {
    if (line[i] == '"') {
      i = afterString(line, i);
      continue;
    }
    const std::string_view symbol = nameAt(line, i);
    visit(symbol);
    i += symbol.size() + 1;
  }
}

void forEachLocal(std::string_view line, const std::function<void(std::string_view)> &visit) {
  for (size_t i = 0; (i = line.find('%', i)) != kNone; ++i) visit(line.substr(i, nameAt(line, i).size() + 1));
}

} // namespace aicore::ir
