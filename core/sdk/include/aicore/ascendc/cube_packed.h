// The forms of the cube's calls whose parameters are packed into 64-bit words.
#pragma once

#include "aicore/ascendc/cube.h"

namespace aicore::sdk {

inline void requirePackedForms(const abi::Site *site) {
  if (!abi::aicore_chip_has(abi::Feature::NzL0A)) abi::aicore_wrong_chip(site);
}

constexpr int64_t bitsAt(uint64_t word, int first, int count) {
  return static_cast<int64_t>(word >> first & ((uint64_t{1} << count) - 1));
}

} // namespace aicore::sdk

namespace AscendC {

#define AICORE_WORD(number, ...)                                                                                       \
  union {                                                                                                              \
    uint64_t config##number = 0;                                                                                       \
    struct {                                                                                                           \
      uint64_t __VA_ARGS__;                                                                                            \
    } config##number##BitMode;                                                                                         \
  };                                                                                                                   \
  uint64_t GetConfig##number() const { return config##number; }
#define AICORE_FIELD(number, Name, field)                                                                              \
  void Set##Name(sdk::Wide value) { config##number##BitMode.field = static_cast<uint64_t>(value.value); }              \
  uint16_t Get##Name() const { return config##number##BitMode.field; }

struct MmadBitModeParams {
  AICORE_WORD(0, m : 12, k : 12, n : 12, unitFlag : 2, disableGemv : 1, cmatrixSource : 1, cmatrixInitVal : 1)
  AICORE_FIELD(0, M, m)
  AICORE_FIELD(0, K, k)
  AICORE_FIELD(0, N, n)
  AICORE_FIELD(0, UnitFlag, unitFlag)
  AICORE_FIELD(0, DisableGemv, disableGemv)
  AICORE_FIELD(0, CmatrixSource, cmatrixSource)
  AICORE_FIELD(0, CmatrixInitVal, cmatrixInitVal)

  MmadBitModeParams() { SetCmatrixInitVal(true); }
  template <std::same_as<MmadParams> Plain> MmadBitModeParams(const Plain &p) {
    SetM(p.m), SetK(p.k), SetN(p.n), SetUnitFlag(p.unitFlag), SetDisableGemv(p.disableGemv);
    SetCmatrixSource(p.cmatrixSource), SetCmatrixInitVal(p.cmatrixInitVal);
  }
  MmadParams unpacked() const {
    MmadParams p(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource() != 0, GetCmatrixInitVal() != 0);
    p.disableGemv = GetDisableGemv();
    return p;
  }
};

struct Load2DBitModeParam {
  AICORE_WORD(0, mStartPosition : 16, kStartPosition : 16, mStep : 8, kStep : 8)
  AICORE_WORD(1, srcStride : 16, dstStride : 16)
  bool ifTranspose = false;
  AICORE_FIELD(0, MStartPosition, mStartPosition)
  AICORE_FIELD(0, KStartPosition, kStartPosition)
  AICORE_FIELD(0, MStep, mStep)
  AICORE_FIELD(0, KStep, kStep)
  AICORE_FIELD(1, SrcStride, srcStride)
  AICORE_FIELD(1, DstStride, dstStride)
  void SetIfTranspose(bool transposes) { ifTranspose = transposes; }
  bool GetIfTranspose() const { return ifTranspose; }

  Load2DBitModeParam() {}
  Load2DBitModeParam(const abi::Load2DV2 &p) : ifTranspose(p.ifTranspose != 0) {
    SetMStartPosition(p.mStartPosition), SetKStartPosition(p.kStartPosition), SetMStep(p.mStep), SetKStep(p.kStep);
    SetSrcStride(p.srcStride), SetDstStride(p.dstStride);
  }
};

struct Load3DBitModeParam {
  AICORE_WORD(0, kStep : 16, mStep : 16, kPos : 16, mPos : 16)
  AICORE_WORD(1, strideW : 6, strideH : 6, Wk : 8, Hk : 8, dilationW : 8, dilationH : 8, filterW : 1, filterH : 1,
              transpose : 1, fmatrixCtrl : 1, sizeChannel : 16)
  AICORE_FIELD(0, KExtension, kStep)
  AICORE_FIELD(0, MExtension, mStep)
  AICORE_FIELD(0, KStartPt, kPos)
  AICORE_FIELD(0, MStartPt, mPos)
  AICORE_FIELD(1, StrideW, strideW)
  AICORE_FIELD(1, StrideH, strideH)
  AICORE_FIELD(1, FilterW, Wk)
  AICORE_FIELD(1, FilterH, Hk)
  AICORE_FIELD(1, DilationFilterW, dilationW)
  AICORE_FIELD(1, DilationFilterH, dilationH)
  AICORE_FIELD(1, FilterSizeW, filterW)
  AICORE_FIELD(1, FilterSizeH, filterH)
  AICORE_FIELD(1, Transpose, transpose)
  AICORE_FIELD(1, FmatrixCtrl, fmatrixCtrl)
  AICORE_FIELD(1, ChannelSize, sizeChannel)

  Load3DBitModeParam() {}
  Load3DBitModeParam(const abi::Load3DV2 &p) {
    SetKExtension(p.kExtension), SetMExtension(p.mExtension), SetKStartPt(p.kStartPt), SetMStartPt(p.mStartPt);
    SetStrideW(p.strideW), SetStrideH(p.strideH), SetFilterW(p.filterW), SetFilterH(p.filterH);
    SetDilationFilterW(p.dilationFilterW), SetDilationFilterH(p.dilationFilterH), SetFilterSizeW(p.filterSizeW);
    SetFilterSizeH(p.filterSizeH), SetTranspose(p.enTranspose), SetFmatrixCtrl(p.fMatrixCtrl);
    SetChannelSize(p.channelSize);
  }
};

struct SetFMatrixBitModeParams {
  AICORE_WORD(0, l1H : 16, l1W : 16, padList0 : 8, padList1 : 8, padList2 : 8, padList3 : 8)
  AICORE_FIELD(0, L1H, l1H)
  AICORE_FIELD(0, L1W, l1W)
  template <typename Pad> void SetPadList(const Pad *pads) {
    auto &bits = config0BitMode;
    bits.padList0 = pads[0], bits.padList1 = pads[1], bits.padList2 = pads[2], bits.padList3 = pads[3];
  }

  SetFMatrixBitModeParams() {}
  SetFMatrixBitModeParams(const abi::FeatureMap &map) { SetL1H(map.l1H), SetL1W(map.l1W), SetPadList(map.padList); }
};
#undef AICORE_WORD
#undef AICORE_FIELD

struct LoadData3DParamsV2Pro {
  uint16_t channelSize = 0;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  uint64_t extConfig = 0, filterConfig = 0x10101010101;
};

// These are not deduced from a braced list, which stands for the plain struct.
#define AICORE_PRODUCT(Name)                                                                                           \
  template <typename T, typename U, typename S, std::same_as<MmadBitModeParams> Packed>                                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter, const Packed &params,   \
            sdk::Caller at = {}) {                                                                                     \
    sdk::requirePackedForms(at("MmadBitModeParams"));                                                                  \
    Name(dst, fm, filter, params.unpacked(), at);                                                                      \
  }                                                                                                                    \
  template <typename T, typename U, typename S, typename V, std::same_as<MmadBitModeParams> Packed>                    \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,                         \
            const LocalTensor<V> &bias, const Packed &params, sdk::Caller at = {}) {                                   \
    sdk::requirePackedForms(at("MmadBitModeParams"));                                                                  \
    Name(dst, fm, filter, bias, params.unpacked(), at);                                                                \
  }
AICORE_PRODUCT(Mmad)
AICORE_PRODUCT(MmadMx)
#undef AICORE_PRODUCT

template <TPosition Dst, TPosition Src, typename T>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Load2DBitModeParam &p, sdk::Caller at = {}) {
  static_assert((Dst == TPosition::A2 || Dst == TPosition::B2) && (Src == TPosition::A1 || Src == TPosition::B1),
                "LoadData with Load2DBitModeParam goes from A1 or B1 to A2 or B2");
  const abi::Load2DV2 params{
      p.GetMStartPosition(), p.GetKStartPosition(), p.GetMStep(), p.GetKStep(), static_cast<int16_t>(p.GetSrcStride()),
      p.GetDstStride(),      p.ifTranspose};
  abi::aicore_load_2d_v2(at("LoadData"), &dst.view, &src.view, &params);
}

template <TPosition Dst, TPosition Src, typename T>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Load3DBitModeParam &p, sdk::Caller at = {}) {
  sdk::requirePackedForms(at("Load3DBitModeParam"));
  const abi::Load3DV2 params{p.GetChannelSize(),
                             p.GetKExtension(),
                             p.GetMExtension(),
                             p.GetKStartPt(),
                             p.GetMStartPt(),
                             p.GetStrideW(),
                             p.GetStrideH(),
                             p.GetFilterW(),
                             p.GetFilterH(),
                             p.GetDilationFilterW(),
                             p.GetDilationFilterH(),
                             p.GetTranspose(),
                             0,
                             p.GetFilterSizeW(),
                             p.GetFilterSizeH(),
                             p.GetFmatrixCtrl()};
  sdk::cube::loadWholeWindows(at("LoadData"), dst.view, src.view, params);
}

template <typename T, std::same_as<LoadData3DParamsV2Pro> Packed>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Packed &p, sdk::Caller at = {}) {
  const auto extent = [&](int i) { return sdk::bitsAt(p.extConfig, 16 * i, 16); };
  const auto filter = [&](int i) { return sdk::bitsAt(p.filterConfig, 8 * i, 8); };
  const abi::Load3DV2 params{p.channelSize, extent(0),     extent(1),     extent(2),    extent(3), filter(0),
                             filter(1),     filter(2),     filter(3),     filter(4),    filter(5), p.enTranspose,
                             p.enSmallK,    p.filterSizeW, p.filterSizeH, p.fMatrixCtrl};
  abi::aicore_load_3d_v2(at("LoadData"), &dst.view, &src.view, &params);
}

inline void SetFmatrix(const SetFMatrixBitModeParams &params, FmatrixMode mode, sdk::Caller at = {}) {
  sdk::requirePackedForms(at("SetFMatrixBitModeParams"));
  const auto pad = [&](int i) { return static_cast<uint8_t>(sdk::bitsAt(params.config0, 32 + 8 * i, 8)); };
  const uint8_t pads[]{pad(0), pad(1), pad(2), pad(3)};
  SetFmatrix(params.GetL1H(), params.GetL1W(), pads, mode, at);
}

} // namespace AscendC
