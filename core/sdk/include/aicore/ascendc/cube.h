// Mmad, and moving its results out of L0C.
#pragma once

#include "aicore/ascendc/cube_load.h"

using QuantMode_t = aicore::abi::QuantMode;
using enum aicore::abi::QuantMode;

namespace aicore::intrinsics {
enum pad_t : uint8_t;
} // namespace aicore::intrinsics
using aicore::intrinsics::pad_t;

namespace AscendC {
struct DataCopyEnhancedParams;
} // namespace AscendC

namespace aicore::sdk::cube {

void setBatch(const abi::Site *site, const abi::Nz2NdBatch &batch);
/// `relu` is null for the form with one tensor.
void setScales(const abi::Site *site, const abi::Tensor *relu, const abi::Tensor &scales, bool clearsUnitFlags);
/// For a FixpipeConfig with isToUB, which would send the result to that address in UB.
void requireOutsideL1(const abi::Site *site, const abi::Tensor &dst);
/// For FixpipeParamsV220 with NoQuant.
void warnOfPlainResultInL1(const abi::Site *site, const abi::Tensor &dst);
void copyEnhanced(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Bursts &bursts,
                  const AscendC::DataCopyEnhancedParams &enhanced);

} // namespace aicore::sdk::cube

namespace AscendC {

using ::QuantMode_t;

struct MmadParams : abi::Mmad {
  /// For chips before those modelled here.
  int64_t fmOffset = 0, enSsparse = 0, enWinogradA = 0, enWinogradB = 0;

  constexpr MmadParams() = default;
  constexpr MmadParams(sdk::Wide rows, sdk::Wide columns, sdk::Wide depth, sdk::Wide unit, bool fromBiasTable,
                       bool fromZero)
      : abi::Mmad{rows, columns, depth, unit, fromBiasTable, fromZero} {}
  constexpr MmadParams(sdk::Wide rows, sdk::Wide columns, sdk::Wide depth, bool accumulates, sdk::Wide /*fmOffset*/,
                       bool /*enSsparse*/, bool /*enWinogradA*/, bool /*enWinogradB*/)
      : abi::Mmad{.m = rows, .n = columns, .k = depth, .isBias = accumulates} {}
};

#define AICORE_PRODUCT(Name, kind)                                                                                     \
  template <typename T, typename U, typename S>                                                                        \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,                         \
            const MmadParams &params, sdk::Caller at = {}) {                                                           \
    abi::aicore_mmad(at(#Name), &dst.view, &fm.view, &filter.view, nullptr, &params, abi::Product::kind);              \
  }                                                                                                                    \
  template <typename T, typename U, typename S, typename V>                                                            \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,                         \
            const LocalTensor<V> &bias, const MmadParams &params, sdk::Caller at = {}) {                               \
    abi::aicore_mmad(at(#Name), &dst.view, &fm.view, &filter.view, &bias.view, &params, abi::Product::kind);           \
  }
AICORE_PRODUCT(Mmad, Dense)
AICORE_PRODUCT(MmadMx, Scaled)
#undef AICORE_PRODUCT

template <typename T = int32_t, typename U = int8_t, bool = true, bool = true>
void MmadWithSparse(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<U> &filter,
                    const MmadParams &params, sdk::Caller at = {}) {
  static_assert(std::is_same_v<PrimT<T>, int32_t> && std::is_same_v<PrimT<U>, int8_t>,
                "MmadWithSparse multiplies int8_t into int32_t");
  abi::aicore_mmad(at("MmadWithSparse"), &dst.view, &fm.view, &filter.view, nullptr, &params, abi::Product::Sparse);
}

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

// The older forms take a bool.
template <typename Mode> void SetHF32Mode(Mode mode, sdk::Caller at = {}) {
  abi::aicore_configure_product(at("SetHF32Mode"), abi::ProductSetting::Hf32, sdk::Wide(mode));
}
template <typename Mode> void SetHF32TransMode(Mode mode, sdk::Caller at = {}) {
  abi::aicore_configure_product(at("SetHF32TransMode"), abi::ProductSetting::Hf32Tie, sdk::Wide(mode));
}

template <typename T, typename U>
void BroadCastVecToMM(const LocalTensor<T> &dst, const LocalTensor<U> &src, int64_t blockCount, int64_t blockLen,
                      int64_t srcGap, int64_t dstGap, sdk::Caller at = {}) {
  const abi::Bursts bursts{blockCount, blockLen, srcGap, dstGap};
  abi::aicore_broadcast_to_l0c(at("BroadCastVecToMM"), &dst.view, &src.view, &bursts);
}

using CO2Layout = abi::OutputLayout;

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ}, CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR},
    CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 : abi::Fixpipe, abi::Nz2NdBatch {
  /// The manual's name for isChannelSplit.
  bool channelSplit = false;

  constexpr FixpipeParamsV220() = default;
  constexpr FixpipeParamsV220(sdk::Wide columns, sdk::Wide rows, sdk::Wide srcRows, sdk::Wide dstStep, bool relu)
      : abi::Fixpipe{columns, rows, srcRows, dstStep, relu} {}

  template <FixpipeConfig config>
  void run(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Tensor *scales) const {
    abi::Fixpipe params = *this;
    params.isChannelSplit |= channelSplit ? 1 : 0;
    abi::Nz2NdBatch batch = *this;
    // Only the way to GM takes several matrices.
    if (dst.position != TPosition::GM) batch = {ndNum != 0 ? 1 : 0};
    if (quantPre == NoQuant) sdk::cube::warnOfPlainResultInL1(site, dst);
    const abi::FixpipeCall request{&params, abi::FixpipeForm::V220, config.format, &batch, 1, scales, !config.isToUB};
    abi::aicore_fixpipe(site, &dst, &src, &request);
  }
};

struct FixpipeParamsM300 : FixpipeParamsV220 {
  using FixpipeParamsV220::FixpipeParamsV220;

  template <FixpipeConfig config>
  void run(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Tensor *scales) const {
    const abi::FixpipeCall request{this, abi::FixpipeForm::M300, config.format, this, 1, scales, !config.isToUB};
    abi::aicore_fixpipe(site, &dst, &src, &request);
  }
};

struct Nz2NdParams {
  int64_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
  /// For FixpipeParams alone.
  bool nz2ndEn = false;
  int64_t originalNSize = 0;

  constexpr abi::Nz2NdBatch batch() const { return {ndNum, srcNdStride, dstNdStride}; }
};

/// The first form, which counts bursts: each is one column of fractals in L0C, and the strides of NZ are gaps.
template <typename Source = int32_t> struct FixpipeParams {
  int64_t cburstNum = 0, burstLen = 1, srcStride = 0, dstStride = 0;
  struct {
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
  } quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  int64_t unitFlag = 0;

  constexpr FixpipeParams() = default;
  constexpr FixpipeParams(sdk::Wide bursts, sdk::Wide length, sdk::Wide srcGap, sdk::Wide dstGap)
      : cburstNum(bursts), burstLen(length), srcStride(srcGap), dstStride(dstGap) {}

  template <FixpipeConfig config>
  void run(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Tensor *scales) const {
    const bool byRows = nz2ndParams.nz2ndEn;
    const int64_t rows = burstLen * ONE_BLK_SIZE / (BLOCK_CUBE * src.elementBytes);
    FixpipeParamsV220 params(byRows ? nz2ndParams.originalNSize : cburstNum * BLOCK_CUBE, rows,
                             ((rows + BLOCK_CUBE - 1) / BLOCK_CUBE + srcStride) * BLOCK_CUBE,
                             dstStride + (byRows ? 0 : rows * BLOCK_CUBE * dst.elementBytes / ONE_BLK_SIZE), reluEn);
    params.quantPre = quantParams.quantPre, params.deqScalar = quantParams.deqScalar, params.unitFlag = unitFlag;
    static_cast<abi::Nz2NdBatch &>(params) = byRows ? nz2ndParams.batch() : abi::Nz2NdBatch{};
    if (byRows) params.run<FixpipeConfig{CO2Layout::ROW_MAJOR, config.isToUB}>(site, dst, src, scales);
    else params.run<FixpipeConfig{CO2Layout::NZ, config.isToUB}>(site, dst, src, scales);
  }
};

struct Nz2DnParams {
  int64_t dnNum = 1, srcNzMatrixStride = 0, dstDnMatrixStride = 0, srcNzC0Stride = 0;
};

template <CO2Layout format> struct TransformParams {
  using PARAMS = std::conditional_t<format == CO2Layout::NZ, uint8_t,
                                    std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR> struct FixpipeParamsArch3510 : abi::Fixpipe {
  TransformParams<format>::PARAMS params{};

  constexpr FixpipeParamsArch3510() = default;
  constexpr FixpipeParamsArch3510(sdk::Wide columns, sdk::Wide rows, sdk::Wide srcRows, sdk::Wide dstStep)
      : abi::Fixpipe{columns, rows, srcRows, dstStep} {}

  template <FixpipeConfig config>
  void run(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &src, const abi::Tensor *scales) const {
    static_assert(config.format == format, "the layout of FixpipeParamsArch3510 must be that of the Fixpipe's config");
    abi::Nz2NdBatch batch;
    abi::FixpipeCall request{this, abi::FixpipeForm::Arch3510, format, &batch, 1, scales, !config.isToUB};
    if constexpr (format == CO2Layout::COLUMN_MAJOR) {
      batch = {params.dnNum, params.srcNzMatrixStride, params.dstDnMatrixStride};
      request.srcRowStep = params.srcNzC0Stride;
    } else if constexpr (format == CO2Layout::ROW_MAJOR) {
      batch = params.batch();
    }
    abi::aicore_fixpipe(site, &dst, &src, &request);
  }
};

template <typename T, typename U, FixpipeConfig config = CFG_ROW_MAJOR, template <typename> class Destination,
          typename Parameters = FixpipeParamsV220>
void Fixpipe(const Destination<T> &dst, const LocalTensor<U> &src, const Parameters &params, sdk::Caller at = {}) {
  if constexpr (config.isToUB) sdk::cube::requireOutsideL1(at("Fixpipe"), dst.view);
  params.template run<config>(at("Fixpipe"), dst.view, src.view, nullptr);
}

template <typename T, typename U, FixpipeConfig config = CFG_ROW_MAJOR, typename S = uint64_t, bool = true,
          template <typename> class Destination, typename Parameters = FixpipeParamsV220>
void Fixpipe(const Destination<T> &dst, const LocalTensor<U> &src, const LocalTensor<S> &cbufWorkspace,
             const Parameters &params, sdk::Caller at = {}) {
  static_assert(std::is_same_v<PrimT<S>, uint64_t>, "the scales of Fixpipe must be uint64_t");
  if constexpr (config.isToUB) sdk::cube::requireOutsideL1(at("Fixpipe"), dst.view);
  params.template run<config>(at("Fixpipe"), dst.view, src.view, &cbufWorkspace.view);
}

struct DataCopyCO12DstParams {
  int64_t nSize = 0, mSize = 0, dstStride = 0, srcStride = 0;
  QuantMode_t quantPre = NoQuant;
  int64_t reluPre = 0;
  bool channelSplit = false, nz2ndEn = false;
  int64_t unitFlag = 0, sid = 0, clipReluPre = 0, eltWiseOp = 0;

  constexpr DataCopyCO12DstParams() = default;
  constexpr DataCopyCO12DstParams(sdk::Wide columns, sdk::Wide rows, sdk::Wide dstStep, sdk::Wide srcRows,
                                  QuantMode_t quantisation, sdk::Wide relu, bool splitsChannels, bool toRowMajor)
      : nSize(columns), mSize(rows), dstStride(dstStep), srcStride(srcRows), quantPre(quantisation), reluPre(relu),
        channelSplit(splitsChannels), nz2ndEn(toRowMajor) {}
};

template <typename T, typename U, template <typename> class Destination>
void DataCopy(const Destination<T> &dst, const LocalTensor<U> &src, const DataCopyCO12DstParams &p,
              sdk::Caller at = {}) {
  const abi::Fixpipe params{p.nSize,    p.mSize, p.srcStride, p.dstStride,   p.reluPre,
                            p.quantPre, 0,       p.unitFlag,  p.channelSplit};
  const abi::FixpipeCall request{.params = &params,
                                 .form = abi::FixpipeForm::V220,
                                 .layout = p.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ,
                                 .batch = nullptr,
                                 .clips = p.clipReluPre,
                                 .elementwise = p.eltWiseOp};
  abi::aicore_fixpipe(at("DataCopy"), &dst.view, &src.view, &request);
}

inline void SetFixpipeNz2ndFlag(int64_t ndNum, int64_t srcNdStride, int64_t dstNdStride, sdk::Caller at = {}) {
  sdk::cube::setBatch(at("SetFixpipeNz2ndFlag"), {ndNum, srcNdStride, dstNdStride});
}

inline void SetFixPipeClipRelu(uint64_t config, sdk::Caller at = {}) {
  abi::aicore_configure_stages(at("SetFixPipeClipRelu"), &config, nullptr, 0);
}

template <typename T> void SetFixPipeAddr(const LocalTensor<T> &eleWiseData, int64_t c0ChStride, sdk::Caller at = {}) {
  abi::aicore_configure_stages(at("SetFixPipeAddr"), nullptr, &eleWiseData.view, c0ChStride);
}

inline void SetFixpipePreQuantFlag(uint64_t config, sdk::Caller at = {}) {
  abi::aicore_configure_fixpipe(at("SetFixpipePreQuantFlag"), nullptr, &config);
}

template <typename T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T> &preData, bool isUnitFlag = false, sdk::Caller at = {}) {
  static_assert(!setRelu, "setRelu of SetFixPipeConfig must be false");
  sdk::cube::setScales(at("SetFixPipeConfig"), nullptr, preData.view, isUnitFlag);
}
template <typename T>
void SetFixPipeConfig(const LocalTensor<T> &reluPre, const LocalTensor<T> &quantPre, bool isUnitFlag = false,
                      sdk::Caller at = {}) {
  sdk::cube::setScales(at("SetFixPipeConfig"), &reluPre.view, quantPre.view, isUnitFlag);
}

// The order in which a product's fractals are made changes none of them.
inline void SetMMRowMajor(sdk::Caller at = {}) { abi::aicore_hint(at("SetMMRowMajor"), 0); }
inline void SetMMColumnMajor(sdk::Caller at = {}) { abi::aicore_hint(at("SetMMColumnMajor"), 0); }

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};

enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

struct DataCopyEnhancedParams {
  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  bool isRelu = false;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0, deqTensorAddr = 0;
  uint8_t sidStoreMode = 0, padMode = 0;
};

template <typename T, typename U>
void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const DataCopyParams &params,
              const DataCopyEnhancedParams &enhanced, sdk::Caller at = {}) {
  sdk::cube::copyEnhanced(at("DataCopy"), dst.view, src.view, params.bursts(), enhanced);
}

} // namespace AscendC
