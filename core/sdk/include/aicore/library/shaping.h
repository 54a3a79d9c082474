// The functions that fill, repeat, pad and filter.
#pragma once

#include "aicore/library/abi.h"
#include "aicore/library/forms.h"

namespace aicore::sdk::library {

/// The model has one type for int4b_t and for its pairs, which a call that only moves them takes as bytes.
template <typename T> Tensor inWholeBytes(const Tensor &tensor) {
  return std::is_same_v<T, int4x2_t> ? viewAs<uint8_t>(tensor) : tensor;
}

} // namespace aicore::sdk::library

namespace AscendC {

#define AICORE_OPERANDS const LocalTensor<T> &dst, const LocalTensor<T> &src
#define AICORE_SHAPES const uint32_t *dstShape, const uint32_t *srcShape

#define AICORE_ARANGE(Name)                                                                                            \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &dst, sdk::library::Plain<T> firstValue, sdk::library::Plain<T> diffValue,            \
            int64_t count, sdk::Caller at = {}) {                                                                      \
    sdk::library::arange(at(#Name), dst.view, sdk::scalarOperand<T>(firstValue), sdk::scalarOperand<T>(diffValue),     \
                         count);                                                                                       \
  }
AICORE_ARANGE(Arange)
AICORE_ARANGE(ArithProgression) // The older name.

#define AICORE_FILL(Name)                                                                                              \
  template <typename T>                                                                                                \
  void Name(const GlobalTensor<T> &gmWorkspaceAddr, int64_t size, sdk::library::Plain<T> value, sdk::Caller at = {}) { \
    sdk::library::requireFillable(at(#Name), sdk::typeOf<T>());                                                        \
    sdk::awaitTurn(at(#Name));                                                                                         \
    abi::aicore_fill_global(at(#Name), &gmWorkspaceAddr.view, size, sdk::scalarOperand<T>(value));                     \
  }
AICORE_FILL(Fill)
AICORE_FILL(InitGlobalMemory) // The older name.

#define AICORE_BROADCAST(BUFFER, buffer, Name)                                                                         \
  template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>                                         \
  void Name(AICORE_OPERANDS, AICORE_SHAPES, BUFFER() sdk::Caller at = {}) {                                            \
    static_assert((dim == 1 || dim == 2) && (axis == 0 || axis == 1), "dim must be 1 or 2, and axis 0 or 1");          \
    AICORE_RESERVED(Name, isReuseSource);                                                                              \
    sdk::library::broadcast(at(#Name), sdk::library::inWholeBytes<T>(dst.view),                                        \
                            sdk::library::inWholeBytes<T>(src.view), buffer, {dim, dstShape, srcShape},                \
                            dim == 2 ? axis : -1);                                                                     \
  }
AICORE_BOTH_FORMS(AICORE_BROADCAST, Broadcast)
AICORE_BOTH_FORMS(AICORE_BROADCAST, BroadCast) // The older name.

struct BroadcastTiling {
  uint32_t rank = 0;
};

template <typename T, int constRank = -1, uint32_t *constDstShape = nullptr, uint32_t *constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, AICORE_SHAPES, bool srcInnerPad, BroadcastTiling &tiling,
                            sdk::Caller at = {}) {
  abi::aicore_require_range(at("GetBroadcastTilingInfo"), "srcInnerPad", srcInnerPad, 0, 0, "");
  sdk::library::checkTiledBroadcast(at("GetBroadcastTilingInfo"), sdk::typeOf<T>(), {rank, dstShape, srcShape},
                                    {constRank, constDstShape != nullptr, constSrcShape != nullptr});
  tiling.rank = rank;
}

template <typename T, int constRank = -1, uint32_t *constDstShape = nullptr, uint32_t *constSrcShape = nullptr,
          bool constSrcInnerPad = false>
void Broadcast(AICORE_OPERANDS, AICORE_SHAPES, const BroadcastTiling *tiling, sdk::Caller at = {}) {
  const sdk::library::BroadcastShapes shapes{tiling->rank, dstShape, srcShape};
  sdk::library::checkTiledBroadcast(at("Broadcast"), sdk::typeOf<T>(), shapes,
                                    {constRank, constDstShape != nullptr, constSrcShape != nullptr, constSrcInnerPad});
  sdk::library::broadcast(at("Broadcast"), dst.view, src.view, nullptr, shapes, -1);
}

struct PadParams {
  uint16_t leftPad = 0, rightPad = 0;
  int32_t padValue = 0;
};
struct UnPadParams {
  uint16_t leftPad = 0, rightPad = 0;
};
struct DropOutShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};
using SelectWithBytesMaskShapeInfo = DropOutShapeInfo;

#define AICORE_CHOICE(buffer) {dst.view, mask.view, buffer, {info.firstAxis, info.srcLastAxis}, info.maskLastAxis}

#define AICORE_SHAPING(BUFFER, buffer)                                                                                 \
  template <typename T>                                                                                                \
  void Pad(AICORE_OPERANDS, const PadParams &params, BUFFER() const PadTiling &tiling, sdk::Caller at = {}) {          \
    sdk::library::pad(at("Pad"), dst.view, src.view, buffer, sdk::library::rowsOf(tiling), params.leftPad,             \
                      params.rightPad, params.padValue);                                                               \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void UnPad(AICORE_OPERANDS, const UnPadParams &params, BUFFER() const UnPadTiling &tiling, sdk::Caller at = {}) {    \
    sdk::library::unpad(at("UnPad"), dst.view, src.view, buffer, {tiling.srcM, tiling.srcK}, params.leftPad,           \
                        params.rightPad);                                                                              \
  }                                                                                                                    \
  template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>                                          \
  void DropOut(AICORE_OPERANDS, const LocalTensor<uint8_t> &mask, BUFFER() float keepProb,                             \
               const DropOutShapeInfo &info, sdk::Caller at = {}) {                                                    \
    sdk::library::dropOut(at("DropOut"), AICORE_CHOICE(buffer), src.view, keepProb, dropOutMode);                      \
  }
AICORE_BOTH_FORMS(AICORE_SHAPING)

#define AICORE_SELECT(Name, First, Second)                                                                             \
  template <typename T, typename U, bool isReuseMask = true>                                                           \
  void Name(const LocalTensor<T> &dst, const First &src0, const Second &src1, const LocalTensor<U> &mask,              \
            const LocalTensor<uint8_t> &sharedTmpBuffer, const SelectWithBytesMaskShapeInfo &info,                     \
            sdk::Caller at = {}) {                                                                                     \
    sdk::library::choose(at(#Name), AICORE_CHOICE(&sharedTmpBuffer.view), sdk::library::argument<T>(src1),             \
                         sdk::library::argument<T>(src0), false);                                                      \
  }
AICORE_SELECT(Select, LocalTensor<T>, sdk::library::Plain<T>)
AICORE_SELECT(Select, sdk::library::Plain<T>, LocalTensor<T>)
// The older name.
AICORE_SELECT(SelectWithBytesMask, LocalTensor<T>, sdk::library::Plain<T>)
AICORE_SELECT(SelectWithBytesMask, sdk::library::Plain<T>, LocalTensor<T>)

template <typename T, typename First, typename Second, typename V>
void Where(const LocalTensor<T> &dst, const First &src0, const Second &src1, const LocalTensor<V> &condition,
           int64_t count, sdk::Caller at = {}) {
  sdk::library::choose(at("Where"), {dst.view, condition.view, nullptr, {1, count}, count},
                       sdk::library::deducedArgument<T>(src0), sdk::library::deducedArgument<T>(src1), true);
}

#undef AICORE_OPERANDS
#undef AICORE_SHAPES
#undef AICORE_ARANGE
#undef AICORE_FILL
#undef AICORE_BROADCAST
#undef AICORE_CHOICE
#undef AICORE_SHAPING
#undef AICORE_SELECT

} // namespace AscendC
