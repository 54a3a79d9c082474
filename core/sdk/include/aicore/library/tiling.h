// The host side of the high-level functions: tiling, and the sizes of temporary buffers.
// The sizes are this library's, which are not the vendor's. Parameters without a name make no difference to them.
#pragma once

#include <algorithm>
#include <vector>

#include "aicore/library/calls.h"
#include "aicore/library/host_call.h"
#include "aicore/library/tiling_structs.h"
#include "graph/operator.h"
#include "tiling/platform/platform_ascendc.h"

namespace aicore::sdk::library {

struct Sizes {
  int64_t least, most = 0;

  uint32_t min() const { return static_cast<uint32_t>(alignUp(least, kBlockBytes)); }
  uint32_t max() const { return std::max(min(), static_cast<uint32_t>(most)); }
  void into(uint32_t &maxValue, uint32_t &minValue) const { maxValue = max(), minValue = min(); }
};

inline int64_t elementsOf(const ge::Shape &shape) { return std::max<int64_t>(shape.GetShapeSize(), 1); }
inline int64_t lastAxisOf(const ge::Shape &shape) { return std::max<int64_t>(shape.GetDim(shape.GetDimNum() - 1), 1); }

/// A call uses no more of its buffer than the size of an operand, unless it needs more.
inline Sizes laneSizes(const ge::Shape &shape, int64_t typeSize, int64_t least = kLeastBufferBytes) {
  return {least, std::max(alignUp(elementsOf(shape) * typeSize, kBlockBytes), kLeastBufferBytes)};
}

/// The largest is what the factors of such a function give.
inline Sizes factorSizes(const ge::Shape &shape, int64_t typeSize, int64_t least = kLeastBufferBytes) {
  return {least, elementsOf(shape) * typeSize + kLeastBufferBytes};
}

/// For `copies` of an operand of halves, or of one block of it at least.
inline Sizes widenedSizes(const ge::Shape &shape, int64_t copies) {
  return {copies * kBlockBytes, copies * alignUp(2 * elementsOf(shape), kBlockBytes)};
}

inline Sizes broadcastSizes(const ge::Shape &src, const ge::Shape &dst, int64_t typeSize) {
  std::vector<uint32_t> from, to;
  for (size_t axis = 0; axis < dst.GetDimNum(); ++axis)
    from.push_back(static_cast<uint32_t>(src.GetDim(axis))), to.push_back(static_cast<uint32_t>(dst.GetDim(axis)));
  return laneSizes(dst, typeSize, leastBroadcastBytes({std::ssize(to), to.data(), from.data()}, typeSize));
}

/// The helpers of LayerNorm and its gradients take {B, S, stored H, original H}. This drops the last.
inline ge::Shape storedShapeOf(const ge::Shape &shape) {
  return shape.GetDimNum() == 4 ? ge::Shape({shape.GetDim(0), shape.GetDim(1), shape.GetDim(2)}) : shape;
}

inline int64_t sortBytes(int64_t count, ge::DataType type, ge::DataType indexType) {
  const bool isDirect = (type == ge::DT_FLOAT16 || type == ge::DT_FLOAT) && ge::GetSizeByDataType(indexType) != 8;
  return (isDirect ? leastSelectionBytes : leastRankingBytes)(1, alignUp(count, 32), false);
}

inline int64_t topBytes(int64_t rows, int64_t columns, AscendC::TopKMode mode, bool isHalfOrFloat) {
  return (isHalfOrFloat ? leastSelectionBytes : leastRankingBytes)(rows, columns,
                                                                   mode == AscendC::TopKMode::TOPK_NSMALL);
}

inline bool isSelectable(int32_t rows, int32_t columns, int32_t k, AscendC::TopKMode mode) {
  return rows >= 1 && columns % 32 == 0 && k >= 1 && k <= columns &&
         columns <= (mode == AscendC::TopKMode::TOPK_NSMALL ? 32 : 4096);
}

/// As laneSizes, for operands whose rows are padded to whole blocks.
inline Sizes paddedSizes(const ge::Shape &shape, int64_t typeSize, int64_t least) {
  const int64_t last = lastAxisOf(shape);
  return {least, std::max(elementsOf(shape) / last * alignUp(last * typeSize, kBlockBytes), kLeastBufferBytes)};
}

inline Sizes rowSizes(RowFunction function, const ge::Shape &shape, int64_t typeSize) {
  return paddedSizes(shape, typeSize, leastRowBytes(function, lastAxisOf(shape), typeSize));
}

inline Sizes groupSizes(const ge::Shape &shape, int64_t typeSize, uint32_t groups) {
  const int64_t parts = shape.GetDim(1) / std::max(groups, 1U), plane = shape.GetDim(2) * shape.GetDim(3);
  return laneSizes(shape, typeSize,
                   plane * typeSize % 32 != 0 ? leastTightGroupBytes(shape.GetDim(0) * groups, parts * plane)
                                              : leastRowBytes(RowFunction::Norm, parts * plane, typeSize, parts));
}

/// A shape as rows, whose length is padded to whole blocks unless `typeSize` is 0.
struct Matrix {
  uint32_t rows, columns;

  Matrix(const ge::Shape &shape, uint32_t typeSize) {
    const int64_t last = lastAxisOf(shape), unit = typeSize > 0 && typeSize <= 32 ? 32 / typeSize : 1;
    rows = static_cast<uint32_t>(elementsOf(shape) / last);
    columns = static_cast<uint32_t>(alignUp(last, unit));
  }
};

inline AscendC::ConfusionTransposeTiling transposeTiling(const ge::Shape &shape) {
  const auto rank = static_cast<uint32_t>(shape.GetDimNum());
  const auto extent = [&](uint32_t back) {
    return back <= rank ? static_cast<uint32_t>(shape.GetDim(rank - back)) : 1;
  };
  return {rank, extent(4), extent(3), extent(2), extent(1)};
}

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

inline bool isRealSize(uint32_t typeSize) { return typeSize == 2 || typeSize == 4; }

/// Whether `shape` is `original` with no more than padding added.
inline bool pads(const ge::Shape &shape, const ge::Shape &original) {
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (original.GetDim(axis) < 1 || original.GetDim(axis) > shape.GetDim(axis)) return false;
  }
  return shape.GetDimNum() == original.GetDimNum();
}

/// Whether a norm takes `original`, with its last axis padded to that of `shape`.
inline bool fitsNorm(const ge::Shape &shape, const ge::Shape &original, uint32_t typeSize, bool wantsBasicBlock) {
  const Matrix padded(shape, 0), given(original, 0);
  return isRealSize(typeSize) && pads(shape, original) && given.rows == padded.rows &&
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
#define AICORE_AT_LEAST(...) (AICORE_LIBRARY::Sizes{__VA_ARGS__})
#define AICORE_BY_FACTORS AICORE_LIBRARY::factorSizes(shape, typeSize)
#define AICORE_STORED(function)                                                                                        \
  AICORE_LIBRARY::rowSizes(AICORE_LIBRARY::RowFunction::function, AICORE_LIBRARY::storedShapeOf(shape), typeSize)
#define AICORE_ROWS(function) AICORE_LIBRARY::rowSizes(AICORE_LIBRARY::RowFunction::function, shape, typeSize)

#define AICORE_SITE aicore::sdk::Caller at = {}
/// `rules` are calls of HostCall's members.
#define AICORE_CHECK(name, rules) AICORE_LIBRARY::HostCall{at(name).site}.rules
#define AICORE_REALS data(shape, typeSize)
#define AICORE_DATA(sizes) data(shape, typeSize, AICORE_LIBRARY::sizes)

#define AICORE_UNREUSED reserved("isReuseSource", isReuseSource)
#define AICORE_STACK range("stackBufferSize", stackBufferSize, AICORE_LIBRARY::kLeastBufferBytes)

#define AICORE_SIZES(Name, rules, sizes, ...)                                                                          \
  inline void Get##Name##MaxMinTmpSize(__VA_ARGS__, AICORE_SITE) {                                                     \
    AICORE_CHECK("Get" #Name "MaxMinTmpSize", rules);                                                                  \
    (sizes).into(maxValue, minValue);                                                                                  \
  }
#define AICORE_SIZES_IF(isValid, Name, sizes, ...)                                                                     \
  inline bool Get##Name##MaxMinTmpSize(__VA_ARGS__) { return (sizes).into(maxValue, minValue), (isValid); }
#define AICORE_EACH_SIZE(Name, rules, sizes, ...)                                                                      \
  inline uint32_t Get##Name##MaxTmpSize(__VA_ARGS__, AICORE_SITE) {                                                    \
    return AICORE_CHECK("Get" #Name "MaxTmpSize", rules), (sizes).max();                                               \
  }                                                                                                                    \
  inline uint32_t Get##Name##MinTmpSize(__VA_ARGS__, AICORE_SITE) {                                                    \
    return AICORE_CHECK("Get" #Name "MinTmpSize", rules), (sizes).min();                                               \
  }
#define AICORE_FACTOR(Name, rules, ...)                                                                                \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ __VA_OPT__(, ) uint32_t &maxLiveNodeCount,                    \
                                             uint32_t &extraBuffer __VA_OPT__(, AICORE_SITE)) {                        \
    __VA_OPT__(AICORE_CHECK("Get" #Name "TmpBufferFactorSize", rules);)                                                \
    maxLiveNodeCount = 1, extraBuffer = AICORE_LIBRARY::kLeastBufferBytes;                                             \
  }
/// The arguments after `copies` come before the type's size.
#define AICORE_TYPED_FACTOR(Name, typeSizes, extra, copies, ...)                                                       \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ __VA_OPT__(, ) uint32_t typeSize, uint32_t &maxLiveNodeCount, \
                                             uint32_t &extraBuffer, AICORE_SITE) {                                     \
    AICORE_CHECK("Get" #Name "TmpBufferFactorSize", typeSize(typeSize, AICORE_LIBRARY::typeSizes));                    \
    maxLiveNodeCount = (copies), extraBuffer = (extra) ? AICORE_LIBRARY::kLeastBufferBytes : 0;                        \
  }

#define AICORE_FROM_LEAST(least, Name, typeSizes, reuseRule, ...)                                                      \
  AICORE_SIZES(Name, AICORE_DATA(typeSizes).reuse(isReuseSource, typeSize, AICORE_LIBRARY::Reuse::reuseRule),          \
               AICORE_LIBRARY::factorSizes(shape, typeSize, least), __VA_ARGS__ __VA_OPT__(, ) AICORE_SHAPE,           \
               uint32_t typeSize, bool isReuseSource, AICORE_MAX_MIN)                                                  \
  AICORE_TYPED_FACTOR(Name, typeSizes, true, 1 __VA_OPT__(, ) __VA_ARGS__)
#define AICORE_BY_LANES(...) AICORE_FROM_LEAST(AICORE_LIBRARY::kLeastBufferBytes, __VA_ARGS__)

AICORE_BY_LANES(Acos, kRealSizes, Reserved)
AICORE_BY_LANES(Acosh, kRealSizes, Reserved)
AICORE_BY_LANES(Asin, kRealSizes, Reserved)
AICORE_BY_LANES(Asinh, kRealSizes, Reserved)
AICORE_BY_LANES(Atan, kRealSizes, Reserved)
AICORE_BY_LANES(Atanh, kRealSizes, Reserved)
AICORE_BY_LANES(Axpy, kRealSizes, Reserved)
AICORE_BY_LANES(Ceil, kRealSizes, Reserved)
AICORE_FROM_LEAST(AICORE_LIBRARY::kIdleBufferBytes, Clamp, sizesByChip(2 | 4, 1 | 2 | 4 | 8), Reserved)
AICORE_BY_LANES(Cos, kRealSizes, OfFloat)
AICORE_BY_LANES(Cosh, kRealSizes, Free)
AICORE_BY_LANES(Digamma, kRealSizes, Free)
AICORE_FROM_LEAST(AICORE_LIBRARY::kLeastChoiceBytes, DropOut, kRealSizes, Reserved)
AICORE_BY_LANES(Erf, kRealSizes, Free)
AICORE_BY_LANES(Erfc, kRealSizes, Reserved)
AICORE_BY_LANES(Floor, kRealSizes, Reserved)
AICORE_BY_LANES(Fmod, kRealSizes, Reserved)
AICORE_BY_LANES(Frac, kRealSizes, Free)
AICORE_BY_LANES(GeGLU, kRealSizes, Reserved)
AICORE_BY_LANES(Hypot, kRealSizes, Reserved)
AICORE_BY_LANES(Lgamma, kRealSizes, Free)
AICORE_BY_LANES(ReGlu, kRealSizes, Reserved)
AICORE_BY_LANES(Sigmoid, kRealSizes, Reserved)
AICORE_BY_LANES(Sign, sizesByChip(2 | 4, 2 | 4 | 8), Reserved)
AICORE_BY_LANES(Sin, kRealSizes, OfFloat)
AICORE_BY_LANES(Sinh, kRealSizes, Reserved)
AICORE_BY_LANES(Tan, kRealSizes, Free)
AICORE_BY_LANES(Tanh, kRealSizes, Reserved)
AICORE_BY_LANES(Trunc, kRealSizes, Reserved)
AICORE_BY_LANES(Xor, kShortSize, Reserved)
AICORE_BY_LANES(Cos, kRealSizes, OfFloat, const CosConfig &)
AICORE_BY_LANES(Sin, kRealSizes, OfFloat, const SinConfig &)
AICORE_FROM_LEAST(0, BitwiseAnd, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_FROM_LEAST(0, BitwiseNot, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_FROM_LEAST(0, BitwiseOr, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(BitwiseXor, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(Fma, kRealSizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(IsInf, kRealSizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(IsNan, kRealSizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(LogicalAnd, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(LogicalAnds, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(LogicalNot, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(LogicalOr, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(LogicalOrs, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(LogicalXor, kAnySizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(Rint, kRealSizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(Round, kRealSizes, Reserved, AICORE_PLATFORM)
AICORE_BY_LANES(SinCos, kRealSizes, OfFloat, AICORE_PLATFORM)
AICORE_FROM_LEAST(AICORE_LIBRARY::kLeastChoiceBytes, Where, kAnySizes, Reserved, AICORE_PLATFORM)

// Only Log2 of half needs any space, for its floats.
#define AICORE_LOGARITHM(Name, copiesOfHalf)                                                                           \
  AICORE_SIZES(Name, AICORE_REALS.AICORE_UNREUSED,                                                                     \
               AICORE_LIBRARY::widenedSizes(shape, typeSize == 2 ? (copiesOfHalf) : 0), AICORE_SHAPE,                  \
               uint32_t typeSize, bool isReuseSource, AICORE_MAX_MIN)                                                  \
  AICORE_TYPED_FACTOR(Name, kRealSizes, false, typeSize == 2 ? (copiesOfHalf) : 0)
AICORE_LOGARITHM(Log, 0)
AICORE_LOGARITHM(Log10, 0)
AICORE_LOGARITHM(Log2, 2)

AICORE_SIZES_IF(AICORE_LIBRARY::isRealSize(typeSize) && shape.GetShapeSize() >= 0, Exp, AICORE_BY_FACTORS, AICORE_SHAPE,
                uint32_t typeSize, bool, AICORE_MAX_MIN)
AICORE_TYPED_FACTOR(Exp, kRealSizes, true, 1)
AICORE_SIZES(Power, extents(shape).extents(exponents).raises(typeIsInt, typeSize).AICORE_UNREUSED,
             AICORE_LIBRARY::laneSizes(AICORE_LIBRARY::elementsOf(shape) > 1 ? shape : exponents, typeSize),
             AICORE_SHAPE, const TensorShape &exponents, bool typeIsInt, uint32_t typeSize, bool isReuseSource,
             AICORE_MAX_MIN)
inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize,
                                        uint32_t &maxLiveNodeCount, uint32_t &extraBuffer, AICORE_SITE) {
  AICORE_CHECK("GetPowerTmpBufferFactorSize", raises(typeIsInt, typeSize))
      .range("the number of tensors", int{baseIsTensor} + int{expIsTensor}, 1, 2);
  maxLiveNodeCount = 1, extraBuffer = AICORE_LIBRARY::kLeastBufferBytes;
}
AICORE_SIZES(SwiGLU, AICORE_REALS.AICORE_UNREUSED, AICORE_BY_FACTORS, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN,
             bool isReuseSource = false)
AICORE_TYPED_FACTOR(SwiGLU, kRealSizes, true, 1)
AICORE_SIZES(Gelu, AICORE_REALS, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_EACH_SIZE(Gelu, AICORE_REALS, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize)
inline void GetSiluTmpSize(AICORE_SHAPE, uint32_t typeSize, bool isReuseSource, AICORE_MAX_MIN, AICORE_SITE) {
  AICORE_CHECK("GetSiluTmpSize", AICORE_REALS.AICORE_UNREUSED);
  maxValue = minValue = 0;
}
inline void GetSwishTmpSize(AICORE_SHAPE, uint32_t typeSize, bool isReuseSource, AICORE_MAX_MIN, AICORE_SITE) {
  AICORE_CHECK("GetSwishTmpSize", AICORE_REALS.AICORE_UNREUSED);
  maxValue = minValue = 0;
}

AICORE_EACH_SIZE(SoftMax, AICORE_REALS.AICORE_UNREUSED, AICORE_ROWS(Softmax), AICORE_SHAPE, uint32_t typeSize,
                 bool isReuseSource)
AICORE_EACH_SIZE(LogSoftMax, AICORE_REALS.AICORE_UNREUSED, AICORE_ROWS(LogSoftmax), AICORE_SHAPE, uint32_t typeSize,
                 bool isReuseSource)
AICORE_EACH_SIZE(SoftMaxFlash, AICORE_REALS.AICORE_UNREUSED, AICORE_ROWS(Flash), AICORE_SHAPE, uint32_t typeSize, bool,
                 bool isReuseSource)
#define AICORE_FLASH_V2                                                                                                \
  AICORE_REALS.typeSize(sumSize, typeSize | 4)                                                                         \
      .basicBlock(isBasicBlock, AICORE_LIBRARY::Matrix(shape, typeSize).rows,                                          \
                  AICORE_LIBRARY::Matrix(shape, typeSize).columns, typeSize)
AICORE_EACH_SIZE(SoftMaxFlashV2, AICORE_FLASH_V2, AICORE_ROWS(FlashV2), AICORE_SHAPE, uint32_t typeSize,
                 uint32_t sumSize, bool, bool isBasicBlock = false, bool = false)
AICORE_SIZES(SoftMaxFlashV3, AICORE_DATA(kShortSize).typeSize(sumSize, 4).fixed("isBasicBlock", isBasicBlock, 0),
             AICORE_ROWS(FlashV3), AICORE_SHAPE, uint32_t typeSize, uint32_t sumSize, AICORE_MAX_MIN, bool,
             bool isBasicBlock = false)
AICORE_EACH_SIZE(SoftMaxGrad, AICORE_REALS.AICORE_UNREUSED, AICORE_ROWS(Gradient), AICORE_SHAPE, uint32_t typeSize,
                 bool, bool isReuseSource)

#define AICORE_SOFTMAX_TILER(Name, rules, sizes, sumSize, isCompact, ...)                                              \
  inline void Name##TilingFunc(AICORE_SHAPE, uint32_t typeSize, __VA_ARGS__, AICORE_SITE) {                            \
    AICORE_CHECK(#Name "TilingFunc", rules).range("localWorkSpaceSize", workBytes, (sizes).min());                     \
    const AICORE_LIBRARY::Matrix matrix(shape, typeSize);                                                              \
    tiling = {AICORE_LIBRARY::softmaxTiling(matrix.rows, matrix.columns, sumSize, workBytes, isCompact)};              \
  }
AICORE_SOFTMAX_TILER(SoftMax, AICORE_REALS, AICORE_ROWS(Softmax), typeSize, false, uint32_t workBytes,
                     SoftMaxTiling &tiling)
AICORE_SOFTMAX_TILER(LogSoftMax, AICORE_REALS, AICORE_ROWS(LogSoftmax), typeSize, false, uint32_t workBytes,
                     LogSoftMaxTiling &tiling)
AICORE_SOFTMAX_TILER(SoftMaxFlash, AICORE_REALS, AICORE_ROWS(Flash), typeSize, false, uint32_t workBytes,
                     SoftMaxTiling &tiling, bool = false)
AICORE_SOFTMAX_TILER(SoftMaxFlashV2, AICORE_FLASH_V2, AICORE_ROWS(FlashV2), sumSize, isFlashOutputBrc, uint32_t sumSize,
                     uint32_t workBytes, SoftMaxTiling &tiling, bool, bool isBasicBlock = false,
                     bool isFlashOutputBrc = false)
AICORE_SOFTMAX_TILER(SoftMaxFlashV3,
                     AICORE_DATA(kShortSize).typeSize(sumSize, 4).fixed("isBasicBlock", isBasicBlock, 0),
                     AICORE_ROWS(FlashV3), sumSize, false, uint32_t sumSize, uint32_t workBytes, SoftMaxTiling &tiling,
                     bool, bool isBasicBlock = false)
AICORE_SOFTMAX_TILER(SoftMaxGrad, AICORE_REALS, AICORE_ROWS(Gradient), typeSize, false, uint32_t workBytes,
                     SoftMaxTiling &tiling, bool = false)

#define AICORE_LAYERS AICORE_REALS.rank(shape, 4).reuse(isReuseSource, typeSize)
/// `unit` is the bytes that `stackBufferSize` counts.
#define AICORE_LAYER_NORM(Name, sizes, unit)                                                                           \
  inline void Get##Name##MaxMinTmpSize(AICORE_SHAPE, uint32_t typeSize, bool isReuseSource, AICORE_MAX_MIN,            \
                                       AICORE_SITE) {                                                                  \
    if (shape.GetDimNum() == 4)                                                                                        \
      AICORE_CHECK("Get" #Name "MaxMinTmpSize", fixed("originHLength", shape.GetDim(3), shape.GetDim(2)));             \
    AICORE_CHECK("Get" #Name "MaxMinTmpSize", AICORE_LAYERS);                                                          \
    (sizes).into(maxValue, minValue);                                                                                  \
  }                                                                                                                    \
  inline void Get##Name##NDTilingInfo(AICORE_SHAPE, uint32_t stackBufferSize, uint32_t typeSize, bool isReuseSource,   \
                                      Name##Tiling &tiling, AICORE_SITE) {                                             \
    AICORE_CHECK("Get" #Name "NDTilingInfo", AICORE_LAYERS)                                                            \
        .range("stackBufferSize", stackBufferSize, (sizes).min() / (unit));                                            \
    if (shape.GetDimNum() == 4)                                                                                        \
      AICORE_CHECK("Get" #Name "NDTilingInfo", range("originHLength", shape.GetDim(3), 1, shape.GetDim(2)));           \
    AICORE_LIBRARY::tileNorm(tiling, AICORE_LIBRARY::storedShapeOf(shape), shape, typeSize);                           \
  }
AICORE_LAYER_NORM(LayerNorm, AICORE_STORED(Norm), 1)
AICORE_LAYER_NORM(LayerNormGrad, AICORE_STORED(NormGradient), 4)
AICORE_LAYER_NORM(LayerNormGradBeta,
                  AICORE_LIBRARY::laneSizes(AICORE_LIBRARY::storedShapeOf(shape), typeSize,
                                            AICORE_LIBRARY::kLeastStripBytes),
                  4)
inline void GetLayerNormNDTilingInfo(AICORE_SHAPE, uint32_t stackBufferSize, uint32_t typeSize, bool, bool,
                                     LayerNormSeparateTiling &tiling, AICORE_SITE) {
  AICORE_CHECK("GetLayerNormNDTilingInfo", AICORE_REALS.rank(shape, 2))
      .range("stackBufferSize", stackBufferSize, AICORE_ROWS(Norm).min());
  const AICORE_LIBRARY::Matrix matrix(shape, 0);
  tiling = {matrix.rows, matrix.columns};
}
/// The manual keeps this spelling too.
inline void GetLayerNormNDTillingInfo(AICORE_SHAPE, uint32_t stackBytes, uint32_t typeSize, bool isReuseSource,
                                      LayerNormTiling &tiling, AICORE_SITE) {
  GetLayerNormNDTilingInfo(shape, stackBytes, typeSize, isReuseSource, tiling, at);
}

inline bool IsBasicBlockInSoftMax(const SoftMaxTiling &tiling, uint32_t dataTypeSize = 2, AICORE_SITE) {
  AICORE_CHECK("IsBasicBlockInSoftMax", typeSize(dataTypeSize, AICORE_LIBRARY::kRealSizes));
  return AICORE_LIBRARY::isBasicBlock(tiling.splitM, tiling.srcK, dataTypeSize == 2 ? 128 : 64) &&
         tiling.tailM % 8 == 0;
}

AICORE_SIZES(LayerNorm, AICORE_REALS.rank(shape, 2).fixed("isOnlyOutput", isOnlyOutput, 0).AICORE_UNREUSED,
             AICORE_ROWS(Norm), AICORE_SHAPE, uint32_t typeSize, bool isReuseSource, bool, bool isOnlyOutput,
             AICORE_MAX_MIN)
AICORE_SIZES(Normalize,
             AICORE_REALS.rank(shape, 2)
                 .typeSize(weightSize, typeSize | 4)
                 .fixed("isComputeRstd", isComputeRstd, 1)
                 .fixed("isOnlyOutput", isOnlyOutput, 0)
                 .AICORE_UNREUSED,
             AICORE_ROWS(Norm), AICORE_SHAPE, uint32_t weightSize, uint32_t typeSize, bool isReuseSource,
             bool isComputeRstd, bool isOnlyOutput, AICORE_MAX_MIN)
AICORE_SIZES_IF(AICORE_LIBRARY::fitsNorm(shape, shape, typeSize, isBasicBlock), RmsNorm, AICORE_ROWS(Norm),
                AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN, bool isBasicBlock = false)
AICORE_SIZES_IF(AICORE_LIBRARY::fitsNorm(shape, shape, typeSize, isBasicBlock) && shape.GetDimNum() == 3 &&
                    (!isReuseSource || typeSize == 4),
                DeepNorm, AICORE_ROWS(Norm), AICORE_SHAPE, uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                AICORE_MAX_MIN)

/// False if `stackBufferSize` is too small, or the shapes break a rule of the function.
inline bool GetRmsNormTilingInfo(AICORE_SHAPE, const TensorShape &original, uint32_t stackBufferSize, uint32_t typeSize,
                                 RmsNormTiling &tiling, bool isBasicBlock = false) {
  AICORE_LIBRARY::tileNorm(tiling, shape, original, typeSize);
  return AICORE_LIBRARY::fitsNorm(shape, original, typeSize, isBasicBlock) &&
         stackBufferSize >= AICORE_ROWS(Norm).min() && tiling.hLength == AICORE_LIBRARY::lastAxisOf(shape) &&
         (!isBasicBlock || tiling.originalHLength * typeSize % 32 == 0);
}
inline bool GetDeepNormTilingInfo(AICORE_SHAPE, const TensorShape &original, uint32_t stackBufferSize,
                                  uint32_t typeSize, bool isReuseSource, bool isBasicBlock, DeepNormTiling &tiling) {
  AICORE_LIBRARY::tileNorm(tiling, shape, original, typeSize);
  uint32_t most = 0, least = 0;
  return GetDeepNormMaxMinTmpSize(shape, typeSize, isReuseSource, isBasicBlock, most, least) &&
         AICORE_LIBRARY::fitsNorm(shape, original, typeSize, isBasicBlock) && stackBufferSize >= least &&
         tiling.hLength == AICORE_LIBRARY::lastAxisOf(shape) &&
         (!isBasicBlock || tiling.originalHLength == tiling.hLength);
}

AICORE_SIZES(WelfordUpdate,
             AICORE_REALS.typeSize(meanSize, 4)
                 .rank(shape, 2)
                 .fixed("rnLength", shape.GetDim(0), 1)
                 .multiple("abLength", shape.GetDim(1), typeSize == 2 ? 16 : 8)
                 .reserved("isReuseSource",
                           isReuseSource &&aicore::abi::aicore_chip_has(aicore::abi::Feature::ProposalLibrary)),
             AICORE_LIBRARY::laneSizes(shape, 4), AICORE_SHAPE, uint32_t typeSize, uint32_t meanSize,
             bool isReuseSource, bool, AICORE_MAX_MIN)
AICORE_SIZES(
    WelfordFinalize,
    data(shape, typeSize, 4).rank(shape, 1).multiple("abLength", AICORE_LIBRARY::lastAxisOf(shape), 8).AICORE_UNREUSED,
    AICORE_AT_LEAST(AICORE_LIBRARY::leastTermBytes(AICORE_LIBRARY::lastAxisOf(shape))), AICORE_SHAPE, uint32_t typeSize,
    bool isReuseSource, AICORE_MAX_MIN)

// Only the examples of these pages show the forms that take a platform.
inline void GetLayerNormMaxMinTmpSize(AICORE_SHAPE, uint32_t typeSize, bool isReuseSource, bool isComputeRstd,
                                      bool isOnlyOutput, AICORE_PLATFORM, AICORE_MAX_MIN, AICORE_SITE) {
  GetLayerNormMaxMinTmpSize(shape, typeSize, isReuseSource, isComputeRstd, isOnlyOutput, maxValue, minValue, at);
}
inline void GetLayerNormNDTilingInfo(AICORE_SHAPE, uint32_t stackBufferSize, uint32_t typeSize, bool isReuseSource,
                                     bool isComputeRstd, AICORE_PLATFORM, LayerNormSeparateTiling &tiling,
                                     AICORE_SITE) {
  GetLayerNormNDTilingInfo(shape, stackBufferSize, typeSize, isReuseSource, isComputeRstd, tiling, at);
}
inline void GetNormalizeMaxMinTmpSize(AICORE_SHAPE, uint32_t weightSize, uint32_t typeSize, bool isReuseSource,
                                      bool isComputeRstd, bool isOnlyOutput, AICORE_PLATFORM, AICORE_MAX_MIN,
                                      AICORE_SITE) {
  GetNormalizeMaxMinTmpSize(shape, weightSize, typeSize, isReuseSource, isComputeRstd, isOnlyOutput, maxValue, minValue,
                            at);
}
inline void GetWelfordUpdateMaxMinTmpSize(AICORE_SHAPE, uint32_t typeSize, uint32_t meanSize, bool isReuseSource,
                                          bool isInplace, AICORE_PLATFORM, AICORE_MAX_MIN, AICORE_SITE) {
  GetWelfordUpdateMaxMinTmpSize(shape, typeSize, meanSize, isReuseSource, isInplace, maxValue, minValue, at);
}
inline void GetWelfordFinalizeMaxMinTmpSize(AICORE_SHAPE, uint32_t typeSize, bool isReuseSource, AICORE_PLATFORM,
                                            AICORE_MAX_MIN, AICORE_SITE) {
  GetWelfordFinalizeMaxMinTmpSize(shape, typeSize, isReuseSource, maxValue, minValue, at);
}

inline bool GetBatchNormMaxMinTmpSize(AICORE_SHAPE, const TensorShape &original, uint32_t typeSize, bool isReuseSource,
                                      AICORE_MAX_MIN, bool isBasicBlock = false, AICORE_SITE) {
  AICORE_CHECK("GetBatchNormMaxMinTmpSize", AICORE_UNREUSED);
  AICORE_LIBRARY::laneSizes(shape, typeSize, AICORE_LIBRARY::kLeastBatchBytes).into(maxValue, minValue);
  const int64_t columns = shape.GetDim(1) * shape.GetDim(2);
  return AICORE_LIBRARY::isRealSize(typeSize) && shape.GetDimNum() == 3 && AICORE_LIBRARY::pads(shape, original) &&
         columns * typeSize % 32 == 0 && (!isBasicBlock || AICORE_LIBRARY::isBasicBlock(original.GetDim(0), columns));
}
inline bool GetBatchNormNDTilingInfo(AICORE_SHAPE, const TensorShape &original, uint32_t stackBufferSize,
                                     uint32_t typeSize, bool isReuseSource, BatchNormTiling &tiling,
                                     bool isBasicBlock = false, AICORE_SITE) {
  AICORE_CHECK("GetBatchNormNDTilingInfo", AICORE_UNREUSED);
  tiling = {static_cast<uint32_t>(original.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1) * shape.GetDim(2))};
  uint32_t most = 0, least = 0;
  return GetBatchNormMaxMinTmpSize(shape, original, typeSize, false, most, least, isBasicBlock) &&
         stackBufferSize >= least;
}

#define AICORE_GROUPS AICORE_LAYERS.range("groupNum", groupNum, 1).multiple("C", shape.GetDim(1), groupNum)
inline void GetGroupNormMaxMinTmpSize(AICORE_SHAPE, uint32_t typeSize, bool isReuseSource, uint32_t groupNum,
                                      AICORE_MAX_MIN, AICORE_SITE) {
  AICORE_CHECK("GetGroupNormMaxMinTmpSize", AICORE_GROUPS);
  AICORE_LIBRARY::groupSizes(shape, typeSize, groupNum).into(maxValue, minValue);
}
inline void GetGroupNormNDTilingInfo(AICORE_SHAPE, uint32_t stackBufferSize, uint32_t typeSize, bool isReuseSource,
                                     uint32_t groupNum, GroupNormTiling &tiling, AICORE_SITE) {
  AICORE_CHECK("GetGroupNormNDTilingInfo", AICORE_GROUPS)
      .range("stackBufferSize", stackBufferSize, AICORE_LIBRARY::groupSizes(shape, typeSize, groupNum).min());
  const auto extent = [&](size_t axis) { return static_cast<uint32_t>(shape.GetDim(axis)); };
  tiling = {extent(0), extent(1), extent(2) * extent(3), groupNum, extent(1) / std::max(groupNum, 1U)};
}

/// `other` is the type beside float that every chip takes. A function that takes more with registers takes unpadded
/// rows too.
#define AICORE_BY_PATTERN(Name, multiplies, other, ...)                                                                \
  inline void GetReduce##Name##MaxMinTmpSize(AICORE_SHAPE, TensorDataType type, ReducePattern pattern, bool isPadded,  \
                                             bool isReuseSource, AICORE_MAX_MIN, AICORE_SITE) {                        \
    using enum ge::DataType;                                                                                           \
    AICORE_CHECK("GetReduce" #Name "MaxMinTmpSize", type(type, {DT_FLOAT, other}, {__VA_ARGS__}))                      \
        .reduces(shape, static_cast<int64_t>(pattern), isPadded,                                                       \
                 std::initializer_list<ge::DataType>{__VA_ARGS__}.size() != 0);                                        \
    const AICORE_LIBRARY::Matrix matrix(shape, 0);                                                                     \
    const int64_t bytes = ge::GetSizeByDataType(type);                                                                 \
    AICORE_LIBRARY::Sizes{AICORE_LIBRARY::reductionBytes({{matrix.rows, matrix.columns},                               \
                                                          bytes,                                                       \
                                                          bytes == 1 || type == DT_BF16,                               \
                                                          multiplies,                                                  \
                                                          pattern == ReducePattern::AR,                                \
                                                          isPadded,                                                    \
                                                          isReuseSource})}                                             \
        .into(maxValue, minValue);                                                                                     \
  }
AICORE_BY_PATTERN(Sum, false, DT_FLOAT, DT_INT32, DT_UINT32, DT_INT64, DT_UINT64)
AICORE_BY_PATTERN(Mean, false, DT_FLOAT)
AICORE_BY_PATTERN(Max, false, DT_FLOAT16, DT_BF16, DT_INT8, DT_UINT8, DT_INT16, DT_UINT16, DT_INT32, DT_UINT32,
                  DT_INT64, DT_UINT64)
AICORE_BY_PATTERN(Min, false, DT_FLOAT16, DT_BF16, DT_INT8, DT_UINT8, DT_INT16, DT_UINT16, DT_INT32, DT_UINT32,
                  DT_INT64, DT_UINT64)
AICORE_BY_PATTERN(Any, false, DT_UINT8)
AICORE_BY_PATTERN(All, false, DT_UINT8)
AICORE_BY_PATTERN(Prod, true, DT_FLOAT)

AICORE_SIZES(Sum, typeSize(typeSize, AICORE_LIBRARY::kRealSizes).range("n", n, 1).AICORE_UNREUSED,
             AICORE_AT_LEAST(AICORE_LIBRARY::reductionBytes({{1, n}, typeSize})), uint32_t n, uint32_t typeSize,
             bool isReuseSource, AICORE_MAX_MIN)
AICORE_SIZES(
    Mean,
    typeSize(typeSize, AICORE_LIBRARY::kRealSizes).typeSize(accTypeSize, typeSize | 4).range("n", n, 1).AICORE_UNREUSED,
    AICORE_AT_LEAST(AICORE_LIBRARY::reductionBytes({{1, n}, typeSize, accTypeSize != typeSize})), uint32_t n,
    uint32_t typeSize, uint32_t accTypeSize, bool isReuseSource, AICORE_MAX_MIN)
AICORE_TYPED_FACTOR(Mean, kRealSizes, true, typeSize == 2 ? 2 : 1)
AICORE_SIZES(ReduceXorSum, AICORE_DATA(kShortSize),
             AICORE_AT_LEAST(AICORE_LIBRARY::leastTermBytes(AICORE_LIBRARY::elementsOf(shape))), AICORE_SHAPE,
             uint32_t typeSize, bool, AICORE_MAX_MIN)
AICORE_SIZES(CumSum, AICORE_REALS.rank(shape, 2),
             AICORE_LIBRARY::laneSizes(shape, typeSize, AICORE_LIBRARY::leastCumulativeBytes(typeSize, isLastAxis)),
             AICORE_SHAPE, uint32_t typeSize, bool isLastAxis, bool, AICORE_MAX_MIN)

inline uint32_t GetSortTmpSize(AICORE_PLATFORM, uint32_t elemCount, uint32_t dataTypeSize, AICORE_SITE) {
  AICORE_CHECK("GetSortTmpSize", typeSize(dataTypeSize, AICORE_LIBRARY::kRealSizes));
  return static_cast<uint32_t>(AICORE_LIBRARY::sortedBytes(elemCount, dataTypeSize));
}
inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC &platform, uint32_t elemCount,
                                 uint32_t dataTypeSize, AICORE_SITE) {
  AICORE_CHECK("GetConcatTmpSize", typeSize(dataTypeSize, AICORE_LIBRARY::kRealSizes));
  const bool hasProposals = aicore::abi::aicore_chip_has(aicore::abi::Feature::ProposalLibrary);
  return hasProposals ? GetSortTmpSize(platform, elemCount, dataTypeSize, at) : 0;
}
inline bool GetTopKMaxMinTmpSize(AICORE_PLATFORM, int32_t inner, int32_t outter, bool isReuseSource, bool,
                                 TopKMode mode, bool, uint32_t typeSize, AICORE_MAX_MIN, AICORE_SITE) {
  if (!aicore::abi::aicore_chip_has(aicore::abi::Feature::VectorFunctions))
    AICORE_CHECK("GetTopKMaxMinTmpSize", AICORE_UNREUSED);
  AICORE_AT_LEAST(AICORE_LIBRARY::topBytes(outter, inner, mode, true)).into(maxValue, minValue);
  return AICORE_LIBRARY::isSelectable(outter, inner, 1, mode) && AICORE_LIBRARY::isRealSize(typeSize);
}
AICORE_SIZES_IF(AICORE_LIBRARY::isSelectable(outter, inner, k, mode) && config.algo == TopKAlgo::RADIX_SELECT &&
                    AICORE_LIBRARY::isSortable(type),
                TopK,
                AICORE_AT_LEAST(AICORE_LIBRARY::topBytes(outter, inner, mode,
                                                         type == ge::DT_FLOAT16 || type == ge::DT_FLOAT)),
                int32_t inner, int32_t outter, int32_t k, bool, bool, TopKMode mode, bool, TensorDataType type,
                const TopKConfig &config, AICORE_MAX_MIN)
AICORE_SIZES(Sort, sorts(shape, type, indexType, config),
             AICORE_AT_LEAST(AICORE_LIBRARY::sortBytes(AICORE_LIBRARY::elementsOf(shape), type, indexType)),
             AICORE_SHAPE, TensorDataType type, TensorDataType indexType, bool, const SortConfig &config,
             AICORE_MAX_MIN)
inline bool TopKTilingFunc(AICORE_PLATFORM, int32_t inner, int32_t outter, int32_t k, uint32_t dataTypeSize, bool,
                           TopKMode mode, bool, TopkTiling &tiling) {
  tiling = {};
  const bool isRadixSize =
      (dataTypeSize == 1 || dataTypeSize == 8) && aicore::abi::aicore_chip_has(aicore::abi::Feature::VectorFunctions);
  return AICORE_LIBRARY::isSelectable(outter, inner, k, mode) &&
         (AICORE_LIBRARY::isRealSize(dataTypeSize) || isRadixSize);
}

inline void GetArangeMaxMinTmpSize(AICORE_MAX_MIN) { maxValue = minValue = 0; }
inline void GetArithProgressionMaxMinTmpSize(AICORE_MAX_MIN) { maxValue = minValue = 0; }
AICORE_SIZES(BroadCast, AICORE_DATA(sizesByChip(1 | 2 | 4, 1 | 2 | 4 | 8)).broadcasts(srcShape, shape).AICORE_UNREUSED,
             AICORE_LIBRARY::broadcastSizes(srcShape, shape, typeSize), AICORE_PLATFORM, const TensorShape &srcShape,
             AICORE_SHAPE, uint32_t typeSize, bool isReuseSource, AICORE_MAX_MIN)
AICORE_SIZES(Pad, AICORE_REALS.rank(shape, 2), AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_SIZES(UnPad, AICORE_REALS.rank(shape, 2), AICORE_LANES, AICORE_PLATFORM, AICORE_SHAPE, uint32_t typeSize,
             AICORE_MAX_MIN)
inline void PadTilingFunc(AICORE_SHAPE, const TensorShape &original, uint32_t stackBufferSize, uint32_t typeSize,
                          PadTiling &tiling, AICORE_SITE) {
  AICORE_CHECK("PadTilingFunc", AICORE_REALS.pads(shape, original).AICORE_STACK);
  const AICORE_LIBRARY::Matrix matrix(shape, 0);
  tiling = {matrix.rows, matrix.columns, AICORE_LIBRARY::Matrix(original, 0).columns};
}
inline void UnPadTilingFunc(AICORE_SHAPE, uint32_t stackBufferSize, uint32_t typeSize, UnPadTiling &tiling,
                            AICORE_SITE) {
  AICORE_CHECK("UnPadTilingFunc", AICORE_REALS.rank(shape, 2).AICORE_STACK);
  const AICORE_LIBRARY::Matrix matrix(shape, 0);
  tiling = {{matrix.rows, matrix.columns, matrix.columns}};
}
#define AICORE_TRANSPOSE(Name)                                                                                         \
  AICORE_SIZES(Name, transposes(shape, typeSize, transposeType), AICORE_LANES, AICORE_SHAPE, uint32_t typeSize,        \
               uint32_t transposeType, AICORE_MAX_MIN)                                                                 \
  inline void Get##Name##TilingInfo(AICORE_SHAPE, uint32_t stackBufferSize, uint32_t typeSize, uint32_t transposeType, \
                                    ConfusionTransposeTiling &tiling, AICORE_SITE) {                                   \
    AICORE_CHECK("Get" #Name "TilingInfo", transposes(shape, typeSize, transposeType).AICORE_STACK);                   \
    tiling = AICORE_LIBRARY::transposeTiling(shape);                                                                   \
  }
AICORE_TRANSPOSE(Transpose)
AICORE_TRANSPOSE(ConfusionTranspose) // The older name.
inline void GetConfusionTransposeOnlyTilingInfo(AICORE_SHAPE, uint32_t stackBufferSize, uint32_t typeSize,
                                                ConfusionTransposeTiling &tiling, AICORE_SITE) {
  AICORE_CHECK("GetConfusionTransposeOnlyTilingInfo", transposes(shape, typeSize, 7).AICORE_STACK);
  tiling = AICORE_LIBRARY::transposeTiling(shape);
}
AICORE_EACH_SIZE(DropOut, AICORE_REALS.AICORE_UNREUSED,
                 AICORE_LIBRARY::factorSizes(shape, typeSize, AICORE_LIBRARY::kLeastChoiceBytes), AICORE_SHAPE,
                 uint32_t typeSize, bool isReuseSource)

#define AICORE_SELECT_PARAMETERS                                                                                       \
  const TensorShape &src0, const TensorShape &src1, uint32_t typeSize, AICORE_SHAPE, uint32_t maskTypeSize, bool
#define AICORE_CHOICES AICORE_LIBRARY::laneSizes(shape, typeSize, AICORE_LIBRARY::kLeastChoiceBytes)
#define AICORE_SELECTS AICORE_REALS.selects(src0, src1, shape, maskTypeSize)
AICORE_SIZES(Select, AICORE_SELECTS, AICORE_CHOICES, AICORE_SELECT_PARAMETERS, AICORE_MAX_MIN)
AICORE_EACH_SIZE(Select, AICORE_SELECTS, AICORE_CHOICES, AICORE_SELECT_PARAMETERS)
AICORE_SIZES(SelectWithBytesMask, AICORE_SELECTS, AICORE_CHOICES, AICORE_SELECT_PARAMETERS, AICORE_MAX_MIN)
AICORE_EACH_SIZE(SelectWithBytesMask, AICORE_SELECTS, AICORE_CHOICES, AICORE_SELECT_PARAMETERS)

AICORE_SIZES(AscendQuant, AICORE_REALS, AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_FACTOR(AscendQuant, )
#define AICORE_MATRIX extents(shape).rank(shape, 1, 2)
AICORE_SIZES(Quantize, AICORE_REALS.rank(shape, 1, 2), AICORE_LANES, AICORE_SHAPE, uint32_t typeSize, AICORE_MAX_MIN)
AICORE_FACTOR(Quantize, )
AICORE_SIZES(Dequantize, AICORE_MATRIX.typeSize(typeSize, 4), AICORE_LANES, AICORE_SHAPE, uint32_t typeSize,
             AICORE_MAX_MIN)
AICORE_FACTOR(Dequantize, AICORE_MATRIX, AICORE_SHAPE)
AICORE_SIZES(AscendDequant, AICORE_MATRIX.typeSize(typeSize, 4), AICORE_LANES, AICORE_SHAPE, uint32_t typeSize,
             AICORE_MAX_MIN)
AICORE_FACTOR(AscendDequant, AICORE_MATRIX, AICORE_SHAPE)
AICORE_FACTOR(AscendDequant, ) // As its example calls it.
#define AICORE_ANTI_PARAMETERS(...)                                                                                    \
  AICORE_SHAPE, const TensorShape &scales, __VA_ARGS__ __VA_OPT__(, ) TensorDataType from, TensorDataType to
#define AICORE_ANTI_RULES antiQuantises(shape, scales, from, to)
#define AICORE_ANTI_SIZES AICORE_LIBRARY::laneSizes(shape, ge::GetSizeByDataType(to))
AICORE_SIZES(AscendAntiQuant, AICORE_ANTI_RULES, AICORE_ANTI_SIZES, AICORE_ANTI_PARAMETERS(bool), AICORE_MAX_MIN)
AICORE_EACH_SIZE(AscendAntiQuant, AICORE_ANTI_RULES, AICORE_ANTI_SIZES, AICORE_ANTI_PARAMETERS(bool))
AICORE_FACTOR(AscendAntiQuant, AICORE_ANTI_RULES, AICORE_ANTI_PARAMETERS(bool))
AICORE_SIZES(AntiQuantize, AICORE_ANTI_RULES.rank(shape, 1, 2).fixed("isTranspose", isTranspose, 0), AICORE_ANTI_SIZES,
             AICORE_ANTI_PARAMETERS(bool isTranspose), AICORE_MAX_MIN)
AICORE_FACTOR(AntiQuantize, AICORE_ANTI_RULES.rank(shape, 1, 2), AICORE_ANTI_PARAMETERS())
inline bool GetTransDataMaxMinTmpSize(AICORE_PLATFORM, const TensorShape &src, const TensorShape &dst,
                                      TensorDataType type, const TransDataConfig &config, AICORE_MAX_MIN, AICORE_SITE) {
  maxValue = minValue = AICORE_LIBRARY::kLeastBufferBytes;
  return AICORE_CHECK("GetTransDataMaxMinTmpSize", changesFormat(src, dst, type, config));
}

#undef AICORE_LIBRARY
#undef AICORE_PLATFORM
#undef AICORE_SHAPE
#undef AICORE_MAX_MIN
#undef AICORE_LANES
#undef AICORE_ROWS
#undef AICORE_SIZES
#undef AICORE_SIZES_IF
#undef AICORE_BY_FACTORS
#undef AICORE_LOGARITHM
#undef AICORE_STORED
#undef AICORE_TRANSPOSE
#undef AICORE_EACH_SIZE
#undef AICORE_FACTOR
#undef AICORE_FROM_LEAST
#undef AICORE_BY_LANES
#undef AICORE_TYPED_FACTOR
#undef AICORE_SITE
#undef AICORE_CHECK
#undef AICORE_REALS
#undef AICORE_DATA
#undef AICORE_UNREUSED
#undef AICORE_STACK
#undef AICORE_SELECTS
#undef AICORE_CHOICES
#undef AICORE_GROUPS
#undef AICORE_SOFTMAX_TILER
#undef AICORE_FLASH_V2
#undef AICORE_LAYERS
#undef AICORE_LAYER_NORM
#undef AICORE_BY_PATTERN
#undef AICORE_AT_LEAST
#undef AICORE_SELECT_PARAMETERS
#undef AICORE_MATRIX
#undef AICORE_ANTI_RULES
#undef AICORE_ANTI_SIZES
#undef AICORE_ANTI_PARAMETERS

} // namespace AscendC
