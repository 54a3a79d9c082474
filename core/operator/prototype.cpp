#include "operator/prototype.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/ranges.h>

namespace aicore::op {
namespace {

using namespace abi::graph;

#define ROW(name, number) {#name, DT_##name},
constexpr std::pair<std::string_view, GraphType> kTypes[]{AICORE_GRAPH_TYPES(ROW)};
#undef ROW
#define ROW(name, number) {#name, FORMAT_##name},
constexpr std::pair<std::string_view, GraphFormat> kFormats[]{AICORE_GRAPH_FORMATS(ROW)};
#undef ROW
constexpr std::pair<std::string_view, GraphType> kTypeAliases[]{{"FP16", DT_FLOAT16},  {"HALF", DT_FLOAT16},
                                                                {"FP32", DT_FLOAT},    {"FLOAT32", DT_FLOAT},
                                                                {"BFLOAT16", DT_BF16}, {"FLOAT64", DT_DOUBLE}};
constexpr std::string_view kKinds[]{"Int",     "Float",     "Bool",     "String",
                                    "ListInt", "ListFloat", "ListBool", "ListListInt"};

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool isLower(char c) { return c >= 'a' && c <= 'z'; }
bool isDigit(char c) { return c >= '0' && c <= '9'; }

template <typename Value, size_t kCount>
std::optional<Value> named(const std::pair<std::string_view, Value> (&table)[kCount], std::string_view name,
                           std::string_view prefix) {
  std::string upper = upperCase(name);
  if (upper.starts_with(prefix)) upper.erase(0, prefix.size());
  for (const auto &[spelling, value] : table) {
    if (spelling == upper) return value;
  }
  return std::nullopt;
}

template <typename Value, size_t kCount>
std::string_view nameIn(const std::pair<std::string_view, Value> (&table)[kCount], Value wanted) {
  for (const auto &[spelling, value] : table) {
    if (value == wanted) return spelling;
  }
  return "UNDEFINED";
}

bool appendNumber(const std::string &word, Numbers &numbers) {
  const std::string lower = lowerCase(word);
  int64_t integer = lower == "true" ? 1 : 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), integer);
  if (lower == "true" || lower == "false" || (error == std::errc() && end == word.data() + word.size())) {
    numbers.values.push_back({integer, static_cast<double>(integer)});
    return true;
  }
  char *rest = nullptr;
  const double real = std::strtod(word.c_str(), &rest);
  if (rest == word.c_str() || (*rest != '\0' && std::string_view(rest) != "f")) return false;
  const bool isWhole = std::trunc(real) == real && std::abs(real) < 0x1p53;
  numbers.values.push_back({isWhole ? static_cast<int64_t>(real) : 0, real});
  numbers.areWhole = numbers.areWhole && isWhole;
  return true;
}

std::vector<const Port *> portsOf(const Prototype &prototype) {
  std::vector<const Port *> ports;
  for (const auto *list : {&prototype.inputs, &prototype.outputs}) {
    for (const Port &port : *list) ports.push_back(&port);
  }
  return ports;
}

size_t combinationsOf(const Prototype &prototype) {
  size_t count = 1;
  for (const Port *port : portsOf(prototype))
    count =
        std::max({count, port->typesAreSet ? 0 : port->types.size(), port->formatsAreSet ? 0 : port->formats.size()});
  return count;
}

size_t inputNamed(const Prototype &prototype, const std::string &name) {
  return std::ranges::find(prototype.inputs, name, &Port::name) - prototype.inputs.begin();
}

/// What a list allows in one combination.
template <typename T> std::span<const T> allowed(const std::vector<T> &list, bool isSet, size_t combination) {
  return isSet || list.size() <= 1 ? std::span(list) : std::span(list).subspan(combination, 1);
}

template <typename T> bool settle(std::optional<T> &known, std::span<const T> choices) {
  if (known) return choices.empty() || std::ranges::find(choices, *known) != choices.end();
  if (choices.size() == 1) known = choices[0];
  return true;
}

template <typename T> bool follow(std::optional<T> &known, const std::optional<T> &leader) {
  return !leader || settle(known, std::span<const T>(&*leader, 1));
}

bool fits(const Prototype &prototype, size_t combination, std::span<Signature> tensors) {
  const std::vector<const Port *> ports = portsOf(prototype);
  for (size_t i = 0; i < ports.size(); ++i) {
    const Port &port = *ports[i];
    Signature &tensor = tensors[i];
    if (!port.typeFrom.empty() && !follow(tensor.type, tensors[inputNamed(prototype, port.typeFrom)].type))
      return false;
    if (!port.formatFrom.empty() && !follow(tensor.format, tensors[inputNamed(prototype, port.formatFrom)].format))
      return false;
    const std::span formats = allowed(port.formats, port.formatsAreSet, combination);
    // ND takes a tensor in any format.
    const bool suitsFormat = settle(tensor.format, formats) || std::ranges::find(formats, FORMAT_ND) != formats.end();
    if (!suitsFormat || !settle(tensor.type, allowed(port.types, port.typesAreSet, combination))) return false;
  }
  return true;
}

} // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char &c : lower) c = isUpper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string upperCase(std::string_view text) {
  std::string upper(text);
  for (char &c : upper) c = isLower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return upper;
}

bool isIdentifier(std::string_view text) {
  return !text.empty() && !isDigit(text[0]) &&
         std::ranges::all_of(text, [](char c) { return isUpper(c) || isLower(c) || isDigit(c) || c == '_'; });
}

std::string snakeName(std::string_view type, Language language) {
  std::string name;
  for (size_t i = 0; i < type.size(); ++i) {
    const bool startsWord = i > 0 && isUpper(type[i]) &&
                            (isLower(type[i - 1]) || (i + 1 < type.size() && isLower(type[i + 1])) ||
                             (language == Language::AscendC && isDigit(type[i - 1])));
    if (startsWord) name += '_';
    name += type[i];
  }
  return lowerCase(name);
}

std::string_view chipOfSoc(std::string_view soc) {
  const std::string name = lowerCase(soc);
  if (name.starts_with("ascend950") || name.starts_with("ascend910_95")) return "950";
  if (name.starts_with("ascend910b") || name.starts_with("ascend910_93")) return "910b";
  return name == "ascend310" ? "310" : "";
}

std::optional<GraphType> graphTypeNamed(std::string_view name) {
  if (name.ends_with("_t")) name.remove_suffix(2);
  const std::optional<GraphType> type = named(kTypes, name, "DT_");
  return type ? type : named(kTypeAliases, name, "DT_");
}

std::optional<GraphFormat> graphFormatNamed(std::string_view name) { return named(kFormats, name, "FORMAT_"); }

std::optional<AttributeKind> attributeKindNamed(std::string_view name) {
  std::string wanted = lowerCase(name);
  std::erase(wanted, '_');
  if (wanted == "str") return AttributeKind::String;
  for (size_t i = 0; i < std::size(kKinds); ++i) {
    if (lowerCase(kKinds[i]) == wanted) return static_cast<AttributeKind>(i);
  }
  return std::nullopt;
}

std::vector<GraphType> typeGroupNamed(std::string_view name) {
#define GROUP(Name, jsonName, ...)                                                                                     \
  if (name == #Name || lowerCase(name) == #jsonName) return {__VA_ARGS__};
  AICORE_TYPE_GROUPS(GROUP)
#undef GROUP
  return {};
}

std::string enumeratorOf(GraphType type) { return fmt::format("DT_{}", nameIn(kTypes, type)); }
std::string_view formatName(GraphFormat format) { return nameIn(kFormats, format); }
std::string_view kindName(AttributeKind kind) { return kKinds[static_cast<size_t>(kind)]; }

std::string typeName(GraphType type) {
  return type == DT_FLOAT ? "float32" : type == DT_BF16 ? "bfloat16" : lowerCase(nameIn(kTypes, type));
}

std::optional<Type> modelledType(GraphType type) { return typeNamed(typeName(type)); }

GraphType graphTypeOf(Type type) {
  for (const auto &[name, candidate] : kTypes) {
    if (modelledType(candidate) == type) return candidate;
  }
  return DT_UNDEFINED;
}

std::optional<Numbers> readNumbers(std::string_view text) {
  constexpr std::string_view kOpening = "[({", kClosing = "])}", kSeparators = ",;xX* \t\"";
  Numbers numbers;
  std::string word;
  size_t rowStart = 0;
  int depth = 0;
  for (const char c : std::string(text) + ' ') {
    const bool opens = kOpening.find(c) != std::string_view::npos, closes = kClosing.find(c) != std::string_view::npos;
    if (!opens && !closes && kSeparators.find(c) == std::string_view::npos) {
      word += c;
      continue;
    }
    if (!word.empty() && !appendNumber(word, numbers)) return std::nullopt;
    word.clear();
    if (opens) rowStart = numbers.values.size();
    if (closes && depth == 2) numbers.rows.push_back(static_cast<uint32_t>(numbers.values.size() - rowStart));
    depth += opens ? 1 : closes ? -1 : 0;
    if (depth < 0 || depth > 2) return std::nullopt;
  }
  return depth == 0 ? std::optional(numbers) : std::nullopt;
}

std::optional<Numbers> readAttribute(AttributeKind kind, std::string_view text) {
  using enum AttributeKind;
  if (kind == String) return Numbers();
  std::optional<Numbers> numbers = readNumbers(text);
  if (!numbers) return std::nullopt;
  size_t inRows = 0;
  for (const uint32_t row : numbers->rows) inRows += row;
  const bool areTruths =
      std::ranges::all_of(numbers->values, [](abi::Number each) { return each.real == 0 || each.real == 1; });
  const bool suitsElements =
      kind == Float || kind == ListFloat || (kind == Bool || kind == ListBool ? areTruths : numbers->areWhole);
  const bool suitsCount = kind == ListListInt ? inRows == numbers->values.size()
                                              : numbers->rows.empty() && (kind > String || numbers->values.size() == 1);
  return suitsElements && suitsCount ? numbers : std::nullopt;
}

void checkLists(const Prototype &prototype) {
  const size_t combinations = combinationsOf(prototype);
  for (const Port *port : portsOf(prototype)) {
    const auto check = [&](size_t count, bool isSet, std::string_view what) {
      if (isSet || count <= 1 || count == combinations) return;
      rejectInput(fmt::format("'{}' lists {} {}, but {} has {} combinations", port->name, count, what, prototype.type,
                              combinations),
                  "Position i in every list of types and formats makes one combination, so they must be equally long.",
                  {port->location});
    };
    check(port->types.size(), port->typesAreSet, "types");
    check(port->formats.size(), port->formatsAreSet, "formats");
    for (const std::string &leader : {port->typeFrom, port->formatFrom, port->shapeFrom}) {
      if (!leader.empty() && inputNamed(prototype, leader) == prototype.inputs.size())
        rejectInput(fmt::format("'{}' follows '{}', which is not an input", port->name, leader), {}, {port->location});
    }
  }
}

bool completeSignatures(const Prototype &prototype, std::span<Signature> tensors) {
  for (size_t combination = 0; combination < combinationsOf(prototype); ++combination) {
    std::vector<Signature> tried(tensors.begin(), tensors.end());
    if (!fits(prototype, combination, tried)) continue;
    std::ranges::copy(tried, tensors.begin());
    return true;
  }
  return false;
}

Diagnostic describeRefusal(const Prototype &prototype, std::span<const Signature> tensors) {
  const std::vector<const Port *> ports = portsOf(prototype);
  std::vector<std::string> given, combinations(combinationsOf(prototype));
  for (size_t i = 0; i < ports.size(); ++i) {
    if (!tensors[i].type) continue;
    const Port &port = *ports[i];
    const std::optional<GraphFormat> format = tensors[i].format;
    given.push_back(fmt::format("{} {}{}{}", port.name, typeName(*tensors[i].type), format ? " " : "",
                                format ? formatName(*format) : ""));
    for (size_t k = 0; k < combinations.size(); ++k) {
      std::vector<std::string> types;
      for (const GraphType type : allowed(port.types, port.typesAreSet, k)) types.push_back(typeName(type));
      if (!port.typeFrom.empty()) types = {"as " + port.typeFrom};
      combinations[k] +=
          fmt::format("{}{} {}", combinations[k].empty() ? "" : ", ", port.name, fmt::join(types, " or "));
      if (!format) continue;
      for (const GraphFormat each : allowed(port.formats, port.formatsAreSet, k))
        combinations[k] += fmt::format(" {}", formatName(each));
    }
  }
  return {Code::InvalidInput,
          Severity::Error,
          fmt::format("the prototype of {} does not take {}", prototype.type, fmt::join(given, ", ")),
          fmt::format("It takes: {}.", fmt::join(combinations, "; ")),
          {ports.front()->location}};
}

} // namespace aicore::op
