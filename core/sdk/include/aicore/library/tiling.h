// The host side of the high-level functions: tiling, and the sizes of temporary buffers.
// The sizes are this library's, which are not the vendor's. Parameters without a name make no difference to them.
#pragma once

#include <algorithm>

#include "aicore/library/calls.h"
#include "aicore/library/tiling_structs.h"
#include "graph/operator.h"
#include "tiling/platform/platform_ascendc.h"

namespace aicore::sdk::library {

/// A call uses no more of its buffer than the size of an operand, unless it needs more.
struct Sizes {
  int64_t least, operandBytes;

  uint32_t min() const { return static_cast<uint32_t>((least + 31) / 32 * 32); }
  uint32_t max() const {
    return static_cast<uint32_t>((std::max({least, operandBytes, kLeastBufferBytes}) + 31) / 32 * 32);
  }
  void into(uint32_t &maxValue, uint32_t &minValue) const { maxValue = max(), minValue = min(); }
};

inline int64_t elementsOf(const ge::Shape &shape) { return std::max<int64_t>(shape.GetShapeSize(), 1); }
inline int64_t lastAxisOf(const ge::Shape &shape) { return std::max<int64_t>(shape.GetDim(shape.GetDimNum() - 1), 1); }

inline Sizes laneSizes(const ge::Shape &shape, int64_t typeSize, int64_t least = kLeastBufferBytes) {
  return {least, elementsOf(shape) * typeSize};
}

/// The largest is what the factors of such a function give.
inline Sizes factorSizes(const ge::Shape &shape, int64_t typeSize) {
  return {kLeastBufferBytes, elementsOf(shape) * typeSize + kLeastBufferBytes};
}

/// The helpers of LayerNorm and its gradients take {B, S, stored H, original H}. This drops the last.
inline ge::Shape storedShapeOf(const ge::Shape &shape) {
  return shape.GetDimNum() == 4 ? ge::Shape({shape.GetDim(0), shape.GetDim(1), shape.GetDim(2)}) : shape;
}

inline int64_t sortBytes(int64_t count, ge::DataType type, ge::DataType indexType) {
  const bool isDirect = (type == ge::DT_FLOAT16 || type == ge::DT_FLOAT) && ge::GetSizeByDataType(indexType) != 8;
  return isDirect ? leastSelectionBytes(1, count + 31, false) : leastRankingBytes(1, count + 31, false);
}

inline int64_t topBytes(int64_t rows, int64_t columns, AscendC::TopKMode mode, bool isHalfOrFloat) {
  return (isHalfOrFloat ? leastSelectionBytes : leastRankingBytes)(rows, columns,
                                                                   mode == AscendC::TopKMode::TOPK_NSMALL);
}

inline bool isSelectable(int32_t rows, int32_t columns, int32_t k, AscendC::TopKMode mode) {
  return rows >= 1 && columns % 32 == 0 && k >= 1 && k <= columns &&
         columns <= (mode == AscendC::TopKMode::TOPK_NSMALL ? 32 : 4096);
}

inline Sizes rowSizes(RowFunction function, const ge::Shape &shape, int64_t typeSize) {
  return laneSizes(shape, typeSize, leastRowBytes(function, lastAxisOf(shape), typeSize));
}

/// The type size that the softmax helpers are given may be that of the sums, so they allow for half data.
inline Sizes softmaxSizes(RowFunction function, const ge::Shape &shape, int64_t typeSize) {
  return laneSizes(shape, typeSize, leastRowBytes(function, lastAxisOf(shape), 2));
}

/// A shape as rows, whose length is padded to whole blocks unless `typeSize` is 0.
struct Matrix {
  uint32_t rows, columns;

  Matrix(const ge::Shape &shape, uint32_t typeSize) {
    const int64_t last = lastAxisOf(shape), unit = typeSize > 0 && typeSize <= 32 ? 32 / typeSize : 1;
    rows = static_cast<uint32_t>(elementsOf(shape) / last);
    columns = static_cast<uint32_t>((last + unit - 1) / unit * unit);
  }
};

/// Sets the lengths in the tiling of a norm.
template <typename Tiling>
void tileNorm(Tiling &tiling, const ge::Shape &shape, const ge::Shape &original, uint32_t typeSize) {
  const Matrix matrix(shape, typeSize);
  tiling = {};
  tiling.bLength = shape.GetDimNum() > 2 ? static_cast<uint32_t>(std::max<int64_t>(shape.GetDim(0), 1)) : 1;
  tiling.sLength = matrix.rows / tiling.bLength;
  tiling.hLength = matrix.columns;
  tiling.originalHLength = Matrix(original, 0).columns;
  if constexpr (requires { tiling.inputXSize; })
    tiling.inputXSize = matrix.rows * matrix.columns, tiling.meanVarSize = matrix.rows;
}

/// Whether a norm takes `original`, padded to `shape`.
inline bool fitsNorm(const ge::Shape &shape, const ge::Shape &original, bool wantsBasicBlock) {
  const Matrix padded(shape, 0), given(original, 0);
  return given.rows == padded.rows && given.columns <= padded.columns &&
         (!wantsBasicBlock || isBasicBlock(padded.rows, padded.columns));
}

} // namespace aicore::sdk::library

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

#define AICORE_LIBRARY aicore::sdk::library
#define AICORE_PLATFORM const platform_ascendc::PlatformAscendC &
#define AICORE_SHAPE const TensorShape &shape
#define AICORE_MAX_MIN uint32_t &maxValue, uint32_t &minValue
#define AICORE_LANES AICORE_LIBRARY::laneSizes(shape, typeSize)
#define AICORE_BY_FACTORS AICORE_LIBRARY::factorSizes(shape, typeSize)
#define AICORE_STORED(function)                                                                                        \
  AICORE_LIBRARY::rowSizes(AICORE_LIBRARY::RowFunction::function, AICORE_LIBRARY::storedShapeOf(shape), typeSize)
#define AICORE_ROWS(function) AICORE_LIBRARY::rowSizes(AICORE_LIBRARY::RowFunction::function, shape, typeSize)
#define AICORE_SOFTMAX(function) AICORE_LIBRARY::softmaxSizes(AICORE_LIBRARY::RowFunction::function, shape, typeSize)

#define AICORE_SIZES(Name, sizes, ...)                                                                                 \
  inline void Get##Name##MaxMinTmpSize(__VA_ARGS__) { (sizes).into(maxValue, minValue); }
#define AICORE_SIZES_IF(isValid, Name, sizes, ...)                                                                     \
  inline bool Get##Name##MaxMinTmpSize(__VA_ARGS__) { return (sizes).into(maxValue, minValue), (isValid); }
#define AICORE_EACH_SIZE(Name, sizes, ...)                                                                             \
  inline uint32_t Get##Name##MaxTmpSize(__VA_ARGS__) { return (sizes).max(); }                                         \
  inline uint32_t Get##Name##MinTmpSize(__VA_ARGS__) { return (sizes).min(); }
#define AICORE_FACTOR(Name, ...)                                                                                       \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ __VA_OPT__(, ) uint32_t &maxLiveNodeCount,                    \
                                             uint32_t &extraBuffer) {                                                  \
    maxLiveNodeCount = 1, extraBuffer = AICORE_LIBRARY::kLeastBufferBytes;                                             \
  }

#define AICORE_BY_LANES(Name)                                                                                          \
  AICORE_SIZES(Name, AICORE_BY_FACTORS, AICORE_SHAPE, uint32_t typeSize, bool, AICORE_MAX_MIN)                         \
  AICORE_FACTOR(Name, uint32_t)
#define AICORE_BY_LANES_FOR(First, Name)                                                                               \
  AICORE_SIZES(Name, AICORE_BY_FACTORS, First, AICORE_SHAPE, uint32_t typeSize, bool, AICORE_MAX_MIN)                  \
  AICORE_FACTOR(Name, First, uint32_t)

AICORE_BY_LANES(Acos)
AICORE_BY_LANES(Acosh)
AICORE_BY_LANES(Asin)
AICORE_BY_LANES(Asinh)
AICORE_BY_LANES(Atan)
AICORE_BY_LANES(Atanh)
AICORE_BY_LANES(Axpy)
AICORE_BY_LANES(Ceil)
AICORE_BY_LANES(Clamp)
AICORE_BY_LANES(Cos)
AICORE_BY_LANES(Cosh)
AICORE_BY_LANES(Digamma)
AICORE_BY_LANES(DropOut)
AICORE_BY_LANES(Erf)
AICORE_BY_LANES(Erfc)
AICORE_BY_LANES(Floor)
AICORE_BY_LANES(Fmod)
AICORE_BY_LANES(Frac)
AICORE_BY_LANES(GeGLU)
AICORE_BY_LANES(Hypot)
AICORE_BY_LANES(Lgamma)
AICORE_BY_LANES(ReGlu)
AICORE_BY_LANES(Sigmoid)
AICORE_BY_LANES(Sign)
AICORE_BY_LANES(Sin)
AICORE_BY_LANES(Sinh)
AICORE_BY_LANES(Tan)
AICORE_BY_LANES(Tanh)
AICORE_BY_LANES(Trunc)
AICORE_BY_LANES(Xor)
AICORE_BY_LANES_FOR(const CosConfig &, Cos)
AICORE_BY_LANES_FOR(const SinConfig &, Sin)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, BitwiseAnd)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, BitwiseNot)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, BitwiseOr)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, BitwiseXor)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, Fma)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, IsInf)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, IsNan)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, LogicalAnd)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, LogicalAnds)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, LogicalNot)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, LogicalOr)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, LogicalOrs)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, LogicalXor)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, Rint)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, Round)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, SinCos)
AICORE_BY_LANES_FOR(AICORE_PLATFORM, Where)

#define AICORE_LOGARITHM(Name, copiesOfHalf)                                                                           \
  AICORE_SIZES(Name, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, bool, AICORE_MAX_MIN)                              \
  inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t &maxLiveNodeCount, uint32_t &extraBuffer) {   \
    maxLiveNodeCount = typeSize == 2 ? (copiesOfHalf) : 0, extraBuffer = 0;                                            \
  }
AICORE_LOGARITHM(Log, 0)
AICORE_LOGARITHM(Log10, 0)
AICORE_LOGARITHM(Log2, 2)

AICORE_SIZES_IF(typeSize == 2 || typeSize == 4, Exp, AICORE_BY_FACTORS, AICORE_SHAPE, uint32_t typeSize, bool,
                AICORE_MAX_MIN)
AICORE_FACTOR(Exp, uint32_t)
AICORE_SIZES(Power, AICORE_LIBRARY::laneSizes(AICORE_LIBRARY::elementsOf(shape) > 1 ? shape : exponents, typeSize),
             AICORE_SHAPE, const TensorShape &exponents, bool, uint32_t typeSize, bool, AICORE_MAX_MIN)
AICORE_FACTOR(Power, bool, bool, bool, uint32_t)
AICORE_SIZES(SwiGLU, AICORE_BY_FACTORS, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN, bool = false)
AICORE_FACTOR(SwiGLU, uint32_t)
AICORE_SIZES(Gelu, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_EACH_SIZE(Gelu, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize)
inline void GetSiluTmpSize(AICORE_SHAPE, uint32_t typeSize, bool, AICORE_MAX_MIN) {
  AICORE_LANES.into(maxValue, minValue);
}
inline void GetSwishTmpSize(AICORE_SHAPE, uint32_t typeSize, bool, AICORE_MAX_MIN) {
  AICORE_LANES.into(maxValue, minValue);
}

AICORE_EACH_SIZE(SoftMax, AICORE_SOFTMAX(Softmax), AICORE_SHAPE, uint32_t typeSize, bool)
AICORE_EACH_SIZE(LogSoftMax, AICORE_ROWS(LogSoftmax), AICORE_SHAPE, uint32_t typeSize, bool)
AICORE_EACH_SIZE(SoftMaxFlash, AICORE_SOFTMAX(Flash), AICORE_SHAPE, uint32_t typeSize, bool, bool)
AICORE_EACH_SIZE(SoftMaxFlashV2, AICORE_ROWS(FlashV2), AICORE_SHAPE, uint32_t typeSize, uint32_t, bool, bool = false,
                 bool = false)
AICORE_SIZES(SoftMaxFlashV3, AICORE_ROWS(FlashV3), AICORE_SHAPE, uint32_t typeSize, uint32_t, AICORE_MAX_MIN, bool,
             bool = false)
AICORE_EACH_SIZE(SoftMaxGrad, AICORE_ROWS(Gradient), AICORE_SHAPE, uint32_t typeSize, bool, bool)

#define AICORE_SOFTMAX_TILER(Name, sumSize, ...)                                                                       \
  inline void Name##TilingFunc(AICORE_SHAPE, uint32_t typeSize, __VA_ARGS__) {                                         \
    const AICORE_LIBRARY::Matrix matrix(shape, typeSize);                                                              \
    tiling = {AICORE_LIBRARY::softmaxTiling(matrix.rows, matrix.columns, sumSize, workBytes)};                         \
  }
AICORE_SOFTMAX_TILER(SoftMax, typeSize, uint32_t workBytes, SoftMaxTiling &tiling)
AICORE_SOFTMAX_TILER(LogSoftMax, typeSize, uint32_t workBytes, LogSoftMaxTiling &tiling)
AICORE_SOFTMAX_TILER(SoftMaxFlash, typeSize, uint32_t workBytes, SoftMaxTiling &tiling, bool = false)
AICORE_SOFTMAX_TILER(SoftMaxFlashV2, sumSize, uint32_t sumSize, uint32_t workBytes, SoftMaxTiling &tiling, bool,
                     bool = false, bool = false)
AICORE_SOFTMAX_TILER(SoftMaxFlashV3, sumSize, uint32_t sumSize, uint32_t workBytes, SoftMaxTiling &tiling, bool,
                     bool = false)
AICORE_SOFTMAX_TILER(SoftMaxGrad, typeSize, uint32_t workBytes, SoftMaxTiling &tiling, bool = false)

#define AICORE_NORM_TILER(Name)                                                                                        \
  inline void Get##Name##NDTilingInfo(AICORE_SHAPE, uint32_t, uint32_t typeSize, bool, Name##Tiling &tiling) {         \
    AICORE_LIBRARY::tileNorm(tiling, AICORE_LIBRARY::storedShapeOf(shape), shape, typeSize);                           \
  }
AICORE_NORM_TILER(LayerNorm)
AICORE_NORM_TILER(LayerNormGrad)
AICORE_NORM_TILER(LayerNormGradBeta)
inline void GetLayerNormNDTilingInfo(AICORE_SHAPE, uint32_t, uint32_t, bool, bool, LayerNormSeparateTiling &tiling) {
  const AICORE_LIBRARY::Matrix matrix(shape, 0);
  tiling = {matrix.rows, matrix.columns};
}
/// The manual keeps this spelling too.
inline void GetLayerNormNDTillingInfo(AICORE_SHAPE, uint32_t stackBytes, uint32_t typeSize, bool isReuseSource,
                                      LayerNormTiling &tiling) {
  GetLayerNormNDTilingInfo(shape, stackBytes, typeSize, isReuseSource, tiling);
}

inline bool IsBasicBlockInSoftMax(const SoftMaxTiling &tiling, uint32_t dataTypeSize = 2) {
  return AICORE_LIBRARY::isBasicBlock(tiling.splitM, tiling.srcK, dataTypeSize == 2 ? 128 : 64) &&
         tiling.tailM % 8 == 0;
}

AICORE_SIZES(LayerNorm, AICORE_STORED(Norm), AICORE_SHAPE, uint32_t typeSize, bool, AICORE_MAX_MIN)
AICORE_SIZES(LayerNorm, AICORE_ROWS(Norm), AICORE_SHAPE, uint32_t typeSize, bool, bool, bool, AICORE_MAX_MIN)
AICORE_SIZES(Normalize, AICORE_ROWS(Norm), AICORE_SHAPE, uint32_t, uint32_t typeSize, bool, bool, bool, AICORE_MAX_MIN)
AICORE_SIZES_IF(AICORE_LIBRARY::fitsNorm(shape, shape, isBasicBlock), RmsNorm, AICORE_ROWS(Norm), AICORE_SHAPE,
                uint32_t typeSize, AICORE_MAX_MIN, bool isBasicBlock = false)
AICORE_SIZES_IF(AICORE_LIBRARY::fitsNorm(shape, shape, isBasicBlock), DeepNorm, AICORE_ROWS(Norm), AICORE_SHAPE,
                uint32_t typeSize, bool, bool isBasicBlock, AICORE_MAX_MIN)

/// False if `stackBufferSize` is too small, or the shapes break a rule of the function.
inline bool GetRmsNormTilingInfo(AICORE_SHAPE, const TensorShape &original, uint32_t stackBufferSize, uint32_t typeSize,
                                 RmsNormTiling &tiling, bool isBasicBlock = false) {
  AICORE_LIBRARY::tileNorm(tiling, shape, original, typeSize);
  return AICORE_LIBRARY::fitsNorm(shape, original, isBasicBlock) && stackBufferSize >= AICORE_ROWS(Norm).min() &&
         (!isBasicBlock || tiling.originalHLength * typeSize % 32 == 0);
}
inline bool GetDeepNormTilingInfo(AICORE_SHAPE, const TensorShape &original, uint32_t stackBufferSize,
                                  uint32_t typeSize, bool, bool isBasicBlock, DeepNormTiling &tiling) {
  AICORE_LIBRARY::tileNorm(tiling, shape, original, typeSize);
  return AICORE_LIBRARY::fitsNorm(shape, original, isBasicBlock) && stackBufferSize >= AICORE_ROWS(Norm).min() &&
         (!isBasicBlock || tiling.originalHLength == tiling.hLength);
}

AICORE_SIZES(LayerNormGrad, AICORE_STORED(NormGradient), AICORE_SHAPE, uint32_t typeSize, bool, AICORE_MAX_MIN)
AICORE_SIZES(LayerNormGradBeta, AICORE_LIBRARY::laneSizes(AICORE_LIBRARY::storedShapeOf(shape), typeSize), AICORE_SHAPE,
             uint32_t typeSize, bool, AICORE_MAX_MIN)
AICORE_SIZES(WelfordUpdate, AICORE_LANES, AICORE_SHAPE, uint32_t, uint32_t typeSize, bool, bool, AICORE_MAX_MIN)
AICORE_SIZES(WelfordFinalize,
             (AICORE_LIBRARY::Sizes{4 * AICORE_LIBRARY::lastAxisOf(shape) + AICORE_LIBRARY::kLeastBufferBytes, 0}),
             AICORE_SHAPE, uint32_t, bool, AICORE_MAX_MIN)

inline bool GetBatchNormMaxMinTmpSize(AICORE_SHAPE, const TensorShape &original, uint32_t typeSize, bool,
                                      AICORE_MAX_MIN, bool isBasicBlock = false) {
  AICORE_LIBRARY::laneSizes(shape, typeSize, AICORE_LIBRARY::kLeastBatchBytes).into(maxValue, minValue);
  const int64_t columns = shape.GetDim(1) * shape.GetDim(2);
  return columns * typeSize % 32 == 0 && (!isBasicBlock || AICORE_LIBRARY::isBasicBlock(original.GetDim(0), columns));
}
inline bool GetBatchNormNDTilingInfo(AICORE_SHAPE, const TensorShape &original, uint32_t stackBufferSize,
                                     uint32_t typeSize, bool, BatchNormTiling &tiling, bool isBasicBlock = false) {
  tiling = {static_cast<uint32_t>(original.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1) * shape.GetDim(2))};
  uint32_t most = 0, least = 0;
  return GetBatchNormMaxMinTmpSize(shape, original, typeSize, false, most, least, isBasicBlock) &&
         stackBufferSize >= least;
}

inline void GetGroupNormMaxMinTmpSize(AICORE_SHAPE, uint32_t typeSize, bool, uint32_t groupNum, AICORE_MAX_MIN) {
  const int64_t parts = shape.GetDim(1) / std::max(groupNum, 1U), columns = parts * shape.GetDim(2) * shape.GetDim(3);
  const int64_t least = AICORE_LIBRARY::leastRowBytes(AICORE_LIBRARY::RowFunction::Norm, columns, typeSize, parts);
  AICORE_LIBRARY::laneSizes(shape, typeSize, least).into(maxValue, minValue);
}
inline void GetGroupNormNDTilingInfo(AICORE_SHAPE, uint32_t, uint32_t, bool, uint32_t groupNum,
                                     GroupNormTiling &tiling) {
  const auto extent = [&](size_t axis) { return static_cast<uint32_t>(shape.GetDim(axis)); };
  tiling = {extent(0), extent(1), extent(2) * extent(3), groupNum, extent(1) / std::max(groupNum, 1U)};
}

#define AICORE_BY_PATTERN(Name, copiesRows)                                                                            \
  inline void GetReduce##Name##MaxMinTmpSize(AICORE_SHAPE, TensorDataType type, ReducePattern, bool isPadded, bool,    \
                                             AICORE_MAX_MIN) {                                                         \
    const int64_t bytes = ge::GetSizeByDataType(type);                                                                 \
    const bool widens = bytes == 1 || type == ge::DT_BF16;                                                             \
    const int64_t least = AICORE_LIBRARY::leastReductionBytes(                                                         \
        AICORE_LIBRARY::lastAxisOf(shape), widens ? 2 * bytes : bytes, widens || !isPadded || copiesRows);             \
    AICORE_LIBRARY::laneSizes(shape, bytes, least + (isPadded ? 0 : AICORE_LIBRARY::kLeastBufferBytes))                \
        .into(maxValue, minValue);                                                                                     \
  }
AICORE_BY_PATTERN(Sum, false)
AICORE_BY_PATTERN(Mean, false)
AICORE_BY_PATTERN(Max, false)
AICORE_BY_PATTERN(Min, false)
AICORE_BY_PATTERN(Any, false)
AICORE_BY_PATTERN(All, false)
AICORE_BY_PATTERN(Prod, true)

#define AICORE_AT_LEAST(bytes) (AICORE_LIBRARY::Sizes{bytes, 0})
AICORE_SIZES(Sum, AICORE_AT_LEAST(AICORE_LIBRARY::leastReductionBytes(n, typeSize, false)), uint32_t n,
             uint32_t typeSize, bool, AICORE_MAX_MIN)
AICORE_SIZES(Mean, AICORE_AT_LEAST(AICORE_LIBRARY::leastReductionBytes(n, accTypeSize, accTypeSize != typeSize)),
             uint32_t n, uint32_t typeSize, uint32_t accTypeSize, bool, AICORE_MAX_MIN)
inline void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t &maxLiveNodeCount, uint32_t &extraBuffer) {
  maxLiveNodeCount = typeSize == 2 ? 2 : 1, extraBuffer = AICORE_LIBRARY::kLeastBufferBytes;
}
AICORE_SIZES(ReduceXorSum, AICORE_AT_LEAST(4 * AICORE_LIBRARY::elementsOf(shape) + AICORE_LIBRARY::kLeastBufferBytes),
             AICORE_SHAPE, uint32_t, bool, AICORE_MAX_MIN)
AICORE_SIZES(CumSum, AICORE_LIBRARY::laneSizes(shape, typeSize, AICORE_LIBRARY::kLeastCumulativeBytes), AICORE_SHAPE,
             uint32_t typeSize, bool, bool, AICORE_MAX_MIN)

inline uint32_t GetSortTmpSize(AICORE_PLATFORM, uint32_t elemCount, uint32_t dataTypeSize) {
  return (elemCount + 31) / 32 * 32 * AICORE_LIBRARY::recordBytes(dataTypeSize);
}
inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC &platform, uint32_t elemCount,
                                 uint32_t dataTypeSize) {
  const bool hasProposals = aicore::abi::aicore_chip_has(aicore::abi::Feature::ProposalLibrary);
  return hasProposals ? GetSortTmpSize(platform, elemCount, dataTypeSize) : 0;
}
AICORE_SIZES_IF(AICORE_LIBRARY::isSelectable(outter, inner, 1, mode), TopK,
                AICORE_AT_LEAST(AICORE_LIBRARY::topBytes(outter, inner, mode, true)), AICORE_PLATFORM, int32_t inner,
                int32_t outter, bool, bool, TopKMode mode, bool, uint32_t, AICORE_MAX_MIN)
AICORE_SIZES_IF(AICORE_LIBRARY::isSelectable(outter, inner, k, mode), TopK,
                AICORE_AT_LEAST(AICORE_LIBRARY::topBytes(outter, inner, mode,
                                                         type == ge::DT_FLOAT16 || type == ge::DT_FLOAT)),
                int32_t inner, int32_t outter, int32_t k, bool, bool, TopKMode mode, bool, TensorDataType type,
                const TopKConfig &, AICORE_MAX_MIN)
AICORE_SIZES(Sort, AICORE_AT_LEAST(AICORE_LIBRARY::sortBytes(AICORE_LIBRARY::elementsOf(shape), type, indexType)),
             AICORE_SHAPE, TensorDataType type, TensorDataType indexType, bool, const SortConfig &, AICORE_MAX_MIN)
inline bool TopKTilingFunc(AICORE_PLATFORM, int32_t inner, int32_t outter, int32_t k, uint32_t, bool, TopKMode mode,
                           bool, TopkTiling &tiling) {
  tiling = {};
  return AICORE_LIBRARY::isSelectable(outter, inner, k, mode);
}

inline void GetArangeMaxMinTmpSize(AICORE_MAX_MIN) { maxValue = minValue = 0; }
inline void GetArithProgressionMaxMinTmpSize(AICORE_MAX_MIN) { maxValue = minValue = 0; }
// Bytes are widened first.
AICORE_SIZES(BroadCast,
             AICORE_LIBRARY::laneSizes(shape, typeSize,
                                       AICORE_LIBRARY::kLeastBufferBytes +
                                           (typeSize == 1 ? 2 * AICORE_LIBRARY::elementsOf(srcShape) : 0)),
             AICORE_PLATFORM, const TensorShape &srcShape, AICORE_SHAPE, uint32_t typeSize, bool, AICORE_MAX_MIN)
AICORE_SIZES(Pad, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_SIZES(UnPad, AICORE_LANES, AICORE_PLATFORM, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
inline void PadTilingFunc(AICORE_SHAPE, const TensorShape &original, uint32_t, uint32_t, PadTiling &tiling) {
  const AICORE_LIBRARY::Matrix matrix(shape, 0);
  tiling = {matrix.rows, matrix.columns, AICORE_LIBRARY::Matrix(original, 0).columns};
}
inline void UnPadTilingFunc(AICORE_SHAPE, uint32_t, uint32_t, UnPadTiling &tiling) {
  PadTilingFunc(shape, shape, 0, 0, tiling);
}
#define AICORE_TRANSPOSE(Name)                                                                                         \
  AICORE_SIZES(Name, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, uint32_t, AICORE_MAX_MIN)                          \
  inline void Get##Name##TilingInfo(AICORE_SHAPE, uint32_t, uint32_t, uint32_t, ConfusionTransposeTiling &tiling) {    \
    const auto rank = static_cast<uint32_t>(shape.GetDimNum());                                                        \
    const auto extent = [&](uint32_t back) {                                                                           \
      return back <= rank ? static_cast<uint32_t>(shape.GetDim(rank - back)) : 1;                                      \
    };                                                                                                                 \
    tiling = {rank, extent(4), extent(3), extent(2), extent(1)};                                                       \
  }
AICORE_TRANSPOSE(Transpose)
AICORE_TRANSPOSE(ConfusionTranspose) // The older name.
inline void GetConfusionTransposeOnlyTilingInfo(AICORE_SHAPE, uint32_t, uint32_t, ConfusionTransposeTiling &tiling) {
  GetTransposeTilingInfo(shape, 0, 0, 0, tiling);
}
AICORE_EACH_SIZE(DropOut, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, bool)

#define AICORE_SELECT_PARAMETERS                                                                                       \
  const TensorShape &, const TensorShape &, uint32_t typeSize, AICORE_SHAPE, uint32_t, bool
AICORE_SIZES(Select, AICORE_LANES, AICORE_SELECT_PARAMETERS, AICORE_MAX_MIN)
AICORE_EACH_SIZE(Select, AICORE_LANES, AICORE_SELECT_PARAMETERS)
AICORE_SIZES(SelectWithBytesMask, AICORE_LANES, AICORE_SELECT_PARAMETERS, AICORE_MAX_MIN)
AICORE_EACH_SIZE(SelectWithBytesMask, AICORE_LANES, AICORE_SELECT_PARAMETERS)

AICORE_SIZES(AscendQuant, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_FACTOR(AscendQuant)
AICORE_SIZES(Quantize, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_FACTOR(Quantize)
AICORE_SIZES(Dequantize, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_FACTOR(Dequantize, const TensorShape &)
AICORE_SIZES(AscendDequant, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_FACTOR(AscendDequant, const TensorShape &)
#define AICORE_ANTI_PARAMETERS const TensorShape &, bool, TensorDataType, TensorDataType
AICORE_SIZES(AscendAntiQuant, AICORE_LIBRARY::laneSizes(shape, 2), AICORE_SHAPE, AICORE_ANTI_PARAMETERS, AICORE_MAX_MIN)
AICORE_EACH_SIZE(AscendAntiQuant, AICORE_LIBRARY::laneSizes(shape, 2), AICORE_SHAPE, AICORE_ANTI_PARAMETERS)
AICORE_FACTOR(AscendAntiQuant, const TensorShape &, AICORE_ANTI_PARAMETERS)
AICORE_SIZES(AntiQuantize, AICORE_LIBRARY::laneSizes(shape, 2), AICORE_SHAPE, AICORE_ANTI_PARAMETERS, AICORE_MAX_MIN)
AICORE_FACTOR(AntiQuantize, const TensorShape &, const TensorShape &, ge::DataType, ge::DataType)
template <typename Config>
bool GetTransDataMaxMinTmpSize(AICORE_PLATFORM, const TensorShape &, const TensorShape &, ge::DataType type,
                               const Config &config, AICORE_MAX_MIN) {
  using Format = decltype(config.srcFormat);
  maxValue = minValue = AICORE_LIBRARY::kLeastBufferBytes;
  return (ge::GetSizeByDataType(type) == 2 || type == ge::DT_FLOAT) && config.srcFormat != config.dstFormat &&
         std::min(config.srcFormat, config.dstFormat) == Format::NCDHW;
}

#undef AICORE_LIBRARY
#undef AICORE_PLATFORM
#undef AICORE_SHAPE
#undef AICORE_MAX_MIN
#undef AICORE_LANES
#undef AICORE_ROWS
#undef AICORE_SOFTMAX
#undef AICORE_SIZES
#undef AICORE_SIZES_IF
#undef AICORE_BY_FACTORS
#undef AICORE_LOGARITHM
#undef AICORE_STORED
#undef AICORE_TRANSPOSE
#undef AICORE_EACH_SIZE
#undef AICORE_FACTOR
#undef AICORE_BY_LANES
#undef AICORE_BY_LANES_FOR
#undef AICORE_SOFTMAX_TILER
#undef AICORE_NORM_TILER
#undef AICORE_BY_PATTERN
#undef AICORE_AT_LEAST
#undef AICORE_SELECT_PARAMETERS
#undef AICORE_ANTI_PARAMETERS

} // namespace AscendC
