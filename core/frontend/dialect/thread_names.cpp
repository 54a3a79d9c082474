#include "frontend/dialect/thread_names.h"

#include <fmt/format.h>

#include "aicore/simt/math_abi.h"

namespace aicore {
namespace {

const Spellings kBuiltins{"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"};

bool isQualified(Tokens tokens, size_t index) { return index > 0 && isOneOf(tokens[index - 1], {".", "->", "::"}); }

/// As in `::name`.
bool isGlobal(Tokens tokens, size_t index) {
  return tokens[index - 1].is("::") &&
         (tokens[index - 2].is("return") || !(tokens[index - 2].isIdentifier() || tokens[index - 2].is(">")));
}

bool selectsAxis(Tokens tokens, size_t index) {
  return index + 2 < tokens.size() && tokens[index + 1].is(".") && isOneOf(tokens[index + 2], {"x", "y", "z"}) &&
         isOneOf(tokens[index], kBuiltins) && !isQualified(tokens, index);
}

bool isFloatMath(const Token &token) {
#define AICORE_NAME(name) #name "f",
  return token.text.ends_with('f') &&
         // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): the macro joins each name with its suffix.
         (isOneOf(token, {AICORE_UNARY_MATH(AICORE_NAME) AICORE_BINARY_MATH(AICORE_NAME)}) ||
          isOneOf(token, {"lrintf", "lroundf", "llrintf", "llroundf", "ilogbf", "scalblnf", "sincosf", "sincospif",
                          "frexpf", "modff", "remquof"}));
#undef AICORE_NAME
}

} // namespace

void redirectFloatMath(const Outline &outline, Edits &edits) {
  const Tokens tokens = outline.tokens;
  std::set<std::string_view> own;
  for (const Declaration &each : outline.declarations) own.insert(outline.nameOf(each));
  for (const Declaration &each : outline.declarations) {
    for (size_t i = each.open + 1; each.isDefinition() && each.isDevice && i < each.close; ++i) {
      if (!tokens[i + 1].is("(") || !isFloatMath(tokens[i]) || own.contains(tokens[i].text)) continue;
      if (!isQualified(tokens, i)) edits.replace(i, fmt::format(" ::aicore::simt::math::{}", tokens[i].text));
      else if (isGlobal(tokens, i)) edits.replace(i, fmt::format("aicore::simt::math::{}", tokens[i].text));
    }
  }
}

bool includesThreadLibrary(const Outline &outline) {
  return std::ranges::any_of(outline.unit.headers,
                             [](const std::string &header) { return header.find("simt_api/") != std::string::npos; });
}

bool hasThreads(const Outline &outline) {
  const Spellings kSigns{"__simt_vf__", "__simt_callee__", "asc_syncthreads", "threadIdx", "warpSize"};
  for (size_t i = 0; i < outline.tokens.size(); ++i) {
    if (selectsAxis(outline.tokens, i)) return true;
  }
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return outline.mentions(sign); });
}

std::string openThreadNames(const Outline &outline, Edits &edits) {
  const Tokens tokens = outline.tokens;
  std::string declarations = "using namespace ::aicore::simt;\n";
  for (const std::string_view name : kBuiltins) {
    if (outline.mentions(name) && !outline.declares(name))
      declarations += fmt::format("using namespace ::aicore::sdk::builtin_{};\n", name);
  }
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (selectsAxis(tokens, i) && !outline.declares(tokens[i].text))
      edits.replace(i, fmt::format("AICORE_BUILTIN({})", tokens[i].text));
    if (tokens[i].is("GetRuntimeUBSize") && !outline.declares(tokens[i].text))
      edits.replace(i, "aicoreUbSizeBesideThreads");
  }
  redirectFloatMath(outline, edits);
  return declarations;
}

} // namespace aicore
