// Moving matrices towards the cube unit: ND2NZ, LoadData and Fill.
#pragma once

#include "aicore/ascendc/cube_image.h"
#include "aicore/cube_abi.h"
#include "aicore/library/abi.h"

namespace aicore::sdk {

/// An ABI struct that a braced list of `Fewest` to `Most` integers fills, in order.
template <typename Fields, size_t Fewest, size_t Most = Fewest> struct Params : Fields {
  constexpr Params() = default;
  template <typename... Values>
    requires(sizeof...(Values) >= Fewest && sizeof...(Values) <= Most && (std::is_convertible_v<Values, Wide> && ...))
  constexpr Params(Values... values) : Fields{Wide(values).value...} {}
};

namespace cube {

/// Rows of at most four elements are padded only to four. Longer ones are copied as ever.
void copyToSmallC0(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Nd2Nz &params,
                   bool isColumnMajor);
void requireSmallC0(const abi::Site *site);
/// Checks both ends. Pairs of 4-bit elements become bytes, since the page takes any type of whole bytes.
void prepareCopyToUb(const abi::Site *site, abi::Tensor &dst, abi::Tensor &src);
/// The chip lays the bursts out in GM, and makes fractals of that.
void copyPaddedToL1(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Bursts &bursts,
                    const abi::Nd2Nz &params);
void loadSparse(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Tensor &indices,
                const abi::Load2D &params);
void setFeatureMap(const abi::Site *site, const abi::FeatureMap &map, bool isOfRightMatrix);
/// The same, for the call whose page allows only the left matrix.
void setFmatrix(const abi::Site *site, const abi::FeatureMap &map, bool isOfRightMatrix);
void setBoundary(const abi::Site *site, int64_t boundary);
void setImagePadding(const abi::Site *site, abi::Type type, uint64_t bits);
/// For the 3D forms whose pages allow no size of 0.
void loadWholeWindows(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src,
                      const abi::Load3DV2 &params);
void setRepeatWithStride(const abi::Site *site, const abi::LoadRepeat &repeat);
void loadWithStride(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Load3DV2 &params);

} // namespace cube
} // namespace aicore::sdk

namespace AscendC {

inline constexpr int32_t BLOCK_CUBE = 16;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr uint8_t PAD_SIZE = 4;

using Nd2NzParams = sdk::Params<abi::Nd2Nz, 8>;
using Dn2NzParams = sdk::Params<abi::Dn2Nz, 8>;
using LoadData2DMxParams = sdk::Params<abi::LoadScales, 6>;
using Nz2NdParamsFull = sdk::Params<abi::Nz2Nd, 7>;
using LoadData2DParams = sdk::Params<abi::Load2D, 7>;
using LoadData2dParams = LoadData2DParams;
using LoadData2DParamsV2 = sdk::Params<abi::Load2DV2, 8>;
using LoadData2dTransposeParams = sdk::Params<abi::LoadTransposed, 5, 6>;
using LoadData2dTransposeParamsV2 = sdk::Params<abi::LoadTransposedV2, 7>;
using LoadDataRepeatParam = sdk::Params<abi::LoadRepeat, 3, 4>;
using LoadDataRepeatParamWithStride = sdk::Params<abi::LoadRepeat, 4>;

template <typename T> struct LoadData3DParamsV1 : abi::FeatureMap, abi::Load3DV1 {
  T padValue{};

  LoadData3DParamsV1() = default;
  template <typename Value>
  LoadData3DParamsV1(const uint8_t *pads, sdk::Wide height, sdk::Wide width, sdk::Wide plane, sdk::Wide tapW,
                     sdk::Wide tapH, sdk::Wide left, sdk::Wide top, sdk::Wide stepW, sdk::Wide stepH, sdk::Wide kernelW,
                     sdk::Wide kernelH, sdk::Wide dilationW, sdk::Wide dilationH, sdk::Wide jump, sdk::Wide mode,
                     sdk::Wide repeats, sdk::Wide smallC, Value padding)
      : abi::FeatureMap{{pads[0], pads[1], pads[2], pads[3]}, height, width},
        abi::Load3DV1{plane,   tapW,      tapH,      left, top,  stepW,   stepH, kernelW,
                      kernelH, dilationW, dilationH, jump, mode, repeats, smallC},
        padValue(static_cast<T>(padding)) {}
};

template <typename T> struct LoadData3DParamsV2 : abi::FeatureMap, abi::Load3DV2 {
  T padValue{};

  LoadData3DParamsV2() = default;
  /// A list of 19 stands for LoadData3DParamsV1.
  template <typename Value, typename... Flags>
    requires(sizeof...(Flags) != 2)
  LoadData3DParamsV2(const uint8_t *pads, sdk::Wide height, sdk::Wide width, sdk::Wide channels, sdk::Wide kLength,
                     sdk::Wide mLength, sdk::Wide kStart, sdk::Wide mStart, sdk::Wide stepW, sdk::Wide stepH,
                     sdk::Wide kernelW, sdk::Wide kernelH, sdk::Wide dilationW, sdk::Wide dilationH, bool transposes,
                     bool smallK, Value padding, Flags... flags)
      : abi::FeatureMap{{pads[0], pads[1], pads[2], pads[3]}, height, width},
        abi::Load3DV2{channels, kLength, mLength,   kStart,    mStart,     stepW,  stepH,
                      kernelW,  kernelH, dilationW, dilationH, transposes, smallK, static_cast<bool>(flags)...},
        padValue(static_cast<T>(padding)) {}
};

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG{};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

template <typename T> struct InitConstValueParams : abi::FillBlocks {
  T initValue{};

  InitConstValueParams() = default;
  template <typename Value>
  InitConstValueParams(sdk::Wide repeats, Value value) : InitConstValueParams(repeats, 0, 0, value) {}
  template <typename Value>
  InitConstValueParams(sdk::Wide repeats, sdk::Wide blocks, sdk::Wide gap, Value value)
      : abi::FillBlocks{repeats, blocks, gap}, initValue(static_cast<T>(value)) {}
};

template <typename T>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const Nd2NzParams &params, sdk::Caller at = {}) {
  abi::aicore_copy_nd2nz(at("DataCopy"), &dst.view, &src.view, &params);
}

template <typename T, bool enableSmallC0>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const Nd2NzParams &params, sdk::Caller at = {}) {
  if constexpr (enableSmallC0) sdk::cube::copyToSmallC0(at("DataCopy"), dst.view, src.view, params, false);
  else sdk::cube::requireSmallC0(at("DataCopy")), DataCopy(dst, src, params, at);
}

template <typename T>
void DataCopy(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Nd2NzParams &params, sdk::Caller at = {}) {
  abi::aicore_copy_nd2nz(at("DataCopy"), &dst.view, &src.view, &params);
}

/// Not deduced from a braced list, which stands for Nd2NzParams.
template <typename T, bool enableSmallC0 = false, std::same_as<Dn2NzParams> Parameters>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const Parameters &params, sdk::Caller at = {}) {
  if constexpr (enableSmallC0)
    sdk::cube::copyToSmallC0(at("DataCopy"), dst.view, src.view, std::bit_cast<abi::Nd2Nz>(params), true);
  else abi::aicore_copy_dn2nz(at("DataCopy"), &dst.view, &src.view, &params);
}

template <typename T>
void DataCopyPad(const LocalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyExtParams &bursts,
                 const Nd2NzParams &params, sdk::Caller at = {}) {
  sdk::cube::copyPaddedToL1(at("DataCopyPad"), dst.view, src.view, bursts.bursts(), params);
}

template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(LocalTensor<T> dst, LocalTensor<T> src, int64_t count, sdk::Caller at = {}) {
  dst.view.subBlock = subBlockId;
  sdk::cube::prepareCopyToUb(at("DataCopyL1ToUB"), dst.view, src.view);
  abi::aicore_copy_count(at("DataCopyL1ToUB"), &dst.view, &src.view, count);
}
template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(LocalTensor<T> dst, LocalTensor<T> src, const DataCopyParams &params, sdk::Caller at = {}) {
  const abi::Bursts bursts = params.bursts();
  abi::aicore_require_range(at("DataCopyL1ToUB"), "blockCount", bursts.count, 1, 4095, "");
  abi::aicore_require_range(at("DataCopyL1ToUB"), "blockLen", bursts.length, 1, 65535, "");
  dst.view.subBlock = subBlockId;
  sdk::cube::prepareCopyToUb(at("DataCopyL1ToUB"), dst.view, src.view);
  abi::aicore_copy_bursts(at("DataCopyL1ToUB"), &dst.view, &src.view, &bursts);
}

template <typename T>
void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const Nz2NdParamsFull &params,
              sdk::Caller at = {}) {
  abi::aicore_copy_nz2nd(at("DataCopy"), &dst.view, &src.view, &params);
}

/// A bias that is converted on its way to the bias table.
template <typename T, typename U>
void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const DataCopyParams &params, sdk::Caller at = {}) {
  const abi::Bursts bursts = params.bursts();
  abi::aicore_copy_bursts(at("DataCopy"), &dst.view, &src.view, &bursts);
}

#define AICORE_LOAD(Name, Source, Parameters, entry)                                                                   \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &dst, const Source<T> &src, const Parameters &params, sdk::Caller at = {}) {          \
    abi::entry(at(#Name), &dst.view, &src.view, &params);                                                              \
  }
AICORE_LOAD(LoadData, LocalTensor, LoadData2DParams, aicore_load_2d)
AICORE_LOAD(LoadData, GlobalTensor, LoadData2DParams, aicore_load_2d)
AICORE_LOAD(LoadData, LocalTensor, LoadData2DParamsV2, aicore_load_2d_v2)
AICORE_LOAD(LoadData, GlobalTensor, LoadData2DParamsV2, aicore_load_2d_v2)
AICORE_LOAD(LoadDataWithTranspose, LocalTensor, LoadData2dTransposeParams, aicore_load_transposed)
AICORE_LOAD(LoadDataWithTranspose, LocalTensor, LoadData2dTransposeParamsV2, aicore_load_transposed_v2)
#undef AICORE_LOAD

template <typename T, typename U>
void LoadData(const LocalTensor<U> &dst, const LocalTensor<T> &src, const LocalTensor<fp8_e8m0_t> &srcMx,
              const LoadData2DParamsV2 &params, const LoadData2DMxParams &scaleParams, sdk::Caller at = {}) {
  static_assert(std::is_same_v<T, U>, "src and dst of LoadData must have one type");
  abi::aicore_load_scales(at("LoadData"), &dst.view, &srcMx.view, &scaleParams);
  if (scaleParams.xStep == 0 || scaleParams.yStep == 0) return;
  abi::aicore_load_2d_v2(at("LoadData"), &dst.view, &src.view, &params);
}

template <typename T = int8_t, typename U = uint8_t, bool = true, bool = true>
void LoadDataWithSparse(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<U> &idx,
                        const LoadData2DParams &params, sdk::Caller at = {}) {
  static_assert(std::is_same_v<PrimT<T>, int8_t>, "dst and src of LoadDataWithSparse must be int8_t");
  static_assert(std::is_same_v<PrimT<U>, uint8_t>, "idx of LoadDataWithSparse must be uint8_t");
  sdk::cube::loadSparse(at("LoadDataWithSparse"), dst.view, src.view, idx.view, params);
}

#define AICORE_LOAD_3D(Name, Parameters, ...)                                                                          \
  template <typename T, const IsResetLoad3dConfig &config = IS_RESER_LOAD3D_DEFAULT_CONFIG,                            \
            std::same_as<PrimT<T>> U = PrimT<T>, bool = true>                                                          \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Parameters<std::type_identity_t<U>> &params,   \
            sdk::Caller at = {}) {                                                                                     \
    const auto padding = static_cast<uint64_t>(sdk::scalarOperand<T>(params.padValue));                                \
    abi::aicore_configure_load(at(#Name), config.isSetFMatrix ? &params : nullptr,                                     \
                               config.isSetPadding ? &padding : nullptr, nullptr);                                     \
    __VA_ARGS__;                                                                                                       \
  }
AICORE_LOAD_3D(LoadData, LoadData3DParamsV1, abi::aicore_load_3d_v1(at("LoadData"), &dst.view, &src.view, &params))
AICORE_LOAD_3D(LoadData, LoadData3DParamsV2, abi::aicore_load_3d_v2(at("LoadData"), &dst.view, &src.view, &params))
AICORE_LOAD_3D(LoadDataWithStride, LoadData3DParamsV2,
               sdk::cube::loadWithStride(at("LoadDataWithStride"), dst.view, src.view, params))
#undef AICORE_LOAD_3D

/// `padList` may be that of a LoadData3DParamsV2, which is wider here.
template <std::integral Pad>
void SetFmatrix(int64_t l1H, int64_t l1W, const Pad *padList, FmatrixMode mode, sdk::Caller at = {}) {
  sdk::cube::setFmatrix(at("SetFmatrix"), {{padList[0], padList[1], padList[2], padList[3]}, l1H, l1W},
                        mode != FmatrixMode::FMATRIX_LEFT);
}

template <typename T> void SetLoadDataPaddingValue(T padValue, sdk::Caller at = {}) {
  sdk::cube::setImagePadding(at("SetLoadDataPaddingValue"), sdk::typeOf<T>(),
                             static_cast<uint64_t>(sdk::scalarOperand<T>(padValue)));
}

inline void SetLoadDataRepeat(const LoadDataRepeatParam &params, sdk::Caller at = {}) {
  abi::aicore_configure_load(at("SetLoadDataRepeat"), nullptr, nullptr, &params);
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride &params, sdk::Caller at = {}) {
  sdk::cube::setRepeatWithStride(at("SetLoadDataRepeatWithStride"), params);
}

inline void SetLoadDataBoundary(int64_t boundaryValue, sdk::Caller at = {}) {
  sdk::cube::setBoundary(at("SetLoadDataBoundary"), boundaryValue);
}

template <typename T, std::same_as<PrimT<T>> U = PrimT<T>, bool = true>
void Fill(const LocalTensor<T> &dst, const InitConstValueParams<std::type_identity_t<U>> &params, sdk::Caller at = {}) {
  abi::aicore_fill(at("Fill"), &dst.view, &params, static_cast<uint64_t>(sdk::scalarOperand<T>(params.initValue)));
}

template <typename T>
void InitConstValue(const LocalTensor<T> &dst, const InitConstValueParams<T> &params, sdk::Caller at = {}) {
  Fill(dst, params, at);
}

} // namespace AscendC
