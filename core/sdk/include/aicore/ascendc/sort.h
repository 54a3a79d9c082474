// Sorting and merging records and proposals.
#pragma once

#include "aicore/ascendc/tensor.h"

namespace AscendC {

template <typename T>
void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<uint32_t> &src1,
            int64_t repeatTime, sdk::Caller at = {}) {
  abi::aicore_sort32(at("Sort32"), &dst.view, &src0.view, &src1.view, repeatTime);
}

template <typename T> struct MrgSortSrcList {
  LocalTensor<T> src1, src2, src3, src4;

  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T> &first, const LocalTensor<T> &second, const LocalTensor<T> &third,
                 const LocalTensor<T> &fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}
};

struct MrgSort4Info {
  uint16_t elementLengths[4]{};
  bool ifExhaustedSuspension = false;
  int64_t validBit = 0, repeatTimes = 1;

  constexpr MrgSort4Info() = default;
  constexpr MrgSort4Info(const uint16_t lengths[4], bool stopsWhenExhausted, sdk::Wide validBit, sdk::Wide repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(stopsWhenExhausted),
        validBit(validBit), repeatTimes(repeats) {}
};

#define AICORE_MERGE(Name, ofProposals)                                                                                \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &dst, const MrgSortSrcList<T> &src, const MrgSort4Info &params,                       \
            sdk::Caller at = {}) {                                                                                     \
    const uint16_t *lengths = params.elementLengths;                                                                   \
    const abi::MergeCall call{&dst.view,                                                                               \
                              {&src.src1.view, &src.src2.view, &src.src3.view, &src.src4.view},                        \
                              {lengths[0], lengths[1], lengths[2], lengths[3]},                                        \
                              params.ifExhaustedSuspension,                                                            \
                              ofProposals,                                                                             \
                              params.validBit,                                                                         \
                              params.repeatTimes};                                                                     \
    abi::aicore_merge(at(#Name), &call);                                                                               \
  }
AICORE_MERGE(MrgSort, false)
AICORE_MERGE(MrgSort4, true)
#undef AICORE_MERGE

inline void GetMrgSortResult(uint16_t &mrgSortList1, uint16_t &mrgSortList2, uint16_t &mrgSortList3,
                             uint16_t &mrgSortList4, sdk::Caller at = {}) {
  const uint64_t lengths =
      abi::aicore_vector_result(at("GetMrgSortResult"), abi::VectorResult::MergedLengths, abi::Type::UInt16);
  mrgSortList1 = static_cast<uint16_t>(lengths);
  mrgSortList2 = static_cast<uint16_t>(lengths >> 16);
  mrgSortList3 = static_cast<uint16_t>(lengths >> 32);
  mrgSortList4 = static_cast<uint16_t>(lengths >> 48);
}

template <typename T>
void ProposalConcat(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime, int64_t modeNumber,
                    sdk::Caller at = {}) {
  abi::aicore_proposals(at("ProposalConcat"), abi::ProposalAction::Insert, &dst.view, &src.view, repeatTime,
                        modeNumber);
}

template <typename T>
void ProposalExtract(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime, int64_t modeNumber,
                     sdk::Caller at = {}) {
  abi::aicore_proposals(at("ProposalExtract"), abi::ProposalAction::Extract, &dst.view, &src.view, repeatTime,
                        modeNumber);
}

template <typename T>
void RpSort16(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime, sdk::Caller at = {}) {
  abi::aicore_proposals(at("RpSort16"), abi::ProposalAction::Sort, &dst.view, &src.view, repeatTime, 0);
}

} // namespace AscendC
