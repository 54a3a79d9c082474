// Vector operations of more than one step.
#pragma once

#include "aicore/ascendc/elementwise.h"

namespace AscendC {

/// `Source` is the sources' type, and the last arguments declare it if it is not T.
#define AICORE_BY_COUNT(Name, operation, Source, ...)                                                                  \
  template <typename T __VA_OPT__(, ) __VA_ARGS__>                                                                     \
  void Name(const LocalTensor<T> &dst, const LocalTensor<Source> &src0, const LocalTensor<Source> &src1,               \
            int64_t count, sdk::Caller at = {}) {                                                                      \
    if constexpr (sizeof(T) > sizeof(Source)) sdk::useName(#Name "(widening)", at);                                    \
    abi::aicore_compound(at(#Name), sdk::binaryCall(dst, src0, src1).over(count), abi::Compound::operation);           \
  }
#define AICORE_COMPOUND(Name, operation, Source, ...)                                                                  \
  AICORE_BY_COUNT(Name, operation, Source, __VA_ARGS__)                                                                \
  template <typename T, __VA_ARGS__ __VA_OPT__(, ) bool isSetMask = true>                                              \
  void Name(const LocalTensor<T> &dst, const LocalTensor<Source> &src0, const LocalTensor<Source> &src1,               \
            sdk::Mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams, sdk::Caller at = {}) {         \
    if constexpr (sizeof(T) > sizeof(Source)) sdk::useName(#Name "(widening)", at);                                    \
    abi::aicore_compound(at(#Name), sdk::binaryCall(dst, src0, src1, isSetMask).over(mask, repeatTime, repeatParams),  \
                         abi::Compound::operation);                                                                    \
  }
AICORE_COMPOUND(FusedMulAdd, FusedMulAdd, T)
AICORE_COMPOUND(MulAddRelu, MulAddRelu, T)
AICORE_COMPOUND(FusedMulAddRelu, MulAddRelu, T) // The older name.
AICORE_COMPOUND(AddRelu, AddRelu, T)
AICORE_COMPOUND(SubRelu, SubRelu, T)
AICORE_BY_COUNT(AbsSub, AbsSub, T)
AICORE_BY_COUNT(ExpSub, ExpSub, U, typename U)
AICORE_COMPOUND(MulAddDst, MulAddDst, U, typename U)
AICORE_COMPOUND(AddReluCast, AddReluCast, U, typename U)
AICORE_COMPOUND(SubReluCast, SubReluCast, U, typename U)
AICORE_COMPOUND(MulCast, MulCast, U, typename U)
AICORE_COMPOUND(AddDeqRelu, AddDeqRelu, U, typename U)
#undef AICORE_COMPOUND
#undef AICORE_BY_COUNT

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half> &dst, const LocalTensor<int32_t> &src0, const LocalTensor<int32_t> &src1,
                sdk::Mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams, sdk::Caller at = {}) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, repeatParams, at);
}

// The first two parameters are the page's T and U, which convert the scalar only where a call states them.
template <typename StatedDst = BinaryDefaultType, typename Stated = BinaryDefaultType, typename T, typename U,
          typename Value>
  requires sdk::Names<StatedDst, T> && sdk::Names<Stated, U>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, Value scalarValue, int64_t count, sdk::Caller at = {}) {
  sdk::checkScalar<Stated, LocalTensor<U>, Value>("Axpy", at);
  abi::aicore_compound(at("Axpy"), sdk::scalarCall(dst, src, scalarValue, true).over(count), abi::Compound::Axpy);
}

template <typename StatedDst = BinaryDefaultType, typename Stated = BinaryDefaultType, bool isSetMask = true,
          typename T, typename U, typename Value>
  requires sdk::Names<StatedDst, T> && sdk::Names<Stated, U>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, Value scalarValue, sdk::Mask mask, int64_t repeatTime,
          const UnaryRepeatParams &repeatParams, sdk::Caller at = {}) {
  sdk::checkScalar<Stated, LocalTensor<U>, Value>("Axpy", at);
  abi::aicore_compound(at("Axpy"),
                       sdk::scalarCall(dst, src, scalarValue, isSetMask).over(mask, repeatTime, repeatParams),
                       abi::Compound::Axpy);
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType, BinaryConfig config = sdk::kUnstatedConfig,
          typename Dst, typename First, typename Second>
  requires sdk::kIsTensor<Dst>
void MulsCast(const Dst &dst, First src0, Second src1, int64_t count, sdk::Caller at = {}) {
  sdk::checkScalar<BinaryDefaultType, First, Second>("MulsCast", at);
  abi::aicore_compound(at("MulsCast"), sdk::flexibleCall<void, config>("MulsCast", at, dst, src0, src1).over(count),
                       abi::Compound::MulsCast);
}

template <typename T>
void Mull(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1, const LocalTensor<T> &src0,
          const LocalTensor<T> &src1, int64_t count, sdk::Caller at = {}) {
  abi::aicore_multiply_wide(at("Mull"), sdk::binaryCall(dst0, src0, src1).over(count), &dst1.view);
}

template <typename T>
void BilinearInterpolation(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                           const LocalTensor<uint32_t> &src0Offset, const LocalTensor<T> &src1, sdk::Mask mask,
                           int64_t hRepeat, bool repeatMode, int64_t dstBlkStride, int64_t vROffset, int64_t vRepeat,
                           const LocalTensor<uint8_t> &sharedTmpBuffer, sdk::Caller at = {}) {
  const abi::Interpolation params{&src0Offset.view, &sharedTmpBuffer.view, repeatMode, vRepeat, vROffset};
  abi::aicore_interpolate(
      at("BilinearInterpolation"),
      sdk::binaryCall(dst, src0, src1).over(mask, hRepeat, UnaryRepeatParams{dstBlkStride, 1, 8, 8}), &params);
}

} // namespace AscendC
