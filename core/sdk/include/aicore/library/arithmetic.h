// The mathematical functions and the activations that work element by element.
#pragma once

#include "aicore/library/abi.h"
#include "aicore/library/forms.h"
#include "aicore/library/formulas.h"

namespace AscendC {

#define AICORE_ALGORITHMS(Name, defaults, ...)                                                                         \
  enum class Name##Algo{__VA_ARGS__};                                                                                  \
  struct Name##Config {                                                                                                \
    Name##Algo algo{};                                                                                                 \
  };                                                                                                                   \
  inline constexpr Name##Config defaults{};
AICORE_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
AICORE_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
AICORE_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
AICORE_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
#undef AICORE_ALGORITHMS

inline constexpr SinConfig defaultSinConfig{};
inline constexpr CosConfig defaultCosConfig{};

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG{};

} // namespace AscendC

namespace aicore::sdk::library {

/// The options of a function that has only a reserved one.
struct ReuseConfig {
  bool isReuseSource = false;
  /// For LogicalAnds and LogicalOrs.
  int8_t scalarTensorIndex = 1;
};
inline constexpr ReuseConfig kNoConfig{};

template <typename Config> const Formula &formulaFor(const Site *site, const Config &config, const Formula &usual) {
  using namespace AscendC;
  if constexpr (requires { config.algo; }) {
    if (config.algo == Config().algo) {
      if (!abi::aicore_chip_has(abi::Feature::VectorFunctions)) reportReserved(site, "config");
      return usual;
    }
  }
  if constexpr (std::is_same_v<Config, FmodConfig>) {
    abi::aicore_require_range(site, "iterationNum", config.iterationNum, 1, FMOD_ITERATION_NUM_MAX, "");
    return kExactFmod;
  } else if constexpr (std::is_same_v<Config, SinConfig> || std::is_same_v<Config, CosConfig>) {
    requireOption(site, "RADIAN_REDUCTION", Offered::WithRegisters);
    return std::is_same_v<Config, SinConfig> ? kSinOfAny : kCosOfAny;
  } else if constexpr (std::is_same_v<Config, PowerConfig>) return kPrecisePower;
  else if constexpr (std::is_same_v<Config, AtanConfig>) return kPolynomialAtan;
  else if constexpr (std::is_same_v<Config, ErfConfig>) return kPiecewiseErf;
  else if constexpr (std::is_same_v<Config, TanhConfig>) return kCompensatedTanh;
  else return usual;
}

/// An operand of LogicalAnds or LogicalOrs. A number becomes a T only as 0 or 1, so that a fraction stays true.
template <typename T, typename Value> Argument truthArgument(const Value &value, bool isFirstElement) {
  if constexpr (kIsTensor<Value>) return argument(value, isFirstElement);
  else {
    Argument truth = argument<T>(static_cast<double>(value) != 0 ? 1.0F : 0.0F);
    truth.isConverted = typeOf<Value>() == Type::Double;
    return truth;
  }
}

} // namespace aicore::sdk::library

namespace AscendC {

#define AICORE_TENSOR(name) const LocalTensor<T> &name
#define AICORE_ARGUMENT(name) sdk::library::argument<T>(name)
#define AICORE_COUNT sdk::library::Count calCount = {}, sdk::Caller at = {}
#define AICORE_COMPUTE(Name, buffer, ...)                                                                              \
  sdk::library::compute(at(#Name), sdk::library::k##Name, dst.view, {__VA_ARGS__}, buffer, calCount)
#define AICORE_CHOSEN(Name) sdk::library::formulaFor(at(#Name), config, sdk::library::k##Name)
#define AICORE_REUSE(Name) (isReuseSource ? sdk::library::checkReuse(at(#Name), sdk::library::k##Name) : void())
#define AICORE_OPTIONS template <typename T, bool isReuseSource = false, auto config = sdk::library::kNoConfig>

#define AICORE_OF_ONE(BUFFER, buffer, Name)                                                                            \
  AICORE_OPTIONS void Name(AICORE_TENSOR(dst), AICORE_TENSOR(src), BUFFER() AICORE_COUNT) {                            \
    AICORE_REUSE(Name);                                                                                                \
    sdk::library::compute(at(#Name), AICORE_CHOSEN(Name), dst.view, {AICORE_ARGUMENT(src)}, buffer, calCount);         \
  }
#define AICORE_OF_TWO(BUFFER, buffer, Name, First, Second)                                                             \
  AICORE_OPTIONS void Name(AICORE_TENSOR(dst), const First &src0, const Second &src1, BUFFER() AICORE_COUNT) {         \
    AICORE_REUSE(Name);                                                                                                \
    sdk::library::compute(at(#Name), AICORE_CHOSEN(Name), dst.view, {AICORE_ARGUMENT(src0), AICORE_ARGUMENT(src1)},    \
                          buffer, calCount);                                                                           \
    if constexpr (requires { config.iterationNum; }) {                                                                 \
      if (config.algo != FmodAlgo::NORMAL)                                                                             \
        sdk::library::checkRounds(at(#Name), *AICORE_ARGUMENT(src0).tensor, *AICORE_ARGUMENT(src1).tensor, calCount,   \
                                  config.iterationNum);                                                                \
    }                                                                                                                  \
  }
#define AICORE_UNARY(Name) AICORE_BOTH_FORMS(AICORE_OF_ONE, Name)
#define AICORE_BINARY(Name) AICORE_BOTH_FORMS(AICORE_OF_TWO, Name, LocalTensor<T>, LocalTensor<T>)

AICORE_UNARY(Acos)
AICORE_UNARY(Acosh)
AICORE_UNARY(Asin)
AICORE_UNARY(Asinh)
AICORE_UNARY(Atan)
AICORE_UNARY(Atanh)
AICORE_UNARY(Ceil)
AICORE_UNARY(Cos)
AICORE_UNARY(Cosh)
AICORE_UNARY(Digamma)
AICORE_UNARY(Erf)
AICORE_UNARY(Erfc)
AICORE_UNARY(Floor)
AICORE_UNARY(Frac)
AICORE_UNARY(Lgamma)
AICORE_UNARY(Log2)
AICORE_UNARY(Round)
AICORE_UNARY(Sigmoid)
AICORE_UNARY(Sign)
AICORE_UNARY(Sin)
AICORE_UNARY(Sinh)
AICORE_UNARY(Tan)
AICORE_UNARY(Tanh)
AICORE_UNARY(Trunc)
AICORE_OF_ONE(AICORE_NO_PARAMETER, nullptr, Log)
AICORE_OF_ONE(AICORE_NO_PARAMETER, nullptr, Log10)
AICORE_OF_ONE(AICORE_NO_PARAMETER, nullptr, Silu)

AICORE_BINARY(Fmod)
AICORE_BINARY(GeGLU)
AICORE_BINARY(Hypot)
AICORE_BINARY(ReGlu)
AICORE_BINARY(Xor)
AICORE_BINARY(Power)
AICORE_BOTH_FORMS(AICORE_OF_TWO, Power, LocalTensor<T>, sdk::library::Plain<T>)
AICORE_BOTH_FORMS(AICORE_OF_TWO, Power, sdk::library::Plain<T>, LocalTensor<T>)

#define AICORE_GELU(BUFFER, buffer, Name)                                                                              \
  template <typename T, bool highPrecision = false, bool highPerformance = false>                                      \
  void Name(AICORE_TENSOR(dst), AICORE_TENSOR(src), BUFFER() AICORE_COUNT) {                                           \
    AICORE_COMPUTE(Name, buffer, AICORE_ARGUMENT(src));                                                                \
  }
AICORE_BOTH_FORMS(AICORE_GELU, Gelu)
AICORE_BOTH_FORMS(AICORE_GELU, FasterGelu)
AICORE_BOTH_FORMS(AICORE_GELU, FasterGeluV2)

#define AICORE_BOUND(BUFFER, buffer, Name)                                                                             \
  AICORE_OPTIONS void Name(AICORE_TENSOR(dst), AICORE_TENSOR(src), BUFFER() sdk::library::Plain<T> scalar,             \
                           AICORE_COUNT) {                                                                             \
    AICORE_REUSE(Name);                                                                                                \
    AICORE_COMPUTE(Name, buffer, AICORE_ARGUMENT(src), AICORE_ARGUMENT(scalar));                                       \
  }
AICORE_BOTH_FORMS(AICORE_BOUND, ClampMax)
AICORE_BOTH_FORMS(AICORE_BOUND, ClampMin)

#define AICORE_OTHERS(BUFFER, buffer)                                                                                  \
  AICORE_OPTIONS void SwiGLU(AICORE_TENSOR(dst), AICORE_TENSOR(src0), AICORE_TENSOR(src1), float scalarValue,          \
                             BUFFER() AICORE_COUNT) {                                                                  \
    AICORE_REUSE(SwiGLU);                                                                                              \
    AICORE_COMPUTE(SwiGLU, buffer, AICORE_ARGUMENT(src0), AICORE_ARGUMENT(src1),                                       \
                   sdk::library::argument<float>(scalarValue));                                                        \
  }                                                                                                                    \
  template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false>                                         \
  void Exp(AICORE_TENSOR(dst), AICORE_TENSOR(src), BUFFER() AICORE_COUNT) {                                            \
    AICORE_COMPUTE(Exp, buffer, AICORE_ARGUMENT(src), sdk::library::argument<int>(taylorExpandLevel));                 \
  }
AICORE_BOTH_FORMS(AICORE_OTHERS)

AICORE_OPTIONS void Swish(AICORE_TENSOR(dst), AICORE_TENSOR(src), sdk::library::Count calCount,
                          sdk::library::Plain<T> scalarValue, sdk::Caller at = {}) {
  AICORE_REUSE(Swish);
  AICORE_COMPUTE(Swish, nullptr, AICORE_ARGUMENT(src), AICORE_ARGUMENT(scalarValue));
}

template <typename T, typename U, bool isReuseSource = false>
void Axpy(AICORE_TENSOR(dst), const LocalTensor<U> &src, sdk::library::Plain<U> scalarValue,
          const LocalTensor<uint8_t> &sharedTmpBuffer, AICORE_COUNT) {
  AICORE_REUSE(Axpy);
  AICORE_COMPUTE(Axpy, &sharedTmpBuffer.view, sdk::library::argument(src), sdk::library::argument<U>(scalarValue));
}

// The rest are the 950's, and take their options first.

#define AICORE_CONFIG(Name, NAME)                                                                                      \
  using Name##Config = sdk::library::ReuseConfig;                                                                      \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{};
AICORE_CONFIG(BitwiseAnd, BITWISE_AND)
AICORE_CONFIG(BitwiseNot, BITWISE_NOT)
AICORE_CONFIG(BitwiseOr, BITWISE_OR)
AICORE_CONFIG(BitwiseXor, BITWISE_XOR)
AICORE_CONFIG(Clamp, CLAMP)
AICORE_CONFIG(Fma, FMA)
AICORE_CONFIG(IsInf, IS_INF)
AICORE_CONFIG(IsNan, IS_NAN)
AICORE_CONFIG(LogicalAnd, LOGICAL_AND)
AICORE_CONFIG(LogicalAnds, LOGICAL_ANDS)
AICORE_CONFIG(LogicalNot, LOGICAL_NOT)
AICORE_CONFIG(LogicalOr, LOGICAL_OR)
AICORE_CONFIG(LogicalOrs, LOGICAL_ORS)
AICORE_CONFIG(LogicalXor, LOGICAL_XOR)
AICORE_CONFIG(Rint, RINT)
AICORE_CONFIG(SinCos, SINCOS)

#define AICORE_OPTIONS_FIRST(...) template <sdk::library::ReuseConfig config = sdk::library::kNoConfig, __VA_ARGS__>

#define AICORE_CHECK_CONFIG(Name) AICORE_RESERVED(Name, config.isReuseSource)

#define AICORE_LATER_OF_ONE(BUFFER, buffer, Name)                                                                      \
  AICORE_OPTIONS_FIRST(typename U, typename T = U)                                                                     \
  void Name(const LocalTensor<U> &dst, AICORE_TENSOR(src), BUFFER() AICORE_COUNT) {                                    \
    AICORE_CHECK_CONFIG(Name);                                                                                         \
    AICORE_COMPUTE(Name, buffer, AICORE_ARGUMENT(src));                                                                \
  }
AICORE_BOTH_FORMS(AICORE_LATER_OF_ONE, IsInf)
AICORE_BOTH_FORMS(AICORE_LATER_OF_ONE, IsNan)
AICORE_BOTH_FORMS(AICORE_LATER_OF_ONE, Rint)
AICORE_LATER_OF_ONE(AICORE_NO_PARAMETER, nullptr, BitwiseNot)
AICORE_LATER_OF_ONE(AICORE_NO_PARAMETER, nullptr, LogicalNot)

#define AICORE_LATER_OF_TWO(Name)                                                                                      \
  AICORE_OPTIONS_FIRST(typename U, typename T = U)                                                                     \
  void Name(const LocalTensor<U> &dst, AICORE_TENSOR(src0), AICORE_TENSOR(src1), AICORE_COUNT) {                       \
    AICORE_CHECK_CONFIG(Name);                                                                                         \
    AICORE_COMPUTE(Name, nullptr, AICORE_ARGUMENT(src0), AICORE_ARGUMENT(src1));                                       \
  }
AICORE_LATER_OF_TWO(BitwiseAnd)
AICORE_LATER_OF_TWO(BitwiseOr)
AICORE_LATER_OF_TWO(BitwiseXor)
AICORE_LATER_OF_TWO(LogicalAnd)
AICORE_LATER_OF_TWO(LogicalOr)
AICORE_LATER_OF_TWO(LogicalXor)

#define AICORE_WITH_SCALAR(Name)                                                                                       \
  AICORE_OPTIONS_FIRST(typename U, typename First, typename Second)                                                    \
  void Name##s(const LocalTensor<U> &dst, const First &src0, const Second &src1, AICORE_COUNT) {                       \
    static_assert(sdk::kIsTensor<First> || sdk::kIsTensor<Second>, "one source of " #Name "s must be a tensor");       \
    AICORE_CHECK_CONFIG(Name##s);                                                                                      \
    abi::aicore_require_range(at(#Name "s"), "scalarTensorIndex", config.scalarTensorIndex, 0, 1, "");                 \
    using T = std::conditional_t<sdk::kIsTensor<First>, First, Second>::PrimType;                                      \
    constexpr bool kTwoTensors = sdk::kIsTensor<First> && sdk::kIsTensor<Second>;                                      \
    sdk::library::compute(at(#Name "s"), sdk::library::k##Name, dst.view,                                              \
                          {sdk::library::truthArgument<T>(src0, kTwoTensors && config.scalarTensorIndex == 0),         \
                           sdk::library::truthArgument<T>(src1, kTwoTensors && config.scalarTensorIndex != 0)},        \
                          nullptr, calCount);                                                                          \
  }
AICORE_WITH_SCALAR(LogicalAnd)
AICORE_WITH_SCALAR(LogicalOr)

template <typename T, typename U> void IsFinite(const LocalTensor<U> &dst, AICORE_TENSOR(src), AICORE_COUNT) {
  AICORE_COMPUTE(IsFinite, nullptr, AICORE_ARGUMENT(src));
}

AICORE_OPTIONS_FIRST(typename T, typename Lowest, typename Highest)
void Clamp(AICORE_TENSOR(dst), AICORE_TENSOR(src), const Lowest &lowest, const Highest &highest, AICORE_COUNT) {
  AICORE_CHECK_CONFIG(Clamp);
  AICORE_COMPUTE(Clamp, nullptr, AICORE_ARGUMENT(src), sdk::library::deducedArgument<T>(lowest),
                 sdk::library::deducedArgument<T>(highest));
}

#define AICORE_LATER_OTHERS(BUFFER, buffer)                                                                            \
  AICORE_OPTIONS_FIRST(typename T)                                                                                     \
  void Fma(AICORE_TENSOR(dst), AICORE_TENSOR(src0), AICORE_TENSOR(src1), AICORE_TENSOR(src2), BUFFER() AICORE_COUNT) { \
    AICORE_CHECK_CONFIG(Fma);                                                                                          \
    AICORE_COMPUTE(Fma, buffer, AICORE_ARGUMENT(src0), AICORE_ARGUMENT(src1), AICORE_ARGUMENT(src2));                  \
  }                                                                                                                    \
  AICORE_OPTIONS_FIRST(typename T)                                                                                     \
  void SinCos(AICORE_TENSOR(dst0), AICORE_TENSOR(dst1), AICORE_TENSOR(src), BUFFER() AICORE_COUNT) {                   \
    AICORE_CHECK_CONFIG(SinCos);                                                                                       \
    sdk::library::sineAndCosine(at("SinCos"), dst0.view, dst1.view, src.view, buffer, calCount);                       \
  }
AICORE_BOTH_FORMS(AICORE_LATER_OTHERS)

#undef AICORE_TENSOR
#undef AICORE_ARGUMENT
#undef AICORE_COUNT
#undef AICORE_COMPUTE
#undef AICORE_CHOSEN
#undef AICORE_REUSE
#undef AICORE_OPTIONS
#undef AICORE_OF_ONE
#undef AICORE_OF_TWO
#undef AICORE_UNARY
#undef AICORE_BINARY
#undef AICORE_GELU
#undef AICORE_BOUND
#undef AICORE_OTHERS
#undef AICORE_CONFIG
#undef AICORE_OPTIONS_FIRST
#undef AICORE_CHECK_CONFIG
#undef AICORE_LATER_OF_ONE
#undef AICORE_LATER_OF_TWO
#undef AICORE_WITH_SCALAR
#undef AICORE_LATER_OTHERS

} // namespace AscendC
