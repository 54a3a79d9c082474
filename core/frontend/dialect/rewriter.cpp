#include "frontend/dialect/rewriter.h"

#include <fmt/format.h>

#include "frontend/dialect/addresses.h"
#include "frontend/dialect/kernels.h"
#include "frontend/dialect/launches.h"
#include "frontend/dialect/quiet_calls.h"
#include "frontend/dialect/thread_names.h"
#include "frontend/dialect/ub_declarations.h"

namespace aicore {
namespace {

void removeKeywords(Tokens tokens, Edits &edits) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!isFunctionQualifier(tokens[i]) &&
        !isOneOf(tokens[i], {"KERNEL_TASK_TYPE", "KERNEL_TASK_TYPE_DEFAULT", "__kfc_workspace__"}))
      continue;
    const bool hasOperands = isOneOf(tokens[i], {"__mix__", "__launch_bounds__", "__maxnreg__", "KERNEL_TASK_TYPE",
                                                 "KERNEL_TASK_TYPE_DEFAULT"}) &&
                             !operandsAfter(tokens, i).empty();
    const size_t last = hasOperands ? std::min(matchingBracket(tokens, i + 1), tokens.size() - 1) : i;
    for (; i <= last; ++i) edits.replace(i, "");
    --i;
  }
}

/// The device's string literals are `__gm__ const char *`, and clang cannot give a literal an address space.
void unplaceStrings(Tokens tokens, Edits &edits) {
  for (size_t i = 1; i + 2 < tokens.size(); ++i) {
    if (!tokens[i].is("__gm__")) continue;
    const bool isConst = tokens[i - 1].is("const") || mentions(tokens.subspan(i + 1, 2), {"const"});
    if (isConst && mentions(tokens.subspan(i + 1, tokens[i + 1].is("const") ? 2 : 1), {"char"})) edits.replace(i, "");
  }
}

/// The device's clock gives a uint64_t, and the C library's an int.
void widenClock(const Outline &outline, const Declaration &function, Edits &edits) {
  const Tokens tokens = outline.tokens;
  for (size_t i = function.open + 1; i + 2 < function.close; ++i) {
    if (!tokens[i].is("clock") || !tokens[i + 1].is("(") || !tokens[i + 2].is(")")) continue;
    if (tokens[i - 1].is("::") || isAfterMemberAccess(tokens, i) || outline.declaresAnywhere("clock")) continue;
    edits.replace(i, "static_cast<uint64_t>(clock");
    edits.replace(i + 2, "))");
  }
}

/// A call that the compiler evaluates never reaches the run, which knows whether the chip has it.
void announceConstantCalls(const Outline &outline, const Declaration &function, Edits &edits) {
  const Tokens tokens = outline.tokens;
  const auto find = [&](size_t from, Spellings spellings) {
    while (from < function.close && !isOneOf(tokens[from], spellings)) ++from;
    return from;
  };
  for (size_t i = function.open; (i = find(i + 1, {"constexpr"})) < function.close;) {
    const size_t equals = find(i, {"=", "(", "{", ";"}), end = find(equals, {";", "{", "?"});
    if (!(endsStatement(tokens[i - 1]) || tokens[i - 1].is("static")) || !tokens[equals].is("=") ||
        !tokens[end].is(";"))
      continue;
    const size_t name = find(equals, {"GetDataBlockSizeInBytes", "GetUBSizeInBytes", "GetVecLen", "NumericLimits"});
    if (name < end && !outline.declaresAnywhere(tokens[name].text))
      edits.insertAfter(end, fmt::format(R"(::aicore::sdk::useName("{}", {{}});)", tokens[name].text));
  }
}

void emptyAddressSpaces(Tokens tokens, size_t begin, size_t end, Edits &edits) {
  for (size_t i = begin; i < end; ++i) {
    if (isAddressSpace(tokens[i])) edits.replace(i, "");
  }
}

/// frontend/ir reads these words.
std::string_view levelOf(const Outline &outline, const Declaration &function, bool isThreadCode) {
  const auto has = [&](std::string_view qualifier) { return outline.has(function, qualifier); };
  if (!function.isDevice) return !function.isDefinition() ? "" : function.isConstexpr ? "constant" : "host";
  if (has("__simt_vf__")) return "simt-entry";
  if (has("__simd_vf__")) return "simd-entry";
  if (has("__host__") || has("__host_aicore__") || function.isConstexpr) return "shared";
  if (has("__callee__") || (has("__simt_callee__") && has("__simd_callee__"))) return "any";
  if (has("__simt_callee__")) return "simt";
  if (has("__simd_callee__")) return "simd";
  return function.qualifiers.empty() ? "" : isThreadCode ? "thread" : "scalar";
}

bool isOverloadedTemplate(const Outline &outline, const Declaration &kernel) {
  return kernel.isTemplate && std::ranges::count_if(outline.declarations, [&](const Declaration &each) {
                                return each.isDefinition() && each.isTemplate && each.scope == kernel.scope &&
                                       outline.nameOf(each) == outline.nameOf(kernel);
                              }) > 1;
}

std::string deviceNameOf(const Outline &outline, const Declaration &kernel) {
  return fmt::format("{}{}{}", outline.nameOf(kernel), kOwnSuffix, &kernel - outline.declarations.data());
}

} // namespace

Rewriter::Rewriter(std::vector<const Outline *> program, const LibraryNames &library, Roots roots)
    : program_(std::move(program)), library_(library), roots_(std::move(roots)), branches_(program_) {
  for (const Outline *outline : program_) {
    for (const LaunchSyntax &launch : findLaunches(outline->tokens)) {
      for (size_t i = launch.callee; launch.hasGrid && i < launch.open; ++i)
        gridKernels_.insert(outline->tokens[i].text);
    }
  }
}

std::string Rewriter::identityOf(const Outline &outline, const Declaration &kernel) {
  const auto earlier = std::count_if(outline.declarations.data(), &kernel, [&](const Declaration &each) {
    return each.isDefinition() && each.scope == kernel.scope && outline.isKernel(each) &&
           outline.nameOf(each) == outline.nameOf(kernel);
  });
  return fmt::format("{}{}#{}", kernel.scope, outline.nameOf(kernel), earlier);
}

std::string Rewriter::templateNamed(const Outline &outline, std::string_view identity) const {
  for (const Declaration &each : outline.declarations) {
    if (!each.isTemplate || !each.isDefinition() || !outline.isKernel(each) || identityOf(outline, each) != identity)
      continue;
    if (isOverloadedTemplate(outline, each)) return fmt::format("::{}{}", each.scope, deviceNameOf(outline, each));
    const std::string_view name = outline.nameOf(each);
    return fmt::format("::{}{}{}", each.scope, name, library_.globals.contains(name) ? kOwnSuffix : "");
  }
  return "";
}

std::vector<bool> Rewriter::threadCodeOf(const Outline &outline) const {
  std::vector<size_t> kernels;
  for (size_t i = 0; i < outline.declarations.size(); ++i) {
    const Declaration &each = outline.declarations[i];
    if (!outline.isKernel(each)) continue;
    // A launch through a pointer or a parameter names no kernel, but only threads run one that names no core.
    const bool namesCore = std::ranges::any_of(each.qualifiers, [&](size_t qualifier) {
      return isOneOf(outline.tokens[qualifier], {"__aicore__", "__vector__", "__cube__", "__mix__"});
    });
    // Its launch may be in code that is not at hand.
    const auto readsThreadIndex = [&] {
      return std::any_of(outline.tokens.begin() + each.begin, outline.tokens.begin() + each.end,
                         [](const Token &token) { return token.is("threadIdx"); });
    };
    if (namesCore ? gridKernels_.contains(outline.nameOf(each)) : !gridKernels_.empty() || readsThreadIndex())
      kernels.push_back(i);
  }
  return reachedFrom(outline, kernels);
}

void Rewriter::rewriteFunction(const Outline &outline, const Declaration &function, const Rewriting &how,
                               Presence presence, bool isThreadCode, Edits &edits) const {
  const bool isKernel = outline.isKernel(function), isNative = how.pass == Pass::Native;
  const std::string_view level = levelOf(outline, function, isThreadCode);
  // An attribute cannot come before a constraint.
  if (!isNative && !level.empty() && !outline.isGenerated(function) &&
      !outline.tokens[function.specifiers].is("requires"))
    edits.insertBefore(function.specifiers, fmt::format(R"(AICORE_MARK("level {}"))", level));
  if (!function.isDefinition()) return;
  if (isKernel && !outline.tokens[function.specifiers].is("requires")) {
    const bool isDevice = how.pass == Pass::Device;
    const std::string mark = fmt::format(R"(AICORE_MARK("kernel {}"))", identityOf(outline, function));
    edits.insertBefore(function.specifiers, isNative ? "" : isDevice ? mark + " AICORE_KERNEL_CODE" : mark);
    if (isDevice && isOverloadedTemplate(outline, function))
      edits.replace(function.names[0], deviceNameOf(outline, function));
  }
  if (presence == Presence::Declared) {
    edits.leaveOut(function.open + 1, function.end);
    edits.replace(function.open, isKernel ? "{ AICORE_KERNEL_BODY }" : ";");
    return;
  }
  if (isKernel) {
    const std::optional<StatedType> stated = how.ignoresStatedType ? std::nullopt : statedTypeOf(outline, function);
    edits.insertAfter(function.open,
                      kernelEntry(outline, function, stated ? stated->expression : how.inferredType(function)));
    if (!isNative)
      edits.insertAfter(function.open,
                        how.twin == Rewriting::Twin::None
                            ? "AICORE_KERNEL_BODY"
                            : fmt::format("AICORE_KERNEL_TWIN({})", how.twin == Rewriting::Twin::OnCube));
  } else if (const std::string entry = functionEntry(outline, function); !entry.empty()) {
    edits.insertAfter(function.open, entry);
  }
  if (!function.isDevice) return;
  branches_.mark(outline, function, edits);
  quietenCalls(outline, function, edits);
  widenClock(outline, function, edits);
  if (level == "scalar") announceConstantCalls(outline, function, edits);
}

// The vendor's build makes a header that declares each kernel, and the one that stands in for it has only the name.
void Rewriter::declareLaunchedKernels(const Outline &outline, Edits &edits) const {
  for (size_t i = 0; i + 3 < outline.tokens.size(); ++i) {
    if (!outline.tokens[i].is("aicoreDeclareKernel")) continue;
    std::string declaration;
    for (const Outline *other : program_) {
      for (const Declaration &each : other->declarations) {
        if (!other->isKernel(each) || each.isTemplate || !outline.tokens[i + 2].is(other->nameOf(each))) continue;
        std::string parameters;
        for (const Token &token : other->parametersOf(each)) {
          if (!isAddressSpace(token) && !token.is("__kfc_workspace__")) parameters.append(token.text) += ' ';
        }
        declaration = fmt::format("{}void {}({})", other->tokens[each.begin].is("extern") ? "extern \"C\" " : "",
                                  other->nameOf(each), parameters);
      }
    }
    for (size_t j = 0; j < 4; ++j) edits.replace(i + j, j == 0 ? declaration : "");
  }
}

Rendering Rewriter::rewrite(const Outline &outline, const Rewriting &how) const {
  const Tokens tokens = outline.tokens;
  Edits edits(outline.unit);
  std::string prelude;
  for (const std::string &header : outline.unit.headers) prelude += fmt::format("#include {}\n", header);
  prelude += declareUsedNames(outline) + how.prelude + claimNames(outline, library_, edits);
  removeKeywords(tokens, edits);
  unplaceStrings(tokens, edits);
  const std::vector<bool> isThreadCode = threadCodeOf(outline);
  for (size_t i = 0; i < outline.declarations.size(); ++i) {
    const Declaration &each = outline.declarations[i];
    const Presence presence = how.pass == Pass::Native ? Presence::Whole : how.selection[i];
    if (presence == Presence::Absent) {
      edits.leaveOut(each.begin, each.end);
      continue;
    }
    if (each.isFunction()) rewriteFunction(outline, each, how, presence, isThreadCode[i], edits);
    if (how.pass == Pass::Device && isThreadCode[i] && !each.parent) {
      rewriteUbCasts(tokens, each.begin, each.end, edits);
      emptyAddressSpaces(tokens, each.begin, each.end, edits);
    }
  }
  if (how.pass == Pass::Native) rewriteUbCasts(tokens, 0, tokens.size(), edits);
  if (how.pass != Pass::Device) emptyAddressSpaces(tokens, 0, tokens.size(), edits);
  rewriteUbDeclarations(outline, edits);
  rewriteLoopAddresses(tokens, edits);
  rewriteLaunches(tokens, edits);
  declareLaunchedKernels(outline, edits);
  if (hasThreads(outline) || std::ranges::any_of(isThreadCode, std::identity{}))
    prelude += openThreadNames(outline, edits);
  else if (includesThreadLibrary(outline)) redirectFloatMath(outline, edits);
  for (const size_t assertion : how.ignoredAssertions)
    edits.leaveOut(assertion, matchingBracket(tokens, assertion + 1) + 1);
  for (size_t i = 0; !how.filesDone.empty() && i < tokens.size(); ++i) {
    if (how.filesDone.contains(outline.unit.fileOf(i).path)) edits.leaveOut(i, i + 1);
  }
  Rendering rendering = edits.render(std::move(prelude), roots_);
  rendering.text += how.epilogue;
  return rendering;
}

} // namespace aicore
