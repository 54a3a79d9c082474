// The cube calls that only the 310P still has: whole products from L1, and compressed weights.
#pragma once

#include "aicore/ascendc/cube.h"

namespace AscendC {

enum class LoopMode { MODE_NM, MODE_MN, MODE_KM, MODE_KN };

struct GemmTiling {
  const uint32_t blockSize = 16;
  LoopMode loopMode = LoopMode::MODE_NM;
  uint32_t mNum = 0, nNum = 0, kNum = 0, roundM = 0, roundN = 0, roundK = 0, c0Size = 32, dtypeSize = 1;
  uint32_t mBlockNum = 0, nBlockNum = 0, kBlockNum = 0, mIterNum = 0, nIterNum = 0, kIterNum = 0;
  uint32_t mTileBlock = 0, nTileBlock = 0, kTileBlock = 0, kTailBlock = 0, mTailBlock = 0, nTailBlock = 0;
  bool kHasTail = false, mHasTail = false, nHasTail = false, kHasTailEle = false;
  uint32_t kTailEle = 0;
};

struct Conv2dTilling : GemmTiling {
  uint32_t dTypeSize = 1, strideH = 0, strideW = 0, dilationH = 0, dilationW = 0, hi = 0, wi = 0, ho = 0, wo = 0;
  uint32_t height = 0, width = 0, howo = 0, mTileNums = 0, mTailNums = 0;
};

inline constexpr int32_t CONV2D_IMG_SIZE = 2, CONV2D_KERNEL_SIZE = 2, CONV2D_STRIDE = 2, CONV2D_PAD = 4,
                         CONV2D_DILATION = 2;

struct Conv2dParams {
  uint32_t imgShape[CONV2D_IMG_SIZE];
  // Its page has both names.
  union {
    uint32_t kernelShapeIn[CONV2D_KERNEL_SIZE], kernelShape[CONV2D_KERNEL_SIZE];
  };
  uint32_t stride[CONV2D_STRIDE], cin, cout, padList[CONV2D_PAD], dilation[CONV2D_DILATION], initY, partialSum;
};

} // namespace AscendC

namespace aicore::sdk::cube {

inline void requireOlderCube(const abi::Site *site) {
  if (!abi::aicore_chip_has(abi::Feature::Load3DV1) || !abi::aicore_chip_has(abi::Feature::Load3DV2))
    abi::aicore_wrong_chip(site);
}

AscendC::GemmTiling tileProduct(const abi::Site *site, abi::Type type, int64_t m, int64_t k, int64_t n);
AscendC::Conv2dTilling tileConvolution(const abi::Site *site, abi::Type type, const AscendC::Conv2dParams &params);
void multiplyFromL1(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &a, const abi::Tensor &b,
                    int64_t m, int64_t k, int64_t n, const AscendC::GemmTiling &tiling, bool staysInL0C,
                    int64_t fromZero);
void convolve(const abi::Site *site, const abi::Tensor &dst, const abi::Tensor &image, const abi::Tensor &weights,
              const AscendC::Conv2dParams &params, const AscendC::Conv2dTilling &tiling);
void loadUnzipIndex(const abi::Site *site, const abi::Tensor &table, int64_t entries);
void loadCompressed(const abi::Site *site, const abi::Tensor &dst);

} // namespace aicore::sdk::cube

namespace AscendC {

template <typename T> GemmTiling GetGemmTiling(int64_t m, int64_t k, int64_t n, sdk::Caller at = {}) {
  return sdk::cube::tileProduct(at("GetGemmTiling"), sdk::typeOf<T>(), m, k, n);
}

template <typename T, typename U, typename S>
void Gemm(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<S> &src1, int64_t m, int64_t k,
          int64_t n, const GemmTiling &tiling, bool partialsum = true, int32_t initValue = 0, sdk::Caller at = {}) {
  sdk::cube::multiplyFromL1(at("Gemm"), dst.view, src0.view, src1.view, m, k, n, tiling, partialsum, initValue);
}

template <typename T> Conv2dTilling GetConv2dTiling(const Conv2dParams &params, sdk::Caller at = {}) {
  return sdk::cube::tileConvolution(at("GetConv2dTiling"), sdk::typeOf<T>(), params);
}

template <typename T, typename U>
void Conv2D(const LocalTensor<T> &dst, const LocalTensor<U> &featureMap, const LocalTensor<U> &weight,
            const Conv2dParams &params, const Conv2dTilling &tiling, sdk::Caller at = {}) {
  sdk::cube::convolve(at("Conv2D"), dst.view, featureMap.view, weight.view, params, tiling);
}

template <typename T = int8_t, bool = true>
void LoadUnzipIndex(const GlobalTensor<T> &src, int64_t numOfIndexTabEntry, sdk::Caller at = {}) {
  static_assert(std::is_same_v<PrimT<T>, int8_t>, "src of LoadUnzipIndex must be int8_t");
  sdk::cube::loadUnzipIndex(at("LoadUnzipIndex"), src.view, numOfIndexTabEntry);
}

template <typename T>
void LoadDataUnzip(const LocalTensor<T> &dst, const GlobalTensor<T> & /*src*/, sdk::Caller at = {}) {
  sdk::cube::loadCompressed(at("LoadDataUnzip"), dst.view);
}

} // namespace AscendC
