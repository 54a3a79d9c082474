// DataCopy and DataCopyPad.
#pragma once

#include "aicore/ascendc/tensor.h"

namespace AscendC {

struct DataCopyParams {
  int64_t blockCount = 1;
  int64_t blockLen = 0;
  // The manual renamed the strides to gaps; both names are in use.
  union {
    int64_t srcGap = 0;
    int64_t srcStride;
  };
  union {
    int64_t dstGap = 0;
    int64_t dstStride;
  };

  constexpr DataCopyParams() = default;
  constexpr DataCopyParams(sdk::Wide count, sdk::Wide length, sdk::Wide srcGap, sdk::Wide dstGap)
      : blockCount(count), blockLen(length), srcGap(srcGap), dstGap(dstGap) {}
  abi::Bursts bursts() const { return {blockCount, blockLen, srcGap, dstGap}; }
};

struct DataCopyExtParams {
  int64_t blockCount = 1, blockLen = 0, srcStride = 0, dstStride = 0, rsv = 0;

  constexpr DataCopyExtParams() = default;
  constexpr DataCopyExtParams(sdk::Wide count, sdk::Wide length, sdk::Wide srcStride, sdk::Wide dstStride,
                              sdk::Wide rsv)
      : blockCount(count), blockLen(length), srcStride(srcStride), dstStride(dstStride), rsv(rsv) {}
  abi::Bursts bursts() const { return {blockCount, blockLen, srcStride, dstStride}; }
};

template <typename T> struct DataCopyPadExtParams {
  bool isPad = false;
  int64_t leftPadding = 0, rightPadding = 0;
  T paddingValue{};

  constexpr DataCopyPadExtParams() = default;
  template <typename Value = T>
  constexpr DataCopyPadExtParams(sdk::Wide isPad, sdk::Wide left, sdk::Wide right, Value value)
      : isPad(isPad != 0), leftPadding(left), rightPadding(right), paddingValue(static_cast<T>(value)) {}
};

/// The older form, whose value is the padding's bits.
struct DataCopyPadParams {
  bool isPad = false;
  int64_t leftPadding = 0, rightPadding = 0;
  uint64_t paddingValue = 0;

  constexpr DataCopyPadParams() = default;
  constexpr DataCopyPadParams(sdk::Wide isPad, sdk::Wide left, sdk::Wide right, sdk::Wide bits)
      : isPad(isPad != 0), leftPadding(left), rightPadding(right), paddingValue(bits) {}
};

enum class PaddingMode : uint8_t { Normal, Compact };

#define AICORE_DATA_COPY(Destination, Source)                                                                          \
  template <typename T>                                                                                                \
  void DataCopy(const Destination<T> &dst, const Source<T> &src, int64_t count, sdk::Caller at = {}) {                 \
    abi::aicore_copy_count(at("DataCopy"), &dst.view, &src.view, count);                                               \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void DataCopy(const Destination<T> &dst, const Source<T> &src, const DataCopyParams &params, sdk::Caller at = {}) {  \
    const abi::Bursts bursts = params.bursts();                                                                        \
    abi::aicore_copy_bursts(at("DataCopy"), &dst.view, &src.view, &bursts);                                            \
  }
AICORE_DATA_COPY(LocalTensor, GlobalTensor)
AICORE_DATA_COPY(GlobalTensor, LocalTensor)
AICORE_DATA_COPY(LocalTensor, LocalTensor)
#undef AICORE_DATA_COPY

} // namespace AscendC

namespace aicore::sdk {

inline void copyPadded(Caller at, const abi::Tensor &dst, const abi::Tensor &src, const abi::Bursts &bursts,
                       AscendC::PaddingMode mode, abi::Padding padding) {
  padding.compact = mode == AscendC::PaddingMode::Compact;
  abi::aicore_copy_padded(at("DataCopyPad"), &dst, &src, &bursts, &padding);
}

} // namespace aicore::sdk

namespace AscendC {

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyExtParams &params,
                 const DataCopyPadExtParams<T> &pad, sdk::Caller at = {}) {
  const auto value = static_cast<uint64_t>(sdk::scalarOperand<T>(pad.paddingValue));
  sdk::copyPadded(at, dst.view, src.view, params.bursts(), mode,
                  {.usesValue = pad.isPad, .left = pad.leftPadding, .right = pad.rightPadding, .value = value});
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &params,
                 const DataCopyPadParams &pad, sdk::Caller at = {}) {
  sdk::copyPadded(at, dst.view, src.view, params.bursts(), mode,
                  {.usesValue = pad.isPad,
                   .shortFields = true,
                   .left = pad.leftPadding,
                   .right = pad.rightPadding,
                   .value = pad.paddingValue});
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyExtParams &params,
                 sdk::Caller at = {}) {
  sdk::copyPadded(at, dst.view, src.view, params.bursts(), mode, {});
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &params,
                 sdk::Caller at = {}) {
  sdk::copyPadded(at, dst.view, src.view, params.bursts(), mode, {.shortFields = true});
}

} // namespace AscendC
