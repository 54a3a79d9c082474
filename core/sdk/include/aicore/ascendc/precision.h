// The algorithms among which a call's config chooses. The register functions take the same ones.
#pragma once

#include "aicore/ascendc/system.h"

namespace AscendC {

#define AICORE_ALGORITHMS(Name, NAME, ...)                                                                             \
  enum class Name##Algo{INTRINSIC, __VA_ARGS__, PRECISION_1ULP_FTZ_FALSE};                                             \
  struct Name##Config {                                                                                                \
    Name##Algo algo = Name##Algo::INTRINSIC;                                                                           \
  };                                                                                                                   \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{};
AICORE_ALGORITHMS(Exp, EXP, PRECISION_1ULP_FTZ_TRUE)
AICORE_ALGORITHMS(Ln, LN, PRECISION_1ULP_FTZ_TRUE)
AICORE_ALGORITHMS(Reciprocal, RECIPROCAL, PRECISION_1ULP_FTZ_TRUE)
AICORE_ALGORITHMS(Sqrt, SQRT, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE)
AICORE_ALGORITHMS(Rsqrt, RSQRT, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE)
AICORE_ALGORITHMS(Div, DIV, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE,
                  PRECISION_0ULP_FTZ_FALSE)
#undef AICORE_ALGORITHMS

} // namespace AscendC

namespace aicore::sdk {

/// The others take only float.
template <typename Algo> constexpr bool isOneStep(Algo algo) {
  return algo == Algo::INTRINSIC || algo == Algo::PRECISION_1ULP_FTZ_TRUE || algo == Algo::PRECISION_1ULP_FTZ_FALSE;
}

template <typename Algo> constexpr bool keepsSubnormals(Algo algo) {
  if constexpr (std::is_same_v<Algo, AscendC::DivAlgo>) return algo >= Algo::PRECISION_0ULP_FTZ_FALSE;
  else return algo != Algo::INTRINSIC && algo != Algo::PRECISION_1ULP_FTZ_TRUE;
}

template <typename Config> inline constexpr Config kUnstatedPrecision{static_cast<decltype(Config::algo)>(-1)};

/// `form` names the call with a config, which only some chips have.
template <typename T, auto config> bool keepsSubnormals([[maybe_unused]] const char *form, [[maybe_unused]] Caller at) {
  using Algo = decltype(config.algo);
  if constexpr (config.algo == kUnstatedPrecision<decltype(config)>.algo) {
    return false;
  } else {
    useName(form, at);
    constexpr bool kIsFloat = std::is_same_v<Primitive<T>, float>, kIsRoot = requires { Algo::FAST_INVERSE; };
    static_assert(isOneStep(config.algo) || kIsFloat, "this algorithm takes only float");
    constexpr bool kIsForHalf = kIsRoot && config.algo == Algo::PRECISION_1ULP_FTZ_FALSE;
    if constexpr (kIsForHalf && kIsFloat)
      abi::failWith(at(form), abi::Fault::WrongType, "{} keeps only the subnormals of half with this algorithm", {form},
                    "For float, use PRECISION_0ULP_FTZ_FALSE.", abi::Outcome::Warning);
    return keepsSubnormals(config.algo) && !(kIsForHalf && kIsFloat);
  }
}

} // namespace aicore::sdk
