#include "frontend/dialect/kernels.h"

#include <array>
#include <map>

#include <fmt/format.h>

#include "frontend/dialect/kernel_keys.h"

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
  if (name == "KERNEL_TYPE_AIV_ONLY" || name == "KERNEL_TYPE_MIX_AIV_1_0" || name == "KERNEL_TYPE_MIX_VECTOR_CORE")
    return KernelType::Vector;
  if (name == "KERNEL_TYPE_AIC_ONLY" || name == "KERNEL_TYPE_MIX_AIC_1_0") return KernelType::Cube;
  if (name == "KERNEL_TYPE_MIX_AIC_1_1" || name == "KERNEL_TYPE_AICORE") return KernelType::Mix1To1;
  if (name == "KERNEL_TYPE_MIX_AIC_1_2") return KernelType::Mix1To2;
  return std::nullopt;
}

/// KERNEL_TASK_TYPE has a key before its type.
std::optional<StatedType> statedAt(const Outline &outline, size_t index) {
  const Token &token = outline.tokens[index];
  const auto stated = [](KernelType type, bool isUnmixed, std::string chipChecks = {}) {
    return StatedType{type, expressionOf(type), isUnmixed ? "true" : "false", std::move(chipChecks)};
  };
  if (token.is("__vector__")) return stated(KernelType::Vector, true);
  if (token.is("__cube__")) return stated(KernelType::Cube, true);
  const bool isMix = token.is("__mix__");
  if (!isMix && !token.text.starts_with("KERNEL_TASK_TYPE")) return std::nullopt;
  const Tokens operands = operandsAfter(outline.tokens, index);
  std::string operand;
  for (const Token &each : operands)
    operand =
        each.is("::") || (!isMix && each.is(",")) ? "" : operand.append(isOneOf(each, {"(", ")"}) ? "" : each.text);
  if (const auto type = isMix ? typeOfRatio(operand) : typeOfConstant(operand)) {
    return stated(*type, operand.ends_with("_ONLY"),
                  isMix ? "" : fmt::format(R"( ::aicore::sdk::useName("{}", {{}});)", operand));
  }
  if (isMix && operand.find_first_not_of("0123456789,") != std::string::npos)
    return StatedType{std::nullopt, fmt::format("(::aicore::sdk::typeOfRatio<{}>())", textOf(operands))};
  if (operand == "KERNEL_TYPE_VECTORCORE" || operand == "KERNEL_TYPE_MIX_AICORE" || operand == "KERNEL_TYPE_MAX")
    rejectAt(outline, index, say("the kernel type {} is reserved", operand));
  throw Fatal(unsupported(say("the kernel type {}({})", token.text, operand), {outline.unit.locate(index)}));
}

std::optional<StatedType> defaultTypeOf(const Outline &outline, const Declaration &kernel) {
  std::vector<size_t> places = kernel.qualifiers;
  for (size_t i = kernel.open; i < kernel.close; ++i) {
    if (outline.tokens[i].is("KERNEL_TASK_TYPE_DEFAULT")) places.push_back(i);
  }
  for (const Declaration &each : outline.declarations) {
    if (!each.isDefinition() && outline.nameOf(each) == outline.nameOf(kernel) && each.scope == kernel.scope)
      places.insert(places.end(), each.qualifiers.begin(), each.qualifiers.end());
  }
  for (const size_t place : places) {
    if (std::optional<StatedType> stated = statedAt(outline, place)) return stated;
  }
  return std::nullopt;
}

bool lacksOneKindOfCore(const StatedType &stated) {
  return stated.type == KernelType::Vector || stated.type == KernelType::Cube;
}

/// The parameter that is marked as the system workspace, or else is called so, or nothing.
std::string_view workspaceOf(Tokens parameters) {
  std::string_view name;
  for (const Tokens parameter : splitList(parameters)) {
    if (parameter.empty() || !parameter.back().isIdentifier()) continue;
    if (mentions(parameter, {"__kfc_workspace__"})) return parameter.back().text;
    if (parameter.back().is("workspace")) name = parameter.back().text;
  }
  return name;
}

/// Lets messages call GM what the kernel does.
std::string parameterNames(Tokens parameters) {
  std::string names;
  for (Tokens parameter : splitList(parameters)) {
    parameter = parameter.first(std::ranges::find_if(parameter, [](const Token &token) { return token.is("="); }) -
                                parameter.begin());
    if (parameter.size() < 2 || !parameter.back().isIdentifier() ||
        isOneOf(parameter.back(), {"const", "volatile", "__restrict", "__restrict__"}) ||
        isAddressSpace(parameter.back()))
      continue;
    if (isOneOf(parameter[parameter.size() - 2], {"*", "__restrict", "__restrict__"}) ||
        (parameter.size() > 2 && parameter[parameter.size() - 2].is("const") &&
         parameter[parameter.size() - 3].is("*")))
      names += fmt::format("AICORE_PARAMETER({})", parameter.back().text);
  }
  return names.empty() ? "" : fmt::format(" AICORE_PARAMETERS {{{}}}", names);
}

/// The most threads that it declares, as an expression after a comma; empty if it declares none.
std::string launchBoundOf(const Outline &outline, const Declaration &function) {
  const std::optional<size_t> threads = outline.find(function, "__launch_bounds__"),
                              registers = outline.find(function, "__maxnreg__");
  if (threads && registers) {
    throw Fatal({.code = Code::Compile,
                 .message = say("{} has both __launch_bounds__ and __maxnreg__", outline.nameOf(function)),
                 .help = "Each implies the other. Keep one.",
                 .locations = {outline.unit.locate(function.open)}});
  }
  if (!threads && !registers) return "";
  const std::string operand = textOf(operandsAfter(outline.tokens, threads ? *threads : *registers));
  return threads ? ", " + operand : fmt::format(", ::aicore::sdk::launchBoundOfRegisters({})", operand);
}

} // namespace

std::string expressionOf(KernelType type) {
  constexpr std::array kNames{"Vector", "Cube", "Mix1To1", "Mix1To2"};
  return fmt::format("::aicore::abi::KernelType::{}", kNames.at(static_cast<size_t>(type)));
}

std::optional<StatedType> statedTypeOf(const Outline &outline, const Declaration &kernel) {
  const std::optional<StatedType> byDefault = defaultTypeOf(outline, kernel);
  std::optional<StatedType> whole = byDefault;
  std::map<std::optional<uint64_t>, StatedType> byKey;
  for (size_t i = kernel.open; i < kernel.close; ++i) {
    if (!outline.tokens[i].is("KERNEL_TASK_TYPE")) continue;
    const std::vector<Tokens> operands = splitList(operandsAfter(outline.tokens, i));
    const std::optional<StatedType> own = statedAt(outline, i);
    if (!own || operands.size() != 2 || mentions(operands[0].first(operands[0].empty() ? 0 : 1), {"-"}))
      rejectAt(outline, i, "KERNEL_TASK_TYPE takes a key that is not negative, and a kernel type");
    byKey.emplace(literalKeyOf(operands[0]), *own);
    const StatedType others = whole.value_or(*own);
    const auto choose = [&](const std::string &forKey, const std::string &otherwise) {
      return forKey == otherwise ? forKey
                                 : fmt::format("(TILING_KEY_IS({}) ? {} : {})", textOf(operands[0]), forKey, otherwise);
    };
    whole = StatedType{own->type == others.type ? own->type : std::nullopt, choose(own->expression, others.expression),
                       choose(own->isUnmixed, others.isUnmixed), others.chipChecks + own->chipChecks};
  }
  for (const TestedKey &key : testedKeysOf(outline, kernel)) {
    const auto own = byKey.find(key.value);
    // A key that is not written as a number may be this one.
    if (whole && !byDefault && own == byKey.end() && !byKey.contains(std::nullopt))
      rejectAt(outline, key.token, say("tiling key {} has no kernel type, although other keys have", key.value),
               "Give it one with KERNEL_TASK_TYPE, or add KERNEL_TASK_TYPE_DEFAULT.");
    if (key.isInList && (!byDefault || lacksOneKindOfCore(own != byKey.end() ? own->second : *byDefault)))
      rejectAt(outline, key.token, "TILING_KEY_LIST needs a default kernel type, and both cube and vector cores",
               "Use KERNEL_TYPE_MIX_AIC_1_1 or KERNEL_TYPE_MIX_AIC_1_2.");
  }
  return whole;
}

std::string kernelEntry(const Outline &outline, const Declaration &kernel, const std::string &type) {
  std::string entry = outline.mentions("aicoreIsCpuDebug") ? "AICORE_CPU_DEBUG_KERNEL " : "";
  entry += fmt::format(R"(AICORE_KERNEL_AS("{}", {}{}))", outline.nameOf(kernel), type, launchBoundOf(outline, kernel));
  if (const std::optional<StatedType> stated = statedTypeOf(outline, kernel)) {
    entry += stated->chipChecks;
    if (stated->isUnmixed == "true") entry += " AICORE_UNMIXED_KERNEL";
    else if (stated->isUnmixed != "false") entry += fmt::format("if{}{{AICORE_UNMIXED_KERNEL}}", stated->isUnmixed);
  }
  for (const char *macro : {"KERNEL_TASK_TYPE", "REGISTER_TILING_DEFAULT", "REGISTER_TILING_FOR_TILINGKEY"}) {
    if (mentions(outline.bodyOf(kernel), {macro})) entry += fmt::format(R"( AICORE_OPERATOR_MACRO("{}"))", macro);
  }
  entry += tilingStructChecks(outline, kernel);
  entry += parameterNames(outline.parametersOf(kernel));
  const std::string_view workspace = workspaceOf(outline.parametersOf(kernel));
  if (!workspace.empty() && outline.mentions("GetSysWorkSpacePtr"))
    entry += fmt::format(" ::aicore::sdk::offerWorkspace({});", workspace);
  return entry;
}

std::string functionEntry(const Outline &outline, const Declaration &function) {
  if (outline.has(function, "__simt_vf__"))
    return fmt::format(R"(AICORE_SIMT_VF("{}"{}))", outline.nameOf(function), launchBoundOf(outline, function));
  return outline.has(function, "__simd_vf__") ? fmt::format(R"(AICORE_SIMD_VF("{}"))", outline.nameOf(function)) : "";
}

} // namespace aicore
