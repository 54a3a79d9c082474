// Reductions, under their present names and their older ones.
#pragma once

#include "aicore/ascendc/elementwise.h"

namespace aicore::sdk {

template <typename T> T fromBits(uint64_t bits) {
  T value;
  __builtin_memcpy(static_cast<void *>(&value), &bits, sizeof value);
  return value;
}

} // namespace aicore::sdk

namespace AscendC {

using abi::ReduceOrder;
using abi::ReduceType;

#define AICORE_REDUCE_STRIDES int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride
#define AICORE_REDUCE_GROUPS(Name, group, type, order)                                                                 \
  abi::aicore_reduce_groups(                                                                                           \
      at(#Name),                                                                                                       \
      sdk::unaryCall(dst, src, isSetMask)                                                                              \
          .over(mask, repeatTime, UnaryRepeatParams{1, srcBlkStride, dstRepStride, srcRepStride}),                     \
      abi::ReduceGroup::group, type, order)

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T> &dst, const LocalTensor<U> &src, sdk::Mask mask, int64_t repeatTime,
                    AICORE_REDUCE_STRIDES, sdk::Caller at = {}) {
  AICORE_REDUCE_GROUPS(ReducePairElem, Pair, reduceType, {});
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T> &dst, const LocalTensor<U> &src, sdk::Mask mask, int64_t repeatTime,
                     AICORE_REDUCE_STRIDES, sdk::Caller at = {}) {
  AICORE_REDUCE_GROUPS(ReduceDataBlock, Block, reduceType, {});
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &src, sdk::Mask mask, int64_t repeatTime,
                  AICORE_REDUCE_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, sdk::Caller at = {}) {
  AICORE_REDUCE_GROUPS(ReduceRepeat, Repeat, reduceType, order);
}

// Under these older names, the repeats come before the mask.
#define AICORE_REPEATS_FIRST(Name, group, type)                                                                        \
  template <typename T, bool isSetMask = true>                                                                         \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime, sdk::Mask mask,                  \
            AICORE_REDUCE_STRIDES, sdk::Caller at = {}) {                                                              \
    AICORE_REDUCE_GROUPS(Name, group, ReduceType::type, {});                                                           \
  }
AICORE_REPEATS_FIRST(BlockReduceSum, Block, SUM)
AICORE_REPEATS_FIRST(BlockReduceMax, Block, MAX)
AICORE_REPEATS_FIRST(BlockReduceMin, Block, MIN)
AICORE_REPEATS_FIRST(PairReduceSum, Pair, SUM)

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime, int64_t mask,
                     int64_t /*dstBlkStride*/, int64_t srcBlkStride, int64_t dstRepStride, int64_t srcRepStride,
                     sdk::Caller at = {}) {
  AICORE_REDUCE_GROUPS(RepeatReduceSum, Repeat, ReduceType::SUM, {});
}

#define AICORE_WHOLE_REDUCE(Name, type)                                                                                \
  template <typename T, bool isSetMask = true>                                                                         \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, sdk::Mask mask, int64_t repeatTime,                  \
            AICORE_REDUCE_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, sdk::Caller at = {}) {          \
    AICORE_REDUCE_GROUPS(Name, Repeat, ReduceType::type, order);                                                       \
  }
AICORE_WHOLE_REDUCE(WholeReduceSum, SUM)
AICORE_WHOLE_REDUCE(WholeReduceMax, MAX)
AICORE_WHOLE_REDUCE(WholeReduceMin, MIN)

template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,
               int64_t count, sdk::Caller at = {}) {
  abi::aicore_reduce_all(at("ReduceSum"), sdk::unaryCall(dst, src, isSetMask).over(count), &sharedTmpBuffer.view,
                         ReduceType::SUM, false);
}

template <typename T>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,
               sdk::Mask mask, int64_t repeatTime, int64_t srcRepStride, sdk::Caller at = {}) {
  abi::aicore_reduce_all(at("ReduceSum"),
                         sdk::unaryCall(dst, src).over(mask, repeatTime, UnaryRepeatParams{1, 1, 1, srcRepStride}),
                         &sharedTmpBuffer.view, ReduceType::SUM, false);
}

#define AICORE_REDUCE_EXTREME(Name, type)                                                                              \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,               \
            int64_t count, bool calIndex = false, sdk::Caller at = {}) {                                               \
    abi::aicore_reduce_all(at(#Name), sdk::unaryCall(dst, src).over(count), &sharedTmpBuffer.view, ReduceType::type,   \
                           calIndex);                                                                                  \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,               \
            sdk::Mask mask, int64_t repeatTime, int64_t srcRepStride, bool calIndex = false, sdk::Caller at = {}) {    \
    abi::aicore_reduce_all(at(#Name),                                                                                  \
                           sdk::unaryCall(dst, src).over(mask, repeatTime, UnaryRepeatParams{1, 1, 1, srcRepStride}),  \
                           &sharedTmpBuffer.view, ReduceType::type, calIndex);                                         \
  }
AICORE_REDUCE_EXTREME(ReduceMax, MAX)
AICORE_REDUCE_EXTREME(ReduceMin, MIN)

#define AICORE_REDUCE_RESULTS(GetSum, GetExtreme)                                                                      \
  template <typename T> T GetSum(sdk::Caller at = {}) {                                                                \
    return sdk::fromBits<T>(abi::aicore_vector_result(at(#GetSum), abi::VectorResult::Sum, sdk::typeOf<T>()));         \
  }                                                                                                                    \
  template <typename T> void GetExtreme(T &maxMinValue, sdk::Caller at = {}) {                                         \
    sdk::useName("GetReduceRepeatMaxMinSpr(value)", at);                                                               \
    maxMinValue =                                                                                                      \
        sdk::fromBits<T>(abi::aicore_vector_result(at(#GetExtreme), abi::VectorResult::Extreme, sdk::typeOf<T>()));    \
  }                                                                                                                    \
  template <typename T> void GetExtreme(T &maxMinValue, T &maxMinIndex, sdk::Caller at = {}) {                         \
    sdk::useName("GetReduceRepeatMaxMinSpr(index)", at);                                                               \
    maxMinValue =                                                                                                      \
        sdk::fromBits<T>(abi::aicore_vector_result(at(#GetExtreme), abi::VectorResult::Extreme, sdk::typeOf<T>()));    \
    maxMinIndex = sdk::fromBits<T>(                                                                                    \
        abi::aicore_vector_result(at(#GetExtreme), abi::VectorResult::ExtremeIndex, sdk::typeOf<T>()));                \
  }
AICORE_REDUCE_RESULTS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
AICORE_REDUCE_RESULTS(GetAccVal, GetReduceMaxMinCount) // The older names.

#undef AICORE_REDUCE_STRIDES
#undef AICORE_REDUCE_GROUPS
#undef AICORE_REPEATS_FIRST
#undef AICORE_WHOLE_REDUCE
#undef AICORE_REDUCE_EXTREME
#undef AICORE_REDUCE_RESULTS

} // namespace AscendC
