// Masks and strides of vector operations.
#pragma once

#include "aicore/ascendc/system.h"

namespace AscendC {

struct UnaryRepeatParams {
  // Reserved, and without effect.
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;

  int64_t dstBlkStride = DEFAULT_BLK_STRIDE, srcBlkStride = DEFAULT_BLK_STRIDE;
  int64_t dstRepStride = DEFAULT_REPEAT_STRIDE, srcRepStride = DEFAULT_REPEAT_STRIDE;

  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(sdk::Wide dstBlock, sdk::Wide srcBlock, sdk::Wide dstRepeat, sdk::Wide srcRepeat,
                              bool halfBlock = false)
      : halfBlock(halfBlock), dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat),
        srcRepStride(srcRepeat) {}
};

struct BinaryRepeatParams {
  // Reserved, and without effect.
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  bool repeatStrideMode = false, strideSizeMode = false;

  int64_t dstBlkStride = DEFAULT_BLK_STRIDE, src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;
  int64_t dstRepStride = DEFAULT_REPEAT_STRIDE, src0RepStride = DEFAULT_REPEAT_STRIDE,
          src1RepStride = DEFAULT_REPEAT_STRIDE;

  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(sdk::Wide dstBlock, sdk::Wide src0Block, sdk::Wide src1Block, sdk::Wide dstRepeat,
                               sdk::Wide src0Repeat, sdk::Wide src1Repeat)
      : dstBlkStride(dstBlock), src0BlkStride(src0Block), src1BlkStride(src1Block), dstRepStride(dstRepeat),
        src0RepStride(src0Repeat), src1RepStride(src1Repeat) {}
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

inline void SetMaskNorm(sdk::Caller at = {}) {
  abi::aicore_mask(at("SetMaskNorm"), abi::MaskChange::NormalMode, 0, 0, 0);
}
inline void SetMaskCount(sdk::Caller at = {}) {
  abi::aicore_mask(at("SetMaskCount"), abi::MaskChange::CounterMode, 0, 0, 0);
}
inline void ResetMask(sdk::Caller at = {}) { abi::aicore_mask(at("ResetMask"), abi::MaskChange::Reset, 0, 0, 0); }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow, sdk::Caller at = {}) {
  const auto change = mode == MaskMode::NORMAL ? abi::MaskChange::Bits : abi::MaskChange::Count;
  abi::aicore_mask(at("SetVectorMask"), change, sizeof(sdk::Primitive<T>), maskHigh, maskLow);
}

template <typename T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(int64_t len, sdk::Caller at = {}) {
  const auto change = mode == MaskMode::NORMAL ? abi::MaskChange::Length : abi::MaskChange::Count;
  abi::aicore_mask(at("SetVectorMask"), change, sizeof(sdk::Primitive<T>), 0, static_cast<uint64_t>(len));
}

} // namespace AscendC

namespace aicore::sdk {

/// A mask argument in either form: a number of lanes, or an array of bits.
struct Mask {
  int64_t lanes = 0;
  const uint64_t *bits = nullptr;

  template <typename T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  Mask(T lanes) : lanes(static_cast<int64_t>(lanes)) {}
  Mask(const uint64_t *bits) : bits(bits) {}

  abi::MaskForm form() const { return bits != nullptr ? abi::MaskForm::Bits : abi::MaskForm::Continuous; }
};

} // namespace aicore::sdk
