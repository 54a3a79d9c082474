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

namespace cube {

void reportUnpacked(const abi::Site *site, int64_t value);
/// The page of MmadBitModeParams gives Mmad the rules of MmadMx, although its product needs neither.
void noteRulesOfScales(const abi::Site *site, const abi::Tensor &a, const abi::Tensor &b, int64_t k);
/// The packed loads name the positions of their tensors.
void requirePositions(const abi::Site *site, const abi::Tensor &dst, abi::Position to, const abi::Tensor &src,
                      abi::Position from);
void loadPackedWindows(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src,
                       const abi::Load3DV2 &params);

} // namespace cube
} // namespace aicore::sdk

namespace AscendC {

#define AICORE_WORD(Bits, number)                                                                                      \
  union {                                                                                                              \
    uint64_t config##number = 0;                                                                                       \
    Bits##number config##number##BitMode;                                                                              \
  };                                                                                                                   \
  uint64_t GetConfig##number() const { return config##number; }
#define AICORE_FIELD(number, Value, Name, field)                                                                       \
  void Set##Name(sdk::Wide value, sdk::Caller at = {}) {                                                               \
    config##number##BitMode.field = static_cast<Value>(value.value);                                                   \
    if (!std::is_same_v<Value, bool> && Get##Name() != value.value) sdk::cube::reportUnpacked(at("Set" #Name), value); \
  }                                                                                                                    \
  Value Get##Name() const { return static_cast<Value>(config##number##BitMode.field); }

struct MmadBitModeConfig0 {
  uint64_t m : 12, k : 12, n : 12, unitFlag : 2, disableGemv : 1, cmatrixSource : 1, cmatrixInitVal : 1;
};

struct MmadBitModeParams {
  AICORE_WORD(MmadBitModeConfig, 0)
  AICORE_FIELD(0, uint16_t, M, m)
  AICORE_FIELD(0, uint16_t, K, k)
  AICORE_FIELD(0, uint16_t, N, n)
  AICORE_FIELD(0, uint16_t, UnitFlag, unitFlag)
  AICORE_FIELD(0, bool, DisableGemv, disableGemv)
  AICORE_FIELD(0, bool, CmatrixSource, cmatrixSource)
  AICORE_FIELD(0, bool, CmatrixInitVal, cmatrixInitVal)

  MmadBitModeParams() { SetCmatrixInitVal(true); }
  template <std::same_as<MmadParams> Plain> MmadBitModeParams(const Plain &p, sdk::Caller at = {}) {
    SetM(p.m, at), SetK(p.k, at), SetN(p.n, at), SetUnitFlag(p.unitFlag, at), SetDisableGemv(p.disableGemv, at);
    SetCmatrixSource(p.cmatrixSource, at), SetCmatrixInitVal(p.cmatrixInitVal, at);
  }
  MmadParams unpacked() const {
    MmadParams p(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource(), GetCmatrixInitVal());
    p.disableGemv = GetDisableGemv();
    return p;
  }
};

struct Load2DBitModeConfig0 {
  uint64_t mStartPosition : 16, kStartPosition : 16, mStep : 8, kStep : 8;
};
struct Load2DBitModeConfig1 {
  uint64_t srcStride : 16, dstStride : 16;
};

struct Load2DBitModeParam {
  AICORE_WORD(Load2DBitModeConfig, 0)
  AICORE_WORD(Load2DBitModeConfig, 1)
  bool ifTranspose = false;
  /// The page does not say whether the 16 bits of srcStride have a sign, so either reading is taken.
  bool stepsBack = false;
  AICORE_FIELD(0, uint32_t, MStartPosition, mStartPosition)
  AICORE_FIELD(0, uint32_t, KStartPosition, kStartPosition)
  AICORE_FIELD(0, uint16_t, MStep, mStep)
  AICORE_FIELD(0, uint16_t, KStep, kStep)
  AICORE_FIELD(1, uint16_t, DstStride, dstStride)
  void SetSrcStride(sdk::Wide value, sdk::Caller at = {}) {
    config1BitMode.srcStride = static_cast<uint16_t>(value.value), stepsBack = value.value < 0;
    if (value.value < INT16_MIN || value.value > UINT16_MAX) sdk::cube::reportUnpacked(at("SetSrcStride"), value);
  }
  int32_t GetSrcStride() const { return static_cast<int32_t>(config1BitMode.srcStride) - (stepsBack ? 1 << 16 : 0); }
  void SetIfTranspose(bool transposes) { ifTranspose = transposes; }
  bool GetIfTranspose() const { return ifTranspose; }

  Load2DBitModeParam() {}
  Load2DBitModeParam(const abi::Load2DV2 &p, sdk::Caller at = {}) : ifTranspose(p.ifTranspose != 0) {
    SetMStartPosition(p.mStartPosition, at), SetKStartPosition(p.kStartPosition, at), SetMStep(p.mStep, at),
        SetKStep(p.kStep, at);
    SetSrcStride(p.srcStride, at), SetDstStride(p.dstStride, at);
  }
};

struct Load3DBitModeConfig0 {
  uint64_t kStep : 16, mStep : 16, kPos : 16, mPos : 16;
};
struct Load3DBitModeConfig1 {
  uint64_t strideW : 6, strideH : 6, Wk : 8, Hk : 8, dilationW : 8, dilationH : 8, filterW : 1, filterH : 1,
      transpose : 1, fmatrixCtrl : 1, sizeChannel : 16;
};

struct Load3DBitModeParam {
  AICORE_WORD(Load3DBitModeConfig, 0)
  AICORE_WORD(Load3DBitModeConfig, 1)
  AICORE_FIELD(0, uint16_t, KExtension, kStep)
  AICORE_FIELD(0, uint16_t, MExtension, mStep)
  AICORE_FIELD(0, uint16_t, KStartPt, kPos)
  AICORE_FIELD(0, uint16_t, MStartPt, mPos)
  AICORE_FIELD(1, uint16_t, StrideW, strideW)
  AICORE_FIELD(1, uint16_t, StrideH, strideH)
  AICORE_FIELD(1, uint16_t, FilterW, Wk)
  AICORE_FIELD(1, uint16_t, FilterH, Hk)
  AICORE_FIELD(1, uint16_t, DilationFilterW, dilationW)
  AICORE_FIELD(1, uint16_t, DilationFilterH, dilationH)
  AICORE_FIELD(1, bool, FilterSizeW, filterW)
  AICORE_FIELD(1, bool, FilterSizeH, filterH)
  AICORE_FIELD(1, bool, Transpose, transpose)
  AICORE_FIELD(1, bool, FmatrixCtrl, fmatrixCtrl)
  AICORE_FIELD(1, uint16_t, ChannelSize, sizeChannel)

  Load3DBitModeParam() {}
  Load3DBitModeParam(const abi::Load3DV2 &p, sdk::Caller at = {}) {
    SetKExtension(p.kExtension, at), SetMExtension(p.mExtension, at), SetKStartPt(p.kStartPt, at),
        SetMStartPt(p.mStartPt, at);
    SetStrideW(p.strideW, at), SetStrideH(p.strideH, at), SetFilterW(p.filterW, at), SetFilterH(p.filterH, at);
    SetDilationFilterW(p.dilationFilterW, at), SetDilationFilterH(p.dilationFilterH, at),
        SetFilterSizeW(p.filterSizeW, at);
    SetFilterSizeH(p.filterSizeH, at), SetTranspose(p.enTranspose, at), SetFmatrixCtrl(p.fMatrixCtrl, at);
    SetChannelSize(p.channelSize, at);
  }
};

struct SetFMatrixBitModeConfig0 {
  uint64_t l1H : 16, l1W : 16, padList0 : 8, padList1 : 8, padList2 : 8, padList3 : 8;
};

struct SetFMatrixBitModeParams {
  AICORE_WORD(SetFMatrixBitModeConfig, 0)
  AICORE_FIELD(0, uint16_t, L1H, l1H)
  AICORE_FIELD(0, uint16_t, L1W, l1W)
  template <typename Pad> void SetPadList(const Pad *pads, sdk::Caller at = {}) {
    for (const Pad *pad = pads; pad != pads + PAD_SIZE; ++pad) {
      if (*pad != static_cast<uint8_t>(*pad)) sdk::cube::reportUnpacked(at("SetPadList"), *pad);
    }
    auto &bits = config0BitMode;
    bits.padList0 = pads[0], bits.padList1 = pads[1], bits.padList2 = pads[2], bits.padList3 = pads[3];
  }

  SetFMatrixBitModeParams() {}
  SetFMatrixBitModeParams(const abi::FeatureMap &map, sdk::Caller at = {}) {
    SetL1H(map.l1H, at), SetL1W(map.l1W, at), SetPadList(map.padList, at);
  }
};
#undef AICORE_WORD
#undef AICORE_FIELD

struct LoadData3DParamsV2Pro {
  uint16_t channelSize = 0;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  uint64_t extConfig = 0, filterConfig = 0x10101010101;
};

// These are not deduced from a braced list, which stands for the plain struct.
#define AICORE_PRODUCT(Name, isScaled)                                                                                 \
  template <typename T, typename U, typename S, std::same_as<MmadBitModeParams> Packed>                                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter, const Packed &params,   \
            sdk::Caller at = {}) {                                                                                     \
    sdk::requirePackedForms(at("MmadBitModeParams"));                                                                  \
    if constexpr (!(isScaled)) sdk::cube::noteRulesOfScales(at(#Name), fm.view, filter.view, params.GetK());           \
    Name(dst, fm, filter, params.unpacked(), at);                                                                      \
  }                                                                                                                    \
  template <typename T, typename U, typename S, typename V, std::same_as<MmadBitModeParams> Packed>                    \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,                         \
            const LocalTensor<V> &bias, const Packed &params, sdk::Caller at = {}) {                                   \
    sdk::requirePackedForms(at("MmadBitModeParams"));                                                                  \
    if constexpr (!(isScaled)) sdk::cube::noteRulesOfScales(at(#Name), fm.view, filter.view, params.GetK());           \
    Name(dst, fm, filter, bias, params.unpacked(), at);                                                                \
  }
AICORE_PRODUCT(Mmad, false)
AICORE_PRODUCT(MmadMx, true)
#undef AICORE_PRODUCT

template <TPosition Dst, TPosition Src, typename T>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Load2DBitModeParam &p, sdk::Caller at = {}) {
  static_assert((Dst == TPosition::A2 || Dst == TPosition::B2) && (Src == TPosition::A1 || Src == TPosition::B1),
                "LoadData with Load2DBitModeParam goes from A1 or B1 to A2 or B2");
  const abi::Load2DV2 params{p.GetMStartPosition(), p.GetKStartPosition(), p.GetMStep(), p.GetKStep(),
                             p.GetSrcStride(),      p.GetDstStride(),      p.ifTranspose};
  sdk::cube::requirePositions(at("LoadData"), dst.view, Dst, src.view, Src);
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
  sdk::cube::requirePositions(at("LoadData"), dst.view, Dst, src.view, Src);
  sdk::cube::loadPackedWindows(at("LoadData"), dst.view, src.view, params);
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
