// Loading a picture from GM, with cropping, padding and conversion on the way.
#pragma once

#include "aicore/ascendc/copy.h"

namespace AscendC {

enum class AippInputFormat : uint8_t { YUV420SP_U8 = 0, XRGB8888_U8 = 1, RGB888_U8 = 4, YUV400_U8 = 9 };

template <typename T> struct AippPaddingParams {
  uint32_t paddingMode = 0;
  T paddingValueCh0{}, paddingValueCh1{}, paddingValueCh2{}, paddingValueCh3{};
};
struct AippSwapParams {
  bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};
struct AippSingleLineParams {
  bool isSingleLineCopy = false;
};
struct AippDataTypeConvParams {
  uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
  half dtcMinCh0{}, dtcMinCh1{}, dtcMinCh2{}, dtcVarCh0 = half(1), dtcVarCh1 = half(1), dtcVarCh2 = half(1);
  uint32_t dtcRoundMode = 0;
};
template <typename T> struct AippChannelPaddingParams {
  uint32_t cPaddingMode = 0;
  T cPaddingValue{};
};
struct AippColorSpaceConvParams {
  bool isEnableCsc = false;
  int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0, cscMatrixR1C0 = 0, cscMatrixR1C1 = 0,
          cscMatrixR1C2 = 0, cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
  uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0, cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <typename T> struct AippParams {
  AippPaddingParams<T> paddingParams;
  AippSwapParams swapParams;
  AippSingleLineParams singleLineParams;
  AippDataTypeConvParams dtcParams;
  AippChannelPaddingParams<T> cPaddingParams;
  AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
  int64_t horizSize = 0, vertSize = 0, horizStartPos = 0, vertStartPos = 0, srcHorizSize = 0, topPadSize = 0,
          botPadSize = 0, leftPadSize = 0, rightPadSize = 0, sid = 0;
};

} // namespace AscendC

namespace aicore::sdk::cube {

struct Picture {
  using Format = AscendC::AippInputFormat;

  /// The second has the U and V of YUV420SP.
  abi::Tensor planes[2]{};
  Format format = Format::YUV400_U8;
  abi::Type type = abi::Type::Other;
  AscendC::AippParams<int64_t> params;

  int64_t pixelBytes() const { return format == Format::XRGB8888_U8 ? 4 : format == Format::RGB888_U8 ? 3 : 1; }
  int64_t channels() const { return format == Format::YUV400_U8 ? 1 : 3; }
};

/// What a core's earlier calls have set for those loads that the SDK composes.
struct LoadRegisters {
  Picture picture;
  bool hasUnzipIndex = false, hasRepeatWithStride = false;
};

/// The padding values of `params` are the bits of `type`.
void describePicture(const abi::Site *site, const abi::Tensor &first, const abi::Tensor &second,
                     AscendC::AippInputFormat format, abi::Type type, const AscendC::AippParams<int64_t> &params);
void loadPicture(const abi::Site *site, const abi::Tensor &dst, const AscendC::LoadImageToLocalParams &params);

} // namespace aicore::sdk::cube

namespace AscendC {

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T> &src0, const GlobalTensor<T> &src1, AippInputFormat format,
                      const AippParams<U> &config, sdk::Caller at = {}) {
  const auto bits = [](U value) { return sdk::scalarOperand<U>(value); };
  const AippPaddingParams<U> &edge = config.paddingParams;
  sdk::cube::describePicture(at("SetAippFunctions"), src0.view, src1.view, format, sdk::typeOf<U>(),
                             {{edge.paddingMode, bits(edge.paddingValueCh0), bits(edge.paddingValueCh1),
                               bits(edge.paddingValueCh2), bits(edge.paddingValueCh3)},
                              config.swapParams,
                              config.singleLineParams,
                              config.dtcParams,
                              {config.cPaddingParams.cPaddingMode, bits(config.cPaddingParams.cPaddingValue)},
                              config.cscParams});
}
template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T> &src0, AippInputFormat format, const AippParams<U> &config,
                      sdk::Caller at = {}) {
  SetAippFunctions(src0, GlobalTensor<T>(), format, config, at);
}

template <typename T>
void LoadImageToLocal(const LocalTensor<T> &dst, const LoadImageToLocalParams &params, sdk::Caller at = {}) {
  sdk::cube::loadPicture(at("LoadImageToLocal"), dst.view, params);
}

} // namespace AscendC
