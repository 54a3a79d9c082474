// The softmax family.
#pragma once

#include "aicore/library/abi.h"
#include "aicore/library/forms.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0, oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
  float alpha = 0.9375F;
};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo &shapeInfo, uint32_t /*dataTypeSize1*/,
                                                 uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool isFlashOutputBrc = false) {
  return sdk::library::softmaxTiling(shapeInfo.srcM, shapeInfo.srcK, dataTypeSize2, localWorkSpaceSize,
                                     isFlashOutputBrc);
}

} // namespace AscendC

namespace aicore::sdk::library {

/// Sums and maxima have the type of the data, or are float.
template <typename Statistic, typename Data>
concept StatisticOf = std::is_same_v<Statistic, Data> || std::is_same_v<Statistic, float>;

/// A softmax call, and the site that makes it.
struct SoftmaxCall : Softmax {
  Caller::Named site;

  template <typename Tiling, typename ShapeInfo>
  SoftmaxCall(Caller::Named site, RowFunction function, const Tensor &dst, const Tensor &src, const Tensor *buffer,
              const Tiling &tiling, const ShapeInfo &shapeInfo, bool isNz, bool wantsBasicBlock = false,
              const AscendC::SoftmaxConfig &config = {})
      : Softmax{.function = function, .dst = &dst, .src = &src, .buffer = buffer, .rows = {}, .isNz = isNz},
        site(site) {
    isBasicBlock = wantsBasicBlock;
    isCompact = config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
    chooseShape(site, *this,
                {rowsOf(shapeInfo),
                 rowsOf(tiling),
                 shapeInfo.oriSrcM,
                 {config.oriSrcM, config.oriSrcK},
                 config.isCheckTiling,
                 tiling.outMaxK == 1});
  }

  void run(const Tensor *toSum, const Tensor *toMax) {
    sum = toSum, max = toMax;
    softmax(site, *this);
  }
  SoftmaxCall &after(const Tensor &earlierSum, const Tensor &earlierMax, const Tensor *toExpMax, bool isUpdate) {
    inSum = &earlierSum, inMax = &earlierMax, expMax = toExpMax, updates = isUpdate;
    return *this;
  }
};

} // namespace aicore::sdk::library

namespace AscendC {

#define AICORE_DATA(name) const LocalTensor<D> &name
#define AICORE_STATISTIC(name) const LocalTensor<S> &name
#define AICORE_SHAPE const SoftMaxShapeInfo &softmaxShapeInfo = {}, sdk::Caller at = {}
// A program may give T as either type, so both are deduced.
#define AICORE_OPTIONS(...) template <typename T = void, __VA_ARGS__, typename D, sdk::library::StatisticOf<D> S>
#define AICORE_LAYOUT                                                                                                  \
  bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,                                  \
       SoftmaxConfig config = SOFTMAX_DEFAULT_CFG
#define AICORE_SHAPED(Name, function, buffer, ...)                                                                     \
  sdk::library::SoftmaxCall(at(#Name), sdk::library::RowFunction::function, dst.view, src.view, buffer, tiling,        \
                            __VA_ARGS__)
#define AICORE_CALL(Name, ...) (AICORE_RESERVED(Name, isReuseSource), AICORE_SHAPED(Name, __VA_ARGS__))

#define AICORE_SOFTMAX(BUFFER, buffer)                                                                                 \
  AICORE_OPTIONS(AICORE_LAYOUT)                                                                                        \
  void SoftMax(AICORE_DATA(dst), AICORE_STATISTIC(sum), AICORE_STATISTIC(max), AICORE_DATA(src),                       \
               BUFFER() const SoftMaxTiling &tiling, AICORE_SHAPE) {                                                   \
    AICORE_CALL(SoftMax, Softmax, buffer, softmaxShapeInfo, isDataFormatNZ, isBasicBlock, config)                      \
        .run(&sum.view, &max.view);                                                                                    \
  }                                                                                                                    \
  template <typename D, bool isReuseSource = false, bool isBasicBlock = false,                                         \
            SoftmaxConfig config = SOFTMAX_DEFAULT_CFG>                                                                \
  void SoftMax(AICORE_DATA(dst), AICORE_DATA(src), BUFFER() const SoftMaxTiling &tiling, AICORE_SHAPE) {               \
    AICORE_CALL(SoftMax, Softmax, buffer, softmaxShapeInfo, false, isBasicBlock, config).run(nullptr, nullptr);        \
  }                                                                                                                    \
  AICORE_OPTIONS(AICORE_LAYOUT)                                                                                        \
  void SimpleSoftMax(AICORE_DATA(dst), AICORE_STATISTIC(inSum), AICORE_STATISTIC(inMax), AICORE_DATA(src),             \
                     BUFFER() const SoftMaxTiling &tiling, AICORE_SHAPE) {                                             \
    AICORE_CALL(SimpleSoftMax, SimpleSoftmax, buffer, softmaxShapeInfo, isDataFormatNZ, isBasicBlock, config)          \
        .after(inSum.view, inMax.view, nullptr, false)                                                                 \
        .run(nullptr, nullptr);                                                                                        \
  }
AICORE_BOTH_FORMS(AICORE_SOFTMAX)

template <typename D, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(AICORE_DATA(dst), AICORE_DATA(sum), AICORE_DATA(max), AICORE_DATA(src),
                const LocalTensor<uint8_t> &sharedTmpBuffer, const LogSoftMaxTiling &tiling, AICORE_SHAPE) {
  AICORE_CALL(LogSoftMax, LogSoftmax, &sharedTmpBuffer.view, softmaxShapeInfo, isDataFormatNZ)
      .run(&sum.view, &max.view);
}

#define AICORE_FLASH_OPERANDS                                                                                          \
  AICORE_STATISTIC(sum), AICORE_STATISTIC(max), AICORE_DATA(src), AICORE_DATA(expMax), AICORE_STATISTIC(inSum),        \
      AICORE_STATISTIC(inMax)
#define AICORE_FLASH(BUFFER, buffer)                                                                                   \
  AICORE_OPTIONS(bool isReuseSource = false, bool isBasicBlock = false)                                                \
  void SoftmaxFlash(AICORE_DATA(dst), AICORE_FLASH_OPERANDS, BUFFER() const SoftMaxTiling &tiling,                     \
                    bool isUpdate = false, AICORE_SHAPE) {                                                             \
    AICORE_CALL(SoftmaxFlash, Flash, buffer, softmaxShapeInfo, false, isBasicBlock)                                    \
        .after(inSum.view, inMax.view, &expMax.view, isUpdate)                                                         \
        .run(&sum.view, &max.view);                                                                                    \
  }                                                                                                                    \
  AICORE_OPTIONS(bool isUpdate = false, AICORE_LAYOUT)                                                                 \
  void SoftmaxFlashV2(AICORE_DATA(dst), AICORE_FLASH_OPERANDS, BUFFER() const SoftMaxTiling &tiling, AICORE_SHAPE) {   \
    auto call = AICORE_CALL(SoftmaxFlashV2, FlashV2, buffer, softmaxShapeInfo, isDataFormatNZ, isBasicBlock, config);  \
    call.after(inSum.view, inMax.view, &expMax.view, isUpdate).run(&sum.view, &max.view);                              \
  }                                                                                                                    \
  AICORE_OPTIONS(bool isUpdate = false, AICORE_LAYOUT)                                                                 \
  void SoftmaxFlashV2(AICORE_DATA(dst), AICORE_STATISTIC(outReduceMax), AICORE_FLASH_OPERANDS,                         \
                      BUFFER() const SoftMaxTiling &tiling, AICORE_SHAPE) {                                            \
    auto call = AICORE_CALL(SoftmaxFlashV2, FlashV2, buffer, softmaxShapeInfo, false, isBasicBlock, config);           \
    AICORE_RESERVED(SoftmaxFlashV2, isDataFormatNZ);                                                                   \
    call.ownMax = &outReduceMax.view;                                                                                  \
    call.after(inSum.view, inMax.view, &expMax.view, isUpdate).run(&sum.view, &max.view);                              \
  }                                                                                                                    \
  template <typename D, typename S, bool isUpdate = false, AICORE_LAYOUT>                                              \
  void SoftmaxFlashV3(AICORE_DATA(dst), AICORE_STATISTIC(mean), AICORE_STATISTIC(sum), AICORE_STATISTIC(max),          \
                      AICORE_DATA(src), AICORE_DATA(expMax), AICORE_STATISTIC(inMean), AICORE_STATISTIC(inSum),        \
                      AICORE_STATISTIC(inMax), BUFFER() const SoftMaxTiling &tiling, const SoftMaxParams &params,      \
                      sdk::Caller at = {}) {                                                                           \
    auto call = AICORE_CALL(SoftmaxFlashV3, FlashV3, buffer, params, false, false, config);                            \
    AICORE_RESERVED(SoftmaxFlashV3, isBasicBlock), AICORE_RESERVED(SoftmaxFlashV3, isDataFormatNZ);                    \
    abi::aicore_require_range(call.site, "oriSrcM", params.oriSrcM, params.srcM, params.srcM, "");                     \
    call.mean = &mean.view, call.inMean = &inMean.view;                                                                \
    call.loopCount = params.loopCnt, call.parts = params.splitMeanCnt, call.alpha = params.alpha;                      \
    call.after(inSum.view, inMax.view, &expMax.view, isUpdate).run(&sum.view, &max.view);                              \
  }
AICORE_BOTH_FORMS(AICORE_FLASH)

#define AICORE_GRADIENT(BUFFER, buffer)                                                                                \
  template <typename D, bool isReuseSource = false, bool isDataFormatNZ = false>                                       \
  void SoftmaxGrad(AICORE_DATA(dst), AICORE_DATA(grad), AICORE_DATA(src), BUFFER() const SoftMaxTiling &tiling,        \
                   bool isFront = false, AICORE_SHAPE) {                                                               \
    const auto call = AICORE_CALL(SoftmaxGrad, Gradient, buffer, softmaxShapeInfo, isDataFormatNZ);                    \
    sdk::library::softmaxGradient(call.site, call, grad.view, isFront);                                                \
  }                                                                                                                    \
  template <typename D, bool isBasicBlock = false, bool isDataFormatNZ = false>                                        \
  void SoftmaxGradFront(AICORE_DATA(dst), AICORE_DATA(grad), AICORE_DATA(src), BUFFER() const SoftMaxTiling &tiling,   \
                        AICORE_SHAPE) {                                                                                \
    const auto call =                                                                                                  \
        AICORE_SHAPED(SoftmaxGradFront, Gradient, buffer, softmaxShapeInfo, isDataFormatNZ, isBasicBlock);             \
    sdk::library::softmaxGradient(call.site, call, grad.view, true);                                                   \
  }
AICORE_BOTH_FORMS(AICORE_GRADIENT)

template <typename D, typename S, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(AICORE_DATA(softMaxRes), AICORE_STATISTIC(max), uint32_t from, sdk::library::Plain<D> to,
                      const SoftMaxShapeInfo &softmaxShapeInfo, sdk::Caller at = {}) {
  return sdk::library::replaceRows(at("AdjustSoftMaxRes"), softMaxRes.view, max.view, from, to,
                                   sdk::library::rowsOf(softmaxShapeInfo), softmaxShapeInfo.oriSrcM, stepSizeMode != 0,
                                   isDataFormatNZ);
}

#undef AICORE_DATA
#undef AICORE_STATISTIC
#undef AICORE_SHAPE
#undef AICORE_OPTIONS
#undef AICORE_LAYOUT
#undef AICORE_SHAPED
#undef AICORE_CALL
#undef AICORE_SOFTMAX
#undef AICORE_FLASH_OPERANDS
#undef AICORE_FLASH
#undef AICORE_GRADIENT

} // namespace AscendC
