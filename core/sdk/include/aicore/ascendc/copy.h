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
  /// The integer that the constructor was given, before it was cut to T.
  int64_t statedValue = 0;

  constexpr DataCopyPadExtParams() = default;
  template <typename Value = T>
  constexpr DataCopyPadExtParams(sdk::Wide isPad, sdk::Wide left, sdk::Wide right, Value value)
      : isPad(isPad != 0), leftPadding(left), rightPadding(right), paddingValue(static_cast<T>(value)) {
    if constexpr (std::is_integral_v<Value>) statedValue = static_cast<int64_t>(value);
  }
};

template <typename T> DataCopyPadExtParams(sdk::Wide, sdk::Wide, sdk::Wide, T) -> DataCopyPadExtParams<T>;

/// The older form, whose value is the padding's bits.
struct DataCopyPadParams {
  bool isPad = false;
  int64_t leftPadding = 0, rightPadding = 0;
  uint64_t paddingValue = 0;

  constexpr DataCopyPadParams() = default;
  constexpr DataCopyPadParams(sdk::Wide isPad, sdk::Wide left, sdk::Wide right, sdk::Wide bits)
      : isPad(isPad != 0), leftPadding(left), rightPadding(right), paddingValue(bits) {}
};

struct SliceInfo {
  uint32_t startIndex = 0, endIndex = 0, stride = 0, burstLen = 1, shapeValue = 0;

  constexpr SliceInfo() = default;
  constexpr SliceInfo(sdk::Wide start, sdk::Wide end, sdk::Wide stride, sdk::Wide burstLen, sdk::Wide shapeValue = 0)
      : startIndex(start), endIndex(end), stride(stride), burstLen(burstLen), shapeValue(shapeValue) {}
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;
  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
  bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig{};

template <uint8_t dim> struct NdDmaLoopInfo {
  uint64_t loopSrcStride[dim]{};
  uint32_t loopDstStride[dim]{}, loopSize[dim]{};
  uint8_t loopLpSize[dim]{}, loopRpSize[dim]{};
};

template <typename T, uint8_t dim> struct NdDmaParams {
  NdDmaLoopInfo<dim> loopInfo;
  T constantValue;
};

enum class PaddingMode : uint8_t { Normal, Compact };

#define AICORE_DATA_COPY(Destination, Source)                                                                          \
  template <typename T>                                                                                                \
  void DataCopy(const Destination<T> &dst, const Source<T> &src, int64_t count, sdk::Caller at = {}) {                 \
    sdk::awaitTurn(at("DataCopy"), dst.view);                                                                          \
    abi::aicore_copy_count(at("DataCopy"), &dst.view, &src.view, sdk::kIsHalfByte<T> ? count / 2 : count);             \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void DataCopy(const Destination<T> &dst, const Source<T> &src, const DataCopyParams &params, sdk::Caller at = {}) {  \
    const abi::Bursts bursts = params.bursts();                                                                        \
    sdk::awaitTurn(at("DataCopy"), dst.view);                                                                          \
    abi::aicore_copy_bursts(at("DataCopy"), &dst.view, &src.view, &bursts);                                            \
  }
AICORE_DATA_COPY(LocalTensor, GlobalTensor)
AICORE_DATA_COPY(GlobalTensor, LocalTensor)
AICORE_DATA_COPY(LocalTensor, LocalTensor)
#undef AICORE_DATA_COPY

} // namespace AscendC

namespace aicore::sdk {

/// An array of slices, with its length where the type tells it.
struct Slices {
  const AscendC::SliceInfo *items;
  int64_t size = AscendC::K_MAX_DIM;

  template <size_t length> Slices(const AscendC::SliceInfo (&array)[length]) : items(array), size(length) {}
  template <typename Pointer>
    requires std::is_convertible_v<Pointer, const AscendC::SliceInfo *> && (std::extent_v<Pointer> == 0)
  Slices(const Pointer &pointer) : items(pointer) {}
};

/// A slice with no shapeValue takes it from the tensor's ShapeInfo, as older code expects.
template <typename Dst, typename Src>
void copySlices(Caller at, const Dst &dst, const Src &src, Slices dstSlices, Slices srcSlices, int64_t dimensions) {
  abi::aicore_require_range(at("DataCopy"), "dimValue", dimensions, 1,
                            dstSlices.size < srcSlices.size ? dstSlices.size : srcSlices.size, "");
  // An array with room for every dimension is how a kernel takes its rank at run time.
  for (const int64_t size : {dstSlices.size, srcSlices.size}) {
    if (size != dimensions && size != AscendC::K_MAX_DIM)
      abi::failWith(at("DataCopy"), abi::Fault::ParameterRange, "{} of {} is {}, but {} is {}",
                    {"dimValue", "DataCopy", dimensions, "std::size(SliceInfo[])", size}, "", abi::Outcome::Warning);
  }
  abi::Slice to[AscendC::K_MAX_DIM]{}, from[AscendC::K_MAX_DIM]{};
  for (int64_t i = 0; i < dimensions && i < AscendC::K_MAX_DIM; ++i) {
    const auto widened = [&](const auto &tensor, const AscendC::SliceInfo &slice) {
      const bool takesShape = slice.shapeValue == 0 && tensor.view.shape != 0;
      return abi::Slice{slice.startIndex, slice.endIndex, slice.stride, slice.burstLen,
                        takesShape ? tensor.GetShapeInfo(at).shape[i] : slice.shapeValue};
    };
    to[i] = widened(dst, dstSlices.items[i]);
    from[i] = widened(src, srcSlices.items[i]);
  }
  abi::aicore_copy_slices(at("DataCopy"), &dst.view, &src.view, to, from, dimensions);
}

/// Only some chips have the forms that state a mode.
inline constexpr auto kUnstatedPadding = static_cast<AscendC::PaddingMode>(0xff);

/// Either reading of the bits will do: -1 and 0xffff are both common for a 16-bit integer.
template <typename T> void checkPaddingFits(Caller at, const AscendC::DataCopyPadExtParams<T> &pad) {
  if constexpr (std::is_integral_v<T> && sizeof(T) < 8) {
    constexpr int64_t kMost = (int64_t{1} << 8 * sizeof(T)) - 1, kLeast = -(kMost + 1) / 2;
    const int64_t value = pad.statedValue;
    if (pad.isPad && static_cast<T>(value) == pad.paddingValue && (value < kLeast || value > kMost))
      abi::failWith(at("DataCopyPad"), abi::Fault::ParameterRange, "{} of {} is {}, but must be {} to {}",
                    {"paddingValue", "DataCopyPad", value, kLeast, kMost}, "", abi::Outcome::Warning);
  }
}

inline void copyPadded(Caller at, const abi::Tensor &dst, const abi::Tensor &src, const abi::Bursts &bursts,
                       AscendC::PaddingMode mode, abi::Padding padding) {
  if (mode == AscendC::PaddingMode::Normal) useName("DataCopyPad(mode)", at);
  padding.compact = mode == AscendC::PaddingMode::Compact;
  awaitTurn(at("DataCopyPad"), dst);
  abi::aicore_copy_padded(at("DataCopyPad"), &dst, &src, &bursts, &padding);
}

} // namespace aicore::sdk

namespace AscendC {

template <typename T, PaddingMode mode = sdk::kUnstatedPadding>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyExtParams &params,
                 const DataCopyPadExtParams<T> &pad, sdk::Caller at = {}) {
  sdk::checkPaddingFits(at, pad);
  const auto value = static_cast<uint64_t>(sdk::scalarOperand<T>(pad.paddingValue));
  sdk::copyPadded(at, dst.view, src.view, params.bursts(), mode,
                  {.usesValue = pad.isPad, .left = pad.leftPadding, .right = pad.rightPadding, .value = value});
}

template <typename T, PaddingMode mode = sdk::kUnstatedPadding>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &params,
                 const DataCopyPadParams &pad, sdk::Caller at = {}) {
  sdk::copyPadded(at, dst.view, src.view, params.bursts(), mode,
                  {.usesValue = pad.isPad,
                   .shortFields = true,
                   .left = pad.leftPadding,
                   .right = pad.rightPadding,
                   .value = pad.paddingValue});
}

template <typename T, PaddingMode mode = sdk::kUnstatedPadding>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyExtParams &params,
                 sdk::Caller at = {}) {
  sdk::copyPadded(at, dst.view, src.view, params.bursts(), mode, {});
}

template <typename T, PaddingMode mode = sdk::kUnstatedPadding>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &params,
                 sdk::Caller at = {}) {
  sdk::copyPadded(at, dst.view, src.view, params.bursts(), mode, {.shortFields = true});
}

template <typename T>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, sdk::Slices dstSliceInfo, sdk::Slices srcSliceInfo,
              int64_t dimValue = 1, sdk::Caller at = {}) {
  sdk::copySlices(at, dst, src, dstSliceInfo, srcSliceInfo, dimValue);
}

template <typename T>
void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, sdk::Slices dstSliceInfo, sdk::Slices srcSliceInfo,
              int64_t dimValue = 1, sdk::Caller at = {}) {
  sdk::copySlices(at, dst, src, dstSliceInfo, srcSliceInfo, dimValue);
}

template <typename T, uint8_t dim, NdDmaConfig config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const NdDmaParams<T, dim> &params,
              sdk::Caller at = {}) {
  static_assert(!config.ascOptimize, "ascOptimize is reserved, and must be false");
  const NdDmaLoopInfo<dim> &loops = params.loopInfo;
  abi::Dimension dimensions[dim];
  for (int i = 0; i < dim; ++i) {
    dimensions[i] = {static_cast<int64_t>(loops.loopSrcStride[i]), loops.loopDstStride[i], loops.loopSize[i],
                     config.loopLpSize != NdDmaConfig::unsetPad ? config.loopLpSize : loops.loopLpSize[i],
                     config.loopRpSize != NdDmaConfig::unsetPad ? config.loopRpSize : loops.loopRpSize[i]};
  }
  const auto padding = static_cast<uint64_t>(sdk::scalarOperand<T>(params.constantValue));
  abi::aicore_copy_dimensions(at("DataCopy"), &dst.view, &src.view, dimensions, dim,
                              config.isNearestValueMode ? nullptr : &padding);
}

inline void NdDmaDci(sdk::Caller at = {}) { abi::aicore_drop_nddma_cache(at("NdDmaDci")); }

template <typename T, typename Value = T>
void InitOutput(const GlobalTensor<T> &gmWorkspaceAddr, int64_t size, Value value = {}, sdk::Caller at = {}) {
  sdk::awaitTurn(at("InitOutput"));
  abi::aicore_fill_global(at("InitOutput"), &gmWorkspaceAddr.view, size, sdk::scalarOperand<T>(value));
}

} // namespace AscendC
