// Gathering, scattering, filling, interleaving and transposing.
#pragma once

#include "aicore/ascendc/elementwise.h"
#include "aicore/ascendc/gather_mask_mode.h"

namespace AscendC {

#define AICORE_BY_OFFSETS(Name, entry)                                                                                 \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offset,                 \
            int64_t baseAddr, int64_t count, sdk::Caller at = {}) {                                                    \
    abi::entry(at(#Name), sdk::binaryCall(dst, src, offset).over(count), baseAddr);                                    \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offset,                 \
            int64_t baseAddr, sdk::Mask mask, int64_t repeatTime, int64_t repStride, sdk::Caller at = {}) {            \
    abi::entry(                                                                                                        \
        at(#Name),                                                                                                     \
        sdk::binaryCall(dst, src, offset).over(mask, repeatTime, UnaryRepeatParams{1, 1, repStride, repStride}),       \
        baseAddr);                                                                                                     \
  }
AICORE_BY_OFFSETS(Gather, aicore_gather)
AICORE_BY_OFFSETS(Scatter, aicore_scatter)
#undef AICORE_BY_OFFSETS

struct BrcbRepeatParams {
  int64_t dstBlkStride = DEFAULT_BLK_STRIDE, dstRepStride = DEFAULT_REPEAT_STRIDE;
  // Reserved, and without effect.
  uint32_t blockNumber = DEFAULT_BLK_NUM, src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;

  constexpr BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(sdk::Wide dstBlock, sdk::Wide dstRepeat)
      : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}
  UnaryRepeatParams strides() const { return {dstBlkStride, 1, dstRepStride, 8}; }
};

struct GatherRepeatParams : BrcbRepeatParams {
  using BrcbRepeatParams::BrcbRepeatParams;
};

template <typename T>
void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offset,
             int64_t repeatTime, const GatherRepeatParams &repeatParams, sdk::Caller at = {}) {
  abi::aicore_gather_blocks(at("Gatherb"),
                            sdk::binaryCall(dst, src, offset).over(0, repeatTime, repeatParams.strides()));
}

template <typename T>
void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime,
          const BrcbRepeatParams &repeatParams, sdk::Caller at = {}) {
  abi::aicore_broadcast_blocks(at("Brcb"), sdk::unaryCall(dst, src).over(0, repeatTime, repeatParams.strides()));
}

/// Reserved, and without effect.
inline constexpr GatherMaskMode defaultGatherMaskMode{};

struct GatherMaskParams {
  int64_t src0BlockStride = DEFAULT_BLK_STRIDE, repeatTimes = 0, src0RepeatStride = DEFAULT_REPEAT_STRIDE,
          src1RepeatStride = DEFAULT_REPEAT_STRIDE;

  constexpr GatherMaskParams() = default;
  constexpr GatherMaskParams(sdk::Wide blockStride, sdk::Wide repeats, sdk::Wide repeatStride, sdk::Wide patternStride)
      : src0BlockStride(blockStride), repeatTimes(repeats), src0RepeatStride(repeatStride),
        src1RepeatStride(patternStride) {}
};

/// `rsvdCnt` may be a size_t, which has 64 bits on the device.
template <typename T, typename U, auto mode = defaultGatherMaskMode, std::unsigned_integral Count>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<U> &src1Pattern,
                bool reduceMode, int64_t mask, const GatherMaskParams &params, Count &rsvdCnt, sdk::Caller at = {}) {
  const abi::GatherMaskCall call{&dst.view,
                                 &src0.view,
                                 &src1Pattern.view,
                                 0,
                                 reduceMode,
                                 mask,
                                 params.src0BlockStride,
                                 params.repeatTimes,
                                 params.src0RepeatStride,
                                 params.src1RepeatStride};
  rsvdCnt = static_cast<Count>(abi::aicore_gather_mask(at("GatherMask"), &call));
}

template <typename T, auto mode = defaultGatherMaskMode, std::unsigned_integral Count>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0, int64_t src1Pattern, bool reduceMode,
                int64_t mask, const GatherMaskParams &params, Count &rsvdCnt, sdk::Caller at = {}) {
  const abi::GatherMaskCall call{&dst.view,
                                 &src0.view,
                                 nullptr,
                                 src1Pattern,
                                 reduceMode,
                                 mask,
                                 params.src0BlockStride,
                                 params.repeatTimes,
                                 params.src0RepeatStride,
                                 0};
  rsvdCnt = static_cast<Count>(abi::aicore_gather_mask(at("GatherMask"), &call));
}

template <typename T>
void VectorPadding(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t padMode, bool padSide, int64_t count,
                   sdk::Caller at = {}) {
  abi::aicore_pad_blocks(at("VectorPadding"), sdk::unaryCall(dst, src).over(count), padMode, padSide);
}

template <typename T, bool isSetMask = true>
void VectorPadding(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t padMode, bool padSide, sdk::Mask mask,
                   int64_t repeatTime, const UnaryRepeatParams &repeatParams, sdk::Caller at = {}) {
  abi::aicore_pad_blocks(at("VectorPadding"), sdk::unaryCall(dst, src, isSetMask).over(mask, repeatTime, repeatParams),
                         padMode, padSide);
}

template <typename Stated = BinaryDefaultType, typename T, typename Value>
  requires sdk::Names<Stated, T>
void CreateVecIndex(const LocalTensor<T> &dst, Value firstValue, int64_t count, sdk::Caller at = {}) {
  sdk::checkScalar<Stated, LocalTensor<T>, Value>("CreateVecIndex", at);
  abi::aicore_create_index(at("CreateVecIndex"),
                           sdk::VectorCall(dst.view, sdk::operand<T>(firstValue), {}, true).over(count));
}

template <typename Stated = BinaryDefaultType, typename T, typename Value>
  requires sdk::Names<Stated, T>
void CreateVecIndex(const LocalTensor<T> &dst, Value firstValue, sdk::Mask mask, int64_t repeatTime,
                    int64_t dstBlkStride, int64_t dstRepStride, sdk::Caller at = {}) {
  sdk::checkScalar<Stated, LocalTensor<T>, Value>("CreateVecIndex", at);
  abi::aicore_create_index(at("CreateVecIndex"),
                           sdk::VectorCall(dst.view, sdk::operand<T>(firstValue), {}, true)
                               .over(mask, repeatTime, UnaryRepeatParams{dstBlkStride, 0, dstRepStride, 0}));
}

template <typename T>
void Interleave(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1, const LocalTensor<T> &src0,
                const LocalTensor<T> &src1, int64_t count, sdk::Caller at = {}) {
  abi::aicore_interleave(at("Interleave"), sdk::binaryCall(dst0, src0, src1).over(count), &dst1.view, false);
}

template <typename T>
void DeInterleave(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1, const LocalTensor<T> &src0,
                  const LocalTensor<T> &src1, int64_t count, sdk::Caller at = {}) {
  abi::aicore_interleave(at("DeInterleave"), sdk::binaryCall(dst0, src0, src1).over(count), &dst1.view, true);
}

template <typename T>
void DeInterleave(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1, const LocalTensor<T> &src, int64_t srcCount,
                  sdk::Caller at = {}) {
  abi::aicore_interleave(at("DeInterleave"), sdk::unaryCall(dst0, src).over(srcCount), &dst1.view, true);
}

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
  int64_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(sdk::Wide n, sdk::Wide c, sdk::Wide h, sdk::Wide w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
};

template <typename T> void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src, sdk::Caller at = {}) {
  const abi::TransposeCall call{&dst.view, &src.view, nullptr, abi::TransposeKind::Plain, 1, 1, 16, 16};
  abi::aicore_transpose(at("Transpose"), &call);
}

template <typename T>
void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
               const TransposeParamsExt &transposeParams, sdk::Caller at = {}) {
  using enum TransposeType;
  using enum abi::TransposeKind;
  const auto &[n, c, h, w, type] = transposeParams;
  const abi::TransposeKind kind = type == TRANSPOSE_TYPE_NONE   ? Nothing
                                  : type == TRANSPOSE_ND2ND_B16 ? Square
                                  : type == TRANSPOSE_NCHW2NHWC ? ToChannelsLast
                                  : type == TRANSPOSE_NHWC2NCHW ? ToChannelsFirst
                                                                : Other;
  const abi::TransposeCall call{&dst.view, &src.view, &sharedTmpBuffer.view, kind, n, c, h, w};
  abi::aicore_transpose(at("Transpose"), &call);
}

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

struct TransDataTo5HDParams {
  bool dstHighHalf = false, srcHighHalf = false;
  int64_t repeatTimes = 1, dstRepStride = 0, srcRepStride = 0;

  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(sdk::Wide dstHigh, sdk::Wide srcHigh, sdk::Wide repeats, sdk::Wide dstRepeat,
                                 sdk::Wide srcRepeat)
      : dstHighHalf(dstHigh != 0), srcHighHalf(srcHigh != 0), repeatTimes(repeats), dstRepStride(dstRepeat),
        srcRepStride(srcRepeat) {}

  void run(abi::BlockList dst, abi::BlockList src, abi::Type type, sdk::Caller at) const {
    const abi::BlockTransposeCall call{dst,         src,         type,         dstHighHalf,
                                       srcHighHalf, repeatTimes, dstRepStride, srcRepStride};
    abi::aicore_transpose_blocks(at("TransDataTo5HD"), &call);
  }
};

template <typename T>
void TransDataTo5HD(const uint64_t dstList[16], const uint64_t srcList[16], const TransDataTo5HDParams &nchwconvParams,
                    sdk::Caller at = {}) {
  nchwconvParams.run({.addresses = dstList}, {.addresses = srcList}, sdk::typeOf<T>(), at);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t> &dst, const LocalTensor<uint64_t> &src,
                    const TransDataTo5HDParams &nchwconvParams, sdk::Caller at = {}) {
  nchwconvParams.run({.stored = &dst.view}, {.stored = &src.view}, sdk::typeOf<T>(), at);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[16], const LocalTensor<T> (&srcList)[16],
                    const TransDataTo5HDParams &nchwconvParams, sdk::Caller at = {}) {
  abi::Tensor dst[16], src[16];
  for (int i = 0; i < 16; ++i) dst[i] = dstList[i].view, src[i] = srcList[i].view;
  nchwconvParams.run({.tensors = dst}, {.tensors = src}, sdk::typeOf<T>(), at);
}

} // namespace AscendC
