// The norms, their gradients, and running moments.
#pragma once

#include "aicore/library/abi.h"
#include "aicore/library/forms.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM{};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM{}, NLCFG_NOBETA{.isNoBeta = true}, NLCFG_NOGAMMA{.isNoGamma = true},
    NLCFG_NOOPT{.isNoBeta = true, .isNoGamma = true};

struct LayerNormPara {
  /// An example in the manual gives only two lengths.
  uint32_t aLength = 0, rLength = 0, rLengthWithPadding = rLength;
};
using NormalizePara = LayerNormPara;

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{};
struct WelfordUpdateParam {
  uint32_t rnLength, abLength, abComputeLength;
  float nRec;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{};
struct WelfordFinalizePara {
  uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
  float abRec, rRec, rRecWithCorrection = 0;
};

} // namespace AscendC

namespace aicore::sdk::library {

inline float varianceShare(const Site *site, AscendC::WelfordFinalizeConfig config,
                           const AscendC::WelfordFinalizePara &para) {
  if (config.isCorrection) requireOption(site, "isCorrection", Offered::WithRegisters);
  return config.isCorrection ? para.rRecWithCorrection : para.rRec;
}

/// A call with counts does not use the head and the tail, so it may leave them 0.
inline void checkHeadAndTail(const Site *site, const AscendC::WelfordFinalizePara &para, bool hasCounts) {
  const int64_t length = int64_t{para.headCountLength} + para.tailCountLength;
  if (hasCounts && length == 0) return;
  const abi::Outcome outcome = hasCounts ? abi::Outcome::Warning : abi::Outcome::Stop;
  reportRange(site, "headCountLength + tailCountLength", length, para.abLength, para.abLength, outcome);
  if (para.tailCount == 0 && !abi::aicore_chip_has(abi::Feature::VectorFunctions))
    reportRange(site, "para.tailCountLength", para.tailCountLength, 0, 0, outcome);
}

} // namespace aicore::sdk::library

namespace AscendC {

#define AICORE_DATA(name) const LocalTensor<T> &name
#define AICORE_FLOATS(name) const LocalTensor<float> &name
#define AICORE_WEIGHTS const LocalTensor<U> &gamma, const LocalTensor<U> &beta
#define AICORE_REUSE(Name, reuses) sdk::library::requireReusable(at(#Name), reuses, sdk::typeOf<T>())
#define AICORE_ONLY(Name, option, allowed)                                                                             \
  abi::aicore_require_range(at(#Name), #option, static_cast<int64_t>(option), allowed, allowed, "")
#define AICORE_BY_PARAMETERS(buffer)                                                                                   \
  sdk::library::Norm call{&dst.view,                                                                                   \
                          &src.view,                                                                                   \
                          config.isNoGamma ? nullptr : &gamma.view,                                                    \
                          config.isNoBeta ? nullptr : &beta.view,                                                      \
                          buffer,                                                                                      \
                          epsilon,                                                                                     \
                          {para.aLength, para.rLengthWithPadding, para.rLength}};                                      \
  call.takesBFloat16 = true, call.worksInPlace = false

#define AICORE_NORMS(BUFFER, buffer)                                                                                   \
  template <typename T, bool isReuseSource = false>                                                                    \
  void LayerNorm(AICORE_DATA(dst), AICORE_DATA(mean), AICORE_DATA(variance), AICORE_DATA(src), AICORE_DATA(gamma),     \
                 AICORE_DATA(beta), BUFFER() sdk::library::Plain<T> epsilon, const LayerNormTiling &tiling,            \
                 sdk::Caller at = {}) {                                                                                \
    AICORE_REUSE(LayerNorm, isReuseSource);                                                                            \
    sdk::library::normalise(at("LayerNorm"), {&dst.view, &src.view, &gamma.view, &beta.view, buffer, epsilon,          \
                                              sdk::library::rowsOf(tiling), &mean.view, &variance.view});              \
  }                                                                                                                    \
  template <typename U, typename T, bool isReuseSource = false, LayerNormConfig config = LNCFG_NORM>                   \
  void LayerNorm(AICORE_DATA(dst), AICORE_FLOATS(mean), AICORE_FLOATS(rstd), AICORE_DATA(src), AICORE_WEIGHTS,         \
                 float epsilon, BUFFER() const LayerNormPara &para, const LayerNormSeparateTiling &tiling,             \
                 sdk::Caller at = {}) {                                                                                \
    AICORE_BY_PARAMETERS(buffer);                                                                                      \
    AICORE_ONLY(LayerNorm, config.isOnlyOutput, 0), AICORE_RESERVED(LayerNorm, isReuseSource);                         \
    if (!config.isOutputRstd)                                                                                          \
      sdk::library::requireOption(at("LayerNorm"), "isOutputRstd=false", sdk::library::Offered::WithRegisters);        \
    call.mean = &mean.view, call.tiled = {tiling.aLength, tiling.rLength};                                             \
    (config.isOutputRstd ? call.inverseDeviation : call.variance) = &rstd.view;                                        \
    sdk::library::normalise(at("LayerNorm"), call);                                                                    \
  }                                                                                                                    \
  template <typename U, typename T, bool isReuseSource = false, NormalizeConfig config = NLCFG_NORM>                   \
  void Normalize(AICORE_DATA(dst), AICORE_FLOATS(rstd), AICORE_FLOATS(mean), AICORE_FLOATS(variance),                  \
                 AICORE_DATA(src), AICORE_WEIGHTS, BUFFER() float epsilon, const NormalizePara &para,                  \
                 sdk::Caller at = {}) {                                                                                \
    AICORE_BY_PARAMETERS(buffer);                                                                                      \
    call.inMean = &mean.view, call.inVariance = &variance.view;                                                        \
    call.inverseDeviation = &rstd.view, call.fixedRows = config.aLength;                                               \
    AICORE_ONLY(Normalize, config.isOnlyOutput, 0), AICORE_ONLY(Normalize, config.reducePattern, 0);                   \
    AICORE_RESERVED(Normalize, isReuseSource);                                                                         \
    sdk::library::normalise(at("Normalize"), call);                                                                    \
  }                                                                                                                    \
  template <typename T, bool isBasicBlock = false>                                                                     \
  void RmsNorm(AICORE_DATA(dst), AICORE_DATA(src), AICORE_DATA(gamma), BUFFER() sdk::library::Plain<T> epsilon,        \
               const RmsNormTiling &tiling, sdk::Caller at = {}) {                                                     \
    sdk::library::Norm call{                                                                                           \
        &dst.view, &src.view, &gamma.view, nullptr, buffer, epsilon, sdk::library::rowsOf(tiling)};                    \
    call.isBasicBlock = isBasicBlock;                                                                                  \
    sdk::library::normalise(at("RmsNorm"), call);                                                                      \
  }                                                                                                                    \
  /* In the manual's example, `rstd` receives the variance. */                                                         \
  template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>                                            \
  void DeepNorm(AICORE_DATA(dst), AICORE_DATA(mean), AICORE_DATA(rstd), AICORE_DATA(src), AICORE_DATA(gx),             \
                AICORE_DATA(beta), AICORE_DATA(gamma), BUFFER() sdk::library::Plain<T> alpha,                          \
                sdk::library::Plain<T> epsilon, const DeepNormTiling &tiling, sdk::Caller at = {}) {                   \
    sdk::library::Norm call{                                                                                           \
        &dst.view,  &src.view, &gamma.view, &beta.view, buffer, epsilon, sdk::library::rowsOf(tiling),                 \
        &mean.view, &rstd.view};                                                                                       \
    call.residual = &gx.view, call.alpha = alpha, call.worksInPlace = isReuseSrc, call.isBasicBlock = isBasicBlock;    \
    AICORE_REUSE(DeepNorm, isReuseSrc);                                                                                \
    sdk::library::normalise(at("DeepNorm"), call);                                                                     \
  }
AICORE_BOTH_FORMS(AICORE_NORMS)

#define AICORE_WITH_MOMENTS                                                                                            \
  AICORE_DATA(dst), AICORE_DATA(mean), AICORE_DATA(variance), AICORE_DATA(src), AICORE_DATA(gamma), AICORE_DATA(beta)
#define AICORE_OTHER_AXES(BUFFER, buffer)                                                                              \
  template <typename T, bool isReuseSource = false>                                                                    \
  void GroupNorm(AICORE_WITH_MOMENTS, BUFFER() sdk::library::Plain<T> epsilon, const GroupNormTiling &tiling,          \
                 sdk::Caller at = {}) {                                                                                \
    const int64_t groups = tiling.g, parts = groups != 0 && tiling.c % groups == 0 ? tiling.c / groups : 0;            \
    sdk::library::Norm call{&dst.view,                                                                                 \
                            &src.view,                                                                                 \
                            &gamma.view,                                                                               \
                            &beta.view,                                                                                \
                            buffer,                                                                                    \
                            epsilon,                                                                                   \
                            {tiling.n * groups, parts * tiling.hw, parts * tiling.hw},                                 \
                            &mean.view,                                                                                \
                            &variance.view};                                                                           \
    call.channels = tiling.c, call.parts = parts;                                                                      \
    AICORE_REUSE(GroupNorm, isReuseSource);                                                                            \
    sdk::library::normalise(at("GroupNorm"), call);                                                                    \
  }                                                                                                                    \
  template <typename T, bool isReuseSource = false, bool isBasicBlock = false>                                         \
  void BatchNorm(AICORE_WITH_MOMENTS, BUFFER() sdk::library::Plain<T> epsilon, const BatchNormTiling &tiling,          \
                 sdk::Caller at = {}) {                                                                                \
    AICORE_RESERVED(BatchNorm, isReuseSource);                                                                         \
    if (isBasicBlock) sdk::library::requireBasicBlock(at("BatchNorm"), tiling.originalBLength, tiling.meanVarSize);    \
    sdk::library::normaliseBatch(at("BatchNorm"), {&dst.view, &src.view, &gamma.view, &beta.view, buffer, epsilon,     \
                                                   sdk::library::rowsOf(tiling), &mean.view, &variance.view});         \
  }
AICORE_BOTH_FORMS(AICORE_OTHER_AXES)

#define AICORE_GRADIENTS(BUFFER, buffer)                                                                               \
  template <typename T, bool isReuseSource = false>                                                                    \
  void LayerNormGrad(AICORE_DATA(pdX), AICORE_DATA(resForGamma), AICORE_DATA(dy), AICORE_DATA(x),                      \
                     AICORE_DATA(variance), AICORE_DATA(mean), AICORE_DATA(gamma),                                     \
                     BUFFER() sdk::library::Plain<T> epsilon, const LayerNormGradTiling &tiling,                       \
                     const LayerNormGradShapeInfo &shapeInfo = {}, sdk::Caller at = {}) {                              \
    AICORE_ONLY(LayerNormGrad, shapeInfo.dataFormat, 0), AICORE_REUSE(LayerNormGrad, isReuseSource);                   \
    sdk::library::Norm call{&pdX.view, &x.view, &gamma.view, nullptr, buffer, epsilon, sdk::library::rowsOf(tiling)};  \
    call.inMean = &mean.view, call.inVariance = &variance.view;                                                        \
    sdk::library::normGradient(at("LayerNormGrad"), call, dy.view, resForGamma.view);                                  \
  }                                                                                                                    \
  template <typename T, bool isReuseSource = false>                                                                    \
  void LayerNormGradBeta(AICORE_DATA(pdGamma), AICORE_DATA(pdBeta), AICORE_DATA(resForGamma), AICORE_DATA(dy),         \
                         BUFFER() const LayerNormGradBetaTiling &tiling, sdk::Caller at = {}) {                        \
    AICORE_REUSE(LayerNormGradBeta, isReuseSource);                                                                    \
    sdk::library::sumWeightGradients(at("LayerNormGradBeta"), pdGamma.view, pdBeta.view, resForGamma.view, dy.view,    \
                                     buffer, sdk::library::rowsOf(tiling));                                            \
  }
AICORE_BOTH_FORMS(AICORE_GRADIENTS)

#define AICORE_RUNNING(U)                                                                                              \
  const LocalTensor<U> &mean, const LocalTensor<U> &variance, const LocalTensor<U> &inMean,                            \
      const LocalTensor<U> &inVariance
#define AICORE_MOMENTS(buffer) {mean.view, variance.view, inMean.view, inVariance.view, buffer, para.abLength}
#define AICORE_WELFORD(BUFFER, buffer)                                                                                 \
  template <typename T, typename U = float, bool isReuseSource = false,                                                \
            WelfordUpdateConfig config = WFUPDATE_DEFAULT_CFG>                                                         \
  void WelfordUpdate(AICORE_RUNNING(U), AICORE_DATA(x), BUFFER() const WelfordUpdateParam &para,                       \
                     sdk::Caller at = {}) {                                                                            \
    AICORE_ONLY(WelfordUpdate, para.rnLength, 1);                                                                      \
    sdk::library::updateMoments(at("WelfordUpdate"), AICORE_MOMENTS(buffer), x.view, para.abComputeLength, para.nRec,  \
                                config.isInplace, isReuseSource);                                                      \
  }                                                                                                                    \
  template <bool isReuseSource = false, WelfordFinalizeConfig config = WFFINALIZE_DEFAULT_CFG>                         \
  void WelfordFinalize(AICORE_RUNNING(float), BUFFER() const WelfordFinalizePara &para, sdk::Caller at = {}) {         \
    AICORE_RESERVED(WelfordFinalize, isReuseSource);                                                                   \
    sdk::library::checkHeadAndTail(at("WelfordFinalize"), para, false);                                                \
    const bool hasTail = para.tailCount != 0 && para.tailCountLength != 0;                                             \
    const double head = hasTail ? para.headCount : para.rnLength, tail = para.tailCount;                               \
    sdk::library::joinMoments(at("WelfordFinalize"), AICORE_MOMENTS(buffer),                                           \
                              {nullptr, head, tail, hasTail ? para.headCountLength : para.abLength},                   \
                              hasTail ? para.rRec : para.abRec / static_cast<float>(head),                             \
                              sdk::library::varianceShare(at("WelfordFinalize"), config, para));                       \
  }                                                                                                                    \
  template <bool isReuseSource = false, WelfordFinalizeConfig config = WFFINALIZE_DEFAULT_CFG>                         \
  void WelfordFinalize(AICORE_RUNNING(float), const LocalTensor<int32_t> &counts,                                      \
                       BUFFER() const WelfordFinalizePara &para, sdk::Caller at = {}) {                                \
    AICORE_RESERVED(WelfordFinalize, isReuseSource);                                                                   \
    sdk::library::checkHeadAndTail(at("WelfordFinalize"), para, true);                                                 \
    sdk::library::joinMoments(at("WelfordFinalize"), AICORE_MOMENTS(buffer), {&counts.view}, para.rRec,                \
                              sdk::library::varianceShare(at("WelfordFinalize"), config, para));                       \
  }
AICORE_BOTH_FORMS(AICORE_WELFORD)

#undef AICORE_DATA
#undef AICORE_FLOATS
#undef AICORE_WEIGHTS
#undef AICORE_REUSE
#undef AICORE_ONLY
#undef AICORE_BY_PARAMETERS
#undef AICORE_NORMS
#undef AICORE_WITH_MOMENTS
#undef AICORE_OTHER_AXES
#undef AICORE_GRADIENTS
#undef AICORE_RUNNING
#undef AICORE_MOMENTS
#undef AICORE_WELFORD

} // namespace AscendC
