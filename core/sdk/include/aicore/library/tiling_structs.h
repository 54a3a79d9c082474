// What host and kernel share of the high-level functions: their tiling structs and their options.
#pragma once

#include <cstdint>

namespace aicore::sdk::tilings {

#define AICORE_FIELD(Type, name)                                                                                       \
  Type name{};                                                                                                         \
  constexpr void set_##name(Type value) { name = value; }                                                              \
  constexpr Type get_##name() const { return name; }
// Each scan expands one more field.
#define AICORE_LATER ()
#define AICORE_NEXT_FIELDS() AICORE_EACH_FIELD
#define AICORE_EACH_FIELD(Type, name, ...)                                                                             \
  AICORE_FIELD(Type, name) __VA_OPT__(AICORE_NEXT_FIELDS AICORE_LATER(Type, __VA_ARGS__))
#define AICORE_SCAN(...) __VA_ARGS__
#define AICORE_SCANS(...) AICORE_SCAN(AICORE_SCAN(AICORE_SCAN(AICORE_SCAN(AICORE_SCAN(__VA_ARGS__)))))
#define AICORE_FIELDS(...)                                                                                             \
  AICORE_SCANS(AICORE_SCANS(AICORE_SCANS(AICORE_SCANS(AICORE_SCANS(AICORE_SCANS(AICORE_EACH_FIELD(__VA_ARGS__)))))))

// The fields are the manual's. A call reads only the shape, since it splits its work to fit its buffer.

struct SoftMaxTiling {
  AICORE_FIELDS(uint32_t, srcM, srcK, srcSize, outMaxM, outMaxK, outMaxSize, splitM, splitK, splitSize, reduceM,
                reduceK, reduceSize, rangeM, tailM, tailSplitSize, tailReduceSize)
};

struct BatchNormTiling {
  AICORE_FIELDS(uint32_t, originalBLength, meanVarSize, meanTmpTensorPos, varianceTmpTensorPos, tmpBufSize, oneTmpSize,
                firstTmpStartPos, secondTmpStartPos, thirdTmpStartPos, loopRound, inputTailSize, inputTailPos,
                meanVarTailSize, meanVarTailPos, bshCurLength, shCurLength)
  AICORE_FIELDS(float, firstDimValueBack)
  AICORE_FIELDS(uint32_t, castHalfRepStride, shCurLengthBlockNum, castHalfOutRepStride)
};

struct DeepNormTiling {
  AICORE_FIELDS(uint32_t, bLength, sLength, hLength, originalHLength, inputXSize, meanVarSize, numberOfTmpBuf,
                meanTmpTensorPos, meanTmpTensorSize, varianceTmpTensorPos, varianceTmpTensorSize, tmpBufSize,
                oneTmpSize, firstTmpStartPos, secondTmpStartPos, thirdTmpStartPos, loopRound, inputRoundSize,
                inputTailSize, inputTailPos, meanVarRoundSize, meanVarTailSize, meanVarTailPos, bshCurLength,
                bsCurLength)
  AICORE_FIELDS(float, lastDimValueBack)
};

struct GroupNormTiling {
  AICORE_FIELDS(uint32_t, n, c, hw, g, d, hwAlignSize, dhwAlignSize, inputXSize, meanVarSize, numberOfTmpBuf,
                meanTmpTensorPos, meanTmpTensorSize, varianceTmpTensorPos, varianceTmpTensorSize, tmpBufSize,
                oneTmpSize, firstTmpStartPos, secondTmpStartPos, thirdTmpStartPos, loopRound, inputRoundSize,
                inputTailSize, inputTailPos, meanVarRoundSize, meanVarTailSize, meanVarTailPos, bshCurLength,
                bsCurLength)
  AICORE_FIELDS(float, factor)
  AICORE_FIELDS(bool, smallShape)
};

struct LayerNormGradBetaTiling {
  AICORE_FIELDS(uint32_t, stackBufferSize, bLength, sLength, hLength, originalHLength, bshLength, bsLength, oneCalSize,
                numberOfTmpBuf, loopRound, inputTailSize, inputTailPos, bsTailSize, bshCurLength, bsCurLength,
                gammaTempTensorPos, betaTempTensorPos, inputDyTmpTensorPos, resForGammaTmpTensorPos, reserved)
};

struct LayerNormGradTiling {
  AICORE_FIELDS(uint32_t, stackBufferSize, bLength, sLength, hLength, originalHLength, oneCalSize, nohCalSize, loopNum,
                tailSize, nohTailSize, tmpTensorBSHPos, tmpTensorBSHSize, pdVarTensorPos, pdVarTensorSize,
                pdMeanTensorPos, pdMeanTensorSize, x1TensorPos, x1TensorSize, x2TensorPos, x2TensorSize, x3TensorPos,
                x3TensorSize, tmpTensorPos, tmpTensorSize, tmpTensor1Pos, tmpTensor1Size, tmpTensor2Pos, tmpTensor2Size,
                lastDimValueBack, lastDimValueBackMulTwo)
};

struct LayerNormSeparateTiling {
  AICORE_FIELDS(uint32_t, aLength, rLength, halfAddRepeatTimes, rHeadLength)
  AICORE_FIELDS(float, k2Rec, k2RRec)
  AICORE_FIELDS(uint32_t, inputXSize, meanVarSize, numberOfTmpBuf, varianceTmpTensorPos, varianceTmpTensorSize,
                tmpBufSize, oneTmpSize, firstTmpStartPos, secondTmpStartPos, thirdTmpStartPos, loopRound,
                inputRoundSize, inputTailSize, inputTailPos, meanVarRoundSize, meanVarTailSize, meanVarTailPos,
                arCurLength, aCurLength)
  AICORE_FIELDS(float, rValueBack)
};

struct LayerNormTiling {
  AICORE_FIELDS(uint32_t, bLength, sLength, hLength, originalHLength, inputXSize, meanVarSize, numberOfTmpBuf,
                meanTmpTensorPos, meanTmpTensorSize, varianceTmpTensorPos, varianceTmpTensorSize, tmpBufSize,
                oneTmpSize, firstTmpStartPos, secondTmpStartPos, thirdTmpStartPos, loopRound, inputRoundSize,
                inputTailSize, inputTailPos, meanVarRoundSize, meanVarTailSize, meanVarTailPos, bshCurLength,
                bsCurLength)
  AICORE_FIELDS(float, lastDimValueBack)
};

struct RmsNormTiling {
  AICORE_FIELDS(uint32_t, bLength, sLength, hLength, originalHLength)
  AICORE_FIELDS(float, reciprocalOfHLength)
  AICORE_FIELDS(uint32_t, mainBshLength, mainBsLength, mainBsLengthAlign, loopRound, inputTailPos, tailBshLength,
                tailBsLength)
};

struct TopkTiling {
  AICORE_FIELDS(int32_t, tmpLocalSize, allDataSize, innerDataSize)
  AICORE_FIELDS(uint32_t, sortRepeat)
  AICORE_FIELDS(int32_t, mrgSortRepeat, kAlignFourBytes, kAlignTwoBytes, maskOffset, maskVreducev2FourBytes,
                maskVreducev2TwoBytes, mrgSortSrc1offset, mrgSortSrc2offset, mrgSortSrc3offset,
                mrgSortTwoQueueSrc1Offset, mrgFourQueueTailPara1, mrgFourQueueTailPara2, srcIndexOffset)
  AICORE_FIELDS(uint32_t, copyUbToUbBlockCount)
  AICORE_FIELDS(int32_t, topkMrgSrc1MaskSizeOffset, topkNSmallSrcIndexOffset)
  AICORE_FIELDS(uint32_t, vreduceValMask0, vreduceValMask1, vreduceIdxMask0, vreduceIdxMask1)
  AICORE_FIELDS(uint16_t, vreducehalfValMask0, vreducehalfValMask1, vreducehalfValMask2, vreducehalfValMask3,
                vreducehalfValMask4, vreducehalfValMask5, vreducehalfValMask6, vreducehalfValMask7)
};

// The manual does not list the fields of these four.
struct LogSoftMaxTiling : SoftMaxTiling {};
struct PadTiling {
  AICORE_FIELDS(uint32_t, srcM, srcK, oriSrcK)
};
struct UnPadTiling : PadTiling {};
/// The extents of a shape, the last at the end. Those that it lacks are 1.
struct ConfusionTransposeTiling {
  AICORE_FIELDS(uint32_t, rank, extent0, extent1, extent2, extent3)
};

#undef AICORE_FIELD
#undef AICORE_LATER
#undef AICORE_NEXT_FIELDS
#undef AICORE_EACH_FIELD
#undef AICORE_SCAN
#undef AICORE_SCANS
#undef AICORE_FIELDS

} // namespace aicore::sdk::tilings

namespace aicore::sdk::library {

/// Splits the rows by how many fit `workBytes` as floats, in eights. A call works in any space that its helper allows,
/// so the least split is eight too, and a basic block stays one.
constexpr tilings::SoftMaxTiling softmaxTiling(uint32_t rows, uint32_t columns, uint32_t sumBytes, uint32_t workBytes,
                                               bool isCompact) {
  const uint32_t width = isCompact       ? 1
                         : sumBytes == 2 ? 16
                                         : 8,
                 fitting = static_cast<uint32_t>(workBytes / (4 * (uint64_t{columns} + 16)));
  const uint32_t split = fitting >= rows || rows < 8 ? rows : fitting >= 8 ? fitting / 8 * 8 : 8;
  const uint32_t whole = split > 0 ? rows / split : 0, tail = rows - whole * split;
  return {rows,  columns, rows * columns, rows,  width, rows * width,   split,       columns, split * columns,
          split, width,   split * width,  whole, tail,  tail * columns, tail * width};
}

} // namespace aicore::sdk::library

// Directives rather than declarations, so that a program's own optiling::PadTiling hides this one.
using namespace aicore::sdk::tilings;
namespace optiling {
using namespace aicore::sdk::tilings;
}
namespace AscendC::tiling {
using namespace aicore::sdk::tilings;
}

namespace AscendC {

using namespace aicore::sdk::tilings;

enum class ReducePattern : uint32_t {
  AR,
  RA,
  R,
  ARA,
  ARAR,
  ARARA,
  ARARAR,
  ARARARA,
  ARARARAR,
  ARARARARA,
  RAR,
  RARA,
  RARAR,
  RARARA,
  RARARAR,
  RARARARA
};
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
/// Only the order is followed: results are always sorted, which is one of the orders that `sorted = false` allows.
struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;
  bool sorted = true;
};
inline constexpr TopKConfig defaultTopKConfig;

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  /// For the size helper. A call goes by its arguments.
  bool hasSrcIndex = false, hasDstIndex = false;
};

enum class DataFormat : uint8_t;
struct TransDataConfig {
  DataFormat srcFormat, dstFormat;
};

enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct SinConfig {
  SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};
enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct CosConfig {
  CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};

} // namespace AscendC
