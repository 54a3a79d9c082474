// Sorting scores with their indices, and the top elements of each row.
#pragma once

#include "aicore/ascendc/sort.h"
#include "aicore/library/abi.h"
#include "aicore/library/forms.h"

namespace AscendC {

/// Both count elements of T, as programs index with them.
template <typename T> uint32_t GetSortLen(uint32_t elemCount, sdk::Caller at = {}) {
  return elemCount * sdk::library::recordElements(at("GetSortLen"), sdk::typeOf<T>());
}
template <typename T> uint32_t GetSortOffset(uint32_t elemOffset, sdk::Caller at = {}) {
  return elemOffset * sdk::library::recordElements(at("GetSortOffset"), sdk::typeOf<T>());
}

template <typename T>
void Concat(LocalTensor<T> &concat, const LocalTensor<T> &src, const LocalTensor<T> &tmp, int64_t repeatTime,
            sdk::Caller at = {}) {
  concat.view = sdk::library::concat(at("Concat"), concat.view, src.view, tmp.view, repeatTime);
}

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &concat, const LocalTensor<uint32_t> &index,
          const LocalTensor<T> &tmp, int64_t repeatTime, sdk::Caller at = {}) {
  sdk::library::sort(at("Sort"), dst.view, concat.view, index.view, tmp.view, repeatTime, isFullSort);
}

inline constexpr SortConfig DEFAULT_SORT_CONFIG{};

#define AICORE_SORT_OPTIONS bool isReuseSource = false, SortConfig config = DEFAULT_SORT_CONFIG
#define AICORE_SORT(indices, srcIndices, buffer)                                                                       \
  sdk::library::sortByCount(at("Sort"), {dst.view, src.view, indices, srcIndices, buffer, calCount, config.isDescend,  \
                                         config.type == SortType::MERGE_SORT})
#define AICORE_SORT_BY_COUNT(BUFFER, buffer)                                                                           \
  template <typename T, AICORE_SORT_OPTIONS>                                                                           \
  void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &src, BUFFER() int64_t calCount, sdk::Caller at = {}) {    \
    AICORE_SORT(nullptr, nullptr, buffer);                                                                             \
  }                                                                                                                    \
  template <typename T, AICORE_SORT_OPTIONS>                                                                           \
  void Sort(const LocalTensor<T> &dst, const LocalTensor<uint32_t> &dstIndex, const LocalTensor<T> &src,               \
            BUFFER() int64_t calCount, sdk::Caller at = {}) {                                                          \
    AICORE_SORT(&dstIndex.view, nullptr, buffer);                                                                      \
  }                                                                                                                    \
  template <typename T, typename U, AICORE_SORT_OPTIONS>                                                               \
  void Sort(const LocalTensor<T> &dst, const LocalTensor<U> &dstIndex, const LocalTensor<T> &src,                      \
            const LocalTensor<U> &srcIndex, BUFFER() int64_t calCount, sdk::Caller at = {}) {                          \
    AICORE_SORT(&dstIndex.view, &srcIndex.view, buffer);                                                               \
  }
AICORE_BOTH_FORMS(AICORE_SORT_BY_COUNT)

template <typename T>
void Extract(const LocalTensor<T> &dstValue, const LocalTensor<uint32_t> &dstIndex, const LocalTensor<T> &sorted,
             int64_t repeatTime, sdk::Caller at = {}) {
  sdk::library::extract(at("Extract"), dstValue.view, dstIndex.view, sorted.view, repeatTime);
}

template <typename T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &sortList, const uint16_t elementCountList[4],
             uint32_t sortedNum[4], int64_t validBit, int64_t repeatTime, sdk::Caller at = {}) {
  sdk::library::requireMergeable(at("MrgSort"), sdk::typeOf<T>(), repeatTime);
  const MrgSort4Info info{elementCountList, isExhaustedSuspension, validBit, repeatTime};
  if (abi::aicore_chip_has(abi::Feature::ProposalLibrary)) MrgSort4(dst, sortList, info, at);
  else MrgSort(dst, sortList, info, at);
  if (!isExhaustedSuspension) return;
  const uint64_t taken = abi::aicore_vector_result(at("MrgSort"), abi::VectorResult::MergedLengths, abi::Type::UInt16);
  for (int i = 0; i < 4; ++i) sortedNum[i] = static_cast<uint16_t>(taken >> 16 * i);
}

struct TopKInfo {
  int32_t outter = 1, inner = 0, n = 0;
};

#define AICORE_TOP_K(BUFFER, buffer)                                                                                   \
  template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,                   \
            TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig &config = defaultTopKConfig>                   \
  void TopK(const LocalTensor<T> &dstValue, const LocalTensor<int32_t> &dstIndex, const LocalTensor<T> &src,           \
            const LocalTensor<int32_t> &srcIndex, const LocalTensor<bool> &finish, BUFFER() int64_t k,                 \
            const TopkTiling & /*tiling*/, const TopKInfo &info, bool isLargest = true, sdk::Caller at = {}) {         \
    sdk::library::selectTop(                                                                                           \
        at("TopK"), {dstValue.view,                                                                                    \
                     dstIndex.view,                                                                                    \
                     src.view,                                                                                         \
                     isInitIndex ? &srcIndex.view : nullptr,                                                           \
                     isHasfinish ? &finish.view : nullptr,                                                             \
                     buffer,                                                                                           \
                     k,                                                                                                \
                     {info.outter, info.inner, info.n},                                                                \
                     config.order == TopKOrder::UNSET ? isLargest : config.order == TopKOrder::LARGEST,                \
                     topkMode == TopKMode::TOPK_NSMALL,                                                                \
                     config.algo != TopKAlgo::MERGE_SORT || config.order != TopKOrder::UNSET || !config.sorted,        \
                     config.algo == TopKAlgo::RADIX_SELECT,                                                            \
                     isReuseSrc});                                                                                     \
  }
AICORE_BOTH_FORMS(AICORE_TOP_K)

#undef AICORE_SORT_OPTIONS
#undef AICORE_SORT
#undef AICORE_SORT_BY_COUNT
#undef AICORE_TOP_K

} // namespace AscendC
