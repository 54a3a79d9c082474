// Reductions and running sums of a matrix.
#pragma once

#include "aicore/library/forms.h"

namespace AscendC {

namespace Pattern::Reduce {
struct AR {
  static constexpr ReducePattern kPattern = ReducePattern::AR;
};
struct RA {
  static constexpr ReducePattern kPattern = ReducePattern::RA;
};
} // namespace Pattern::Reduce

struct SumParams {
  uint32_t outter = 1, inner = 0, n = 0;
};
struct MeanParams {
  uint32_t outter = 1, inner = 0, n = 0;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{.outputLastRow = true};
struct CumSumInfo {
  uint32_t outter = 0, inner = 0;
};

#define AICORE_OPERANDS const LocalTensor<T> &dst, const LocalTensor<T> &src

#define AICORE_BY_PATTERN(BUFFER, buffer, Name, reduction)                                                             \
  template <typename T, typename pattern, bool isReuseSource = false>                                                  \
  void Name(AICORE_OPERANDS, BUFFER() const uint32_t srcShape[], bool srcInnerPad, sdk::Caller at = {}) {              \
    sdk::library::reduce(at(#Name), {sdk::library::Reduction::reduction,                                               \
                                     dst.view,                                                                         \
                                     src.view,                                                                         \
                                     buffer,                                                                           \
                                     {srcShape[0], srcShape[1]},                                                       \
                                     pattern::kPattern == ReducePattern::AR,                                           \
                                     srcInnerPad,                                                                      \
                                     isReuseSource});                                                                  \
  }
AICORE_BOTH_FORMS(AICORE_BY_PATTERN, ReduceSum, Sum)
AICORE_BOTH_FORMS(AICORE_BY_PATTERN, ReduceMean, Mean)
AICORE_BOTH_FORMS(AICORE_BY_PATTERN, ReduceMax, Max)
AICORE_BOTH_FORMS(AICORE_BY_PATTERN, ReduceMin, Min)
AICORE_BOTH_FORMS(AICORE_BY_PATTERN, ReduceProd, Product)
AICORE_BOTH_FORMS(AICORE_BY_PATTERN, ReduceAny, Any)
AICORE_BOTH_FORMS(AICORE_BY_PATTERN, ReduceAll, All)

#define AICORE_UNUSED_OPTIONS(Name)                                                                                    \
  AICORE_RESERVED(Name, isReuseSource), AICORE_RESERVED(Name, isBasicBlock);                                           \
  if (reduceDim != -1) sdk::library::reportReserved(at(#Name), "reduceDim")
#define AICORE_SUMS(BUFFER, buffer)                                                                                    \
  template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>                 \
  void Sum(AICORE_OPERANDS, BUFFER() const SumParams &params, sdk::Caller at = {}) {                                   \
    AICORE_UNUSED_OPTIONS(Sum);                                                                                        \
    sdk::library::sumRows(at("Sum"), sdk::library::Reduction::Sum, dst.view, src.view, buffer,                         \
                          {params.outter, params.inner, params.n}, sdk::typeOf<T>());                                  \
  }                                                                                                                    \
  template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,                   \
            int32_t reduceDim = -1>                                                                                    \
  void Mean(AICORE_OPERANDS, BUFFER() const MeanParams &params, sdk::Caller at = {}) {                                 \
    AICORE_UNUSED_OPTIONS(Mean);                                                                                       \
    sdk::library::sumRows(at("Mean"), sdk::library::Reduction::Mean, dst.view, src.view, buffer,                       \
                          {params.outter, params.inner, params.n}, sdk::typeOf<accType>());                            \
  }                                                                                                                    \
  template <typename T, bool isReuseSource = false>                                                                    \
  void ReduceXorSum(AICORE_OPERANDS, const LocalTensor<T> &src1, BUFFER() int64_t calCount, sdk::Caller at = {}) {     \
    sdk::library::sumOfXor(at("ReduceXorSum"), dst.view, src.view, src1.view, buffer, calCount);                       \
  }                                                                                                                    \
  template <typename T, CumSumConfig config = defaultCumSumConfig>                                                     \
  void CumSum(const LocalTensor<T> &dst, const LocalTensor<T> &lastRow, const LocalTensor<T> &src,                     \
              BUFFER() const CumSumInfo &info, sdk::Caller at = {}) {                                                  \
    AICORE_RESERVED(CumSum, config.isReuseSource);                                                                     \
    if (config.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY)                                                \
      sdk::library::requireOption(at("CumSum"), "CUMSUM_ALGORITHM_SKLANSKY", sdk::library::Offered::WithRegisters);    \
    sdk::library::cumulativeSum(at("CumSum"), dst.view, config.outputLastRow ? &lastRow.view : nullptr, src.view,      \
                                buffer, {info.outter, info.inner}, config.isLastAxis);                                 \
  }
AICORE_BOTH_FORMS(AICORE_SUMS)

#undef AICORE_OPERANDS
#undef AICORE_BY_PATTERN
#undef AICORE_UNUSED_OPTIONS
#undef AICORE_SUMS

} // namespace AscendC
