#include "dialect/kernels.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "report/diagnostic.h"

namespace aicore {
namespace {

using abi::KernelType;

std::optional<KernelType> typeOfRatio(std::string_view ratio) {
  if (ratio == "0,1") return KernelType::Vector;
  if (ratio == "1,0") return KernelType::Cube;
  if (ratio == "1,1") return KernelType::Mix1To1;
  if (ratio == "1,2") return KernelType::Mix1To2;
  return std::nullopt;
}

std::optional<KernelType> typeOfConstant(std::string_view name) {
  if (name == "KERNEL_TYPE_AIV_ONLY" || name == "KERNEL_TYPE_MIX_AIV_1_0") return KernelType::Vector;
  if (name == "KERNEL_TYPE_AIC_ONLY" || name == "KERNEL_TYPE_MIX_AIC_1_0") return KernelType::Cube;
  if (name == "KERNEL_TYPE_MIX_AIC_1_1" || name == "KERNEL_TYPE_AICORE") return KernelType::Mix1To1;
  if (name == "KERNEL_TYPE_MIX_AIC_1_2") return KernelType::Mix1To2;
  return std::nullopt;
}

std::optional<KernelType> statedType(const Source &source, Tokens tokens) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("__vector__")) return KernelType::Vector;
    if (tokens[i].is("__cube__")) return KernelType::Cube;
    const bool isMix = tokens[i].is("__mix__");
    if ((!isMix && !tokens[i].is("KERNEL_TASK_TYPE_DEFAULT")) || i + 1 == tokens.size() || !tokens[i + 1].is("("))
      continue;
    std::string operand;
    for (size_t j = i + 2; j < tokens.size() && !tokens[j].is(")"); ++j)
      operand = tokens[j].is("::") ? "" : operand.append(tokens[j].text);
    if (const auto type = isMix ? typeOfRatio(operand) : typeOfConstant(operand)) return type;
    throw Fatal(
        unsupported(fmt::format("the kernel type {}({})", tokens[i].text, operand), {{source.path, tokens[i].line}}));
  }
  return std::nullopt;
}

KernelType inferredType(UnitUse use) {
  if (!use.cube) return KernelType::Vector;
  return use.vector ? KernelType::Mix1To2 : KernelType::Cube;
}

bool endsDeclaration(const Token &token) { return token.is(";") || token.is("{") || token.is("}"); }

/// The `{` of the definition that `keyword` is part of, or the size if it is only a declaration.
size_t bodyStart(Tokens tokens, size_t keyword) {
  for (size_t i = keyword; i < tokens.size(); ++i) {
    if (tokens[i].directive != tokens[keyword].directive) {
      if (tokens[keyword].directive != 0) break;
    } else if (tokens[i].is("(")) {
      i = matchingBracket(tokens, i);
    } else if (endsDeclaration(tokens[i])) {
      return tokens[i].is("{") ? i : tokens.size();
    }
  }
  return tokens.size();
}

} // namespace

KernelMarker::KernelMarker(const Sources &sources) : usage_(sources), globalSpellings_{{"__global__", {}}} {
  for (const Source &source : sources) {
    for (size_t i = 0; i < source.tokens.size(); ++i) {
      if (!source.startsDirective(i, "define")) continue;
      const Tokens macro = source.restOfDirective(i + 2);
      const bool hasGlobal =
          std::ranges::any_of(macro.subspan(1), [](const Token &token) { return token.is("__global__"); });
      if (hasGlobal && std::ranges::none_of(macro, endsDeclaration)) globalSpellings_.emplace(macro[0].text, macro);
    }
  }
}

void KernelMarker::mark(const Source &source, std::vector<Edit> &edits) {
  const Tokens tokens = source.tokens;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const auto spelling = globalSpellings_.find(tokens[i].text);
    const size_t open = spelling != globalSpellings_.end() ? bodyStart(tokens, i) : tokens.size();
    if (open == tokens.size()) continue;
    size_t first = i;
    while (first > 0 && tokens[first - 1].directive == tokens[i].directive && !endsDeclaration(tokens[first - 1]))
      --first;
    const Tokens definition = tokens.subspan(first, matchingBracket(tokens, open) - first);
    std::optional<KernelType> stated = statedType(source, definition);
    if (!stated) stated = statedType(source, spelling->second);
    const KernelType type = stated ? *stated : inferredType(usage_.unitsReachedBy(definition));
    constexpr std::array kNames{"Vector", "Cube", "Mix1To1", "Mix1To2"};
    edits.push_back({tokens[open].end(), 0, fmt::format(" AICORE_KERNEL({}) ", kNames.at(static_cast<size_t>(type)))});
    types_.insert(type);
    i = open;
  }
}

} // namespace aicore
