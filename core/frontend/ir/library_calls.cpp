#include "frontend/ir/library_calls.h"

#include <algorithm>

#include "base/text/path.h"
#include "base/text/words.h"

namespace aicore::ir {
namespace {

constexpr std::string_view kOnDevice =
    " printf memcpy memmove memset sqrt sqrtf abs labs llabs fabs fabsf clock __assert_fail ";
constexpr std::string_view kMathematics =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fdim floor fma "
    "fmax"
    " fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nearbyint"
    " nextafter pow remainder remquo rint round scalbn sin sinh tan tanh tgamma trunc ";
constexpr std::array kAllocators{"_Znw", "_Zna", "_Zdl", "_Zda"};
/// The C++ library's way to fail, and the compiler's own helpers.
constexpr std::array kHelpers{"llvm.",      "__cxa_guard", "__cxa_atexit",   "__cxa_allocate",
                              "__cxa_free", "__cxa_pure",  "__dynamic_cast", "_ZNSt3__222__libcpp_verbose_abort"};
/// The platform's description, the tilers, the builder of contexts, and the host's log.
constexpr std::array kHostUtilities{"_ZN16platform_ascendc", "_ZNK16platform_ascendc", "_ZN13matmul_tiling",
                                    "_ZNK13matmul_tiling",   "_ZN15context_ascendc",   "_ZN6aicore3sdk2op7logLine"};

bool isMathematics(std::string_view symbol) {
  if (symbol.starts_with("llvm.")) symbol = nameInSymbol(symbol);
  return isListed(kMathematics, symbol) ||
         (symbol.ends_with('f') && isListed(kMathematics, symbol.substr(0, symbol.size() - 1)));
}

/// The SDK's functions are in its namespaces, or take its Caller.
bool isSdks(std::string_view symbol) {
  return symbol.starts_with("aicore_") ||
         (symbol.starts_with("_Z") && (contains(symbol, "6aicore") || contains(symbol, "7AscendC")));
}

bool allocates(std::string_view symbol) {
  return hasPrefix(symbol, kAllocators) || isListed(" malloc calloc realloc aligned_alloc free ", symbol);
}

/// Of a function that no module defines.
bool isLacking(std::string_view symbol, bool isScalar) {
  if (isMathematics(symbol)) return isScalar;
  return !symbol.empty() && !isListed(kOnDevice, symbol) && !hasPrefix(symbol, kHelpers) && !isSdks(symbol);
}

bool isAlgorithm(const Function &function) {
  const std::string_view file = function.place.file;
  return (contains(file, "/__algorithm/") || contains(file, "/__numeric/")) &&
         !hasPrefix(function.name, std::array{"min", "max", "clamp", "gcd", "lcm"});
}

/// ToFile, which only a CPU debug build has, takes its name as a std::string.
bool mayNameFile(const Module &module, std::string_view symbol) {
  return (contains(symbol, "12basic_stringI") || contains(symbol, "9to_stringE")) &&
         std::ranges::any_of(module.functions, [](const Function &each) {
           return each.symbol.starts_with("_ZNK7AscendC11LocalTensorI") && contains(each.symbol, "6ToFileE");
         });
}

Text describeHostCall(std::string_view name) { return say("device code calls {}, which only the host has", name); }

Refusal ofHostFunction(std::string_view name, bool isMath) {
  return {describeHostCall(name),
          isMath
              ? "Scalar code has only sqrt and abs. Use the vector call, or work the value out on the host."
              : "The device has no standard library, files or runtime calls. Do it on the host, and pass the result."};
}

} // namespace

std::optional<Refusal> refusalOfLibraryCall(const DeviceCode &code, const Module &from, std::string_view symbol,
                                            std::string_view sdkRoot, bool isScalar) {
  if (allocates(symbol))
    return Refusal{"device code allocates or frees memory",
                   "The device has no heap. Use a local array, a TBuf or a workspace."};
  if (symbol == "__cxa_throw")
    return Refusal{"device code throws an exception", "Use assert or Trap to stop a kernel."};
  if (hasPrefix(symbol, kHostUtilities))
    return Refusal{describeHostCall(plainNameOf({.symbol = std::string(symbol)})),
                   "Call it in the tiling function or in main, and pass the result."};
  if (mayNameFile(from, symbol)) return std::nullopt;
  const Definition callee = code.resolve(from, symbol);
  if (!callee)
    return isLacking(symbol, isScalar)
               ? std::optional(ofHostFunction(plainNameOf({.symbol = std::string(symbol)}), isMathematics(symbol)))
               : std::nullopt;
  // An object is refused where it is made.
  if (callee.function->place.file.starts_with(sdkRoot) || isSdks(symbol) || callee.function->name.starts_with('~'))
    return std::nullopt;
  bool lacks = isAlgorithm(*callee.function), isMath = false;
  code.walk(callee, [&](Definition each) {
    for (const std::string &line : each.body()) {
      const std::string_view inner = calleeOf(line);
      // A checked access can throw, but needs nothing else.
      if (contains(each.function->symbol, "__throw_") || contains(inner, "__throw_")) continue;
      const bool isMissing = !code.resolve(*each.module, inner) && isLacking(inner, isScalar) &&
                             !contains(inner, "_error") && !contains(inner, "out_of_range") && inner != "__cxa_throw";
      lacks |= isMissing;
      isMath |= isMissing && isMathematics(inner);
    }
  });
  return lacks ? std::optional(ofHostFunction("std::" + plainNameOf(*callee.function), isMath)) : std::nullopt;
}

std::string_view simtFunctionIn(std::string_view symbol) {
  if (!symbol.starts_with("_ZN6aicore4simt")) return {};
  const std::string_view name = nameInSymbol(symbol);
  // A function's name or its template arguments end the scope. A type's name goes on to a constructor or an operator.
  const std::string_view rest = symbol.substr(static_cast<size_t>(name.data() - symbol.data()) + name.size());
  const bool isFunction = rest.starts_with('E') || rest.starts_with('I');
  // Scalar code has its own min, max and sqrt, and shares some of the asc_ names, which the run judges.
  const bool isShared = name.starts_with("asc_") || name == "min" || name == "max" || isListed(kOnDevice, name);
  return isFunction && !isShared ? name : "";
}

} // namespace aicore::ir
