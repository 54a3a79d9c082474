// The 950's quantisation by tensor, channel, token and group.
#pragma once

#include "aicore/library/quantisation.h"

namespace aicore::sdk::library {

/// A tensor of scales or offsets, or one number.
template <typename T> Argument scalesOf(const T &given) {
  if constexpr (kIsTensor<T>) return argument(given);
  else return argument<T>(given);
}

struct ScaledShape {
  uint32_t m, n, groupSize = 0;
};
struct CountedScaledShape {
  uint32_t m, n, calCount, groupSize = 0;
};

} // namespace aicore::sdk::library

namespace AscendC {

using QuantizePolicy = sdk::library::ScalingPolicy;
using DequantizePolicy = QuantizePolicy;
using AntiQuantizePolicy = QuantizePolicy;
using AscendQuantPolicy = QuantizePolicy;
using AscendDeQuantPolicy = QuantizePolicy;
using AscendAntiQuantPolicy = QuantizePolicy;
using QuantizeParams = sdk::library::ScaledShape;
using DequantizeParams = QuantizeParams;
using AntiQuantizeParams = QuantizeParams;
using AscendQuantParam = sdk::library::CountedScaledShape;
using AscendDeQuantParam = AscendQuantParam;
using AscendAntiQuantParam = AscendQuantParam;

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};
struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
using AntiQuantizeConfig = DequantizeConfig;
struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};
struct AscendAntiQuantConfig {
  bool hasOffset, isTranspose;
  int32_t kDim = 1;
};

#define AICORE_APPLY(Name, direction, policy, buffer, ...)                                                             \
  sdk::library::applyScales(at(#Name),                                                                                 \
                            {sdk::library::Scaling::direction, policy, dst.view, src.view,                             \
                             sdk::library::scalesOf(scale), sdk::library::scalesOf(offset), buffer, __VA_ARGS__})
#define AICORE_ENDS_OF_SCALING const LocalTensor<D> &dst, const LocalTensor<S> &src

#define AICORE_SHARED_SCALES(BUFFER, buffer)                                                                           \
  template <QuantizeConfig config, typename D, typename S, typename Scale, typename Offset>                            \
  void Quantize(AICORE_ENDS_OF_SCALING, BUFFER() const Scale &scale, const Offset &offset,                             \
                const QuantizeParams &params, sdk::Caller at = {}) {                                                   \
    AICORE_APPLY(Quantize, Quantise, config.policy, buffer, {params.m, params.n}, params.groupSize, config.kDim,       \
                 config.hasOffset, config.roundMode);                                                                  \
  }                                                                                                                    \
  template <DequantizeConfig config, typename D, typename S, typename Scale, typename Offset>                          \
  void Dequantize(AICORE_ENDS_OF_SCALING, const Scale &scale, const Offset &offset,                                    \
                  BUFFER() const DequantizeParams &params, sdk::Caller at = {}) {                                      \
    AICORE_APPLY(Dequantize, Dequantise, config.policy, buffer, {params.m, params.n}, params.groupSize, config.kDim,   \
                 config.hasOffset);                                                                                    \
  }                                                                                                                    \
  template <AntiQuantizeConfig config, typename D, typename S, typename Scale, typename Offset>                        \
  void AntiQuantize(AICORE_ENDS_OF_SCALING, const Scale &scale, const Offset &offset,                                  \
                    BUFFER() const AntiQuantizeParams &params, sdk::Caller at = {}) {                                  \
    AICORE_APPLY(AntiQuantize, AntiQuantise, config.policy, buffer, {params.m, params.n}, params.groupSize,            \
                 config.kDim, config.hasOffset);                                                                       \
  }                                                                                                                    \
  template <typename D, typename S, typename T, bool isReuseSource, AscendQuantConfig config,                          \
            AscendQuantPolicy policy, typename Offset>                                                                 \
  void AscendQuant(AICORE_ENDS_OF_SCALING, BUFFER() const LocalTensor<T> &scale, const Offset &given,                  \
                   const AscendQuantParam &para, sdk::Caller at = {}) {                                                \
    const std::conditional_t<sdk::kIsTensor<Offset>, Offset, T> offset(given);                                         \
    AICORE_RESERVED(AscendQuant, isReuseSource);                                                                       \
    AICORE_APPLY(AscendQuant, Quantise, policy, buffer, {para.m, para.n}, para.groupSize, config.kDim,                 \
                 config.hasOffset, config.roundMode, para.calCount);                                                   \
  }                                                                                                                    \
  template <typename D, typename S, typename T, AscendDeQuantConfig config, AscendDeQuantPolicy policy>                \
  void AscendDequant(AICORE_ENDS_OF_SCALING, const LocalTensor<T> &scale, const LocalTensor<T> &offset,                \
                     BUFFER() const AscendDeQuantParam &para, sdk::Caller at = {}) {                                   \
    AICORE_APPLY(AscendDequant, Dequantise, policy, buffer, {para.m, para.n}, para.groupSize, config.kDim,             \
                 config.hasOffset, {}, para.calCount);                                                                 \
  }                                                                                                                    \
  template <typename D, typename S, typename T, AscendAntiQuantConfig config, AscendAntiQuantPolicy policy>            \
  void AscendAntiQuant(AICORE_ENDS_OF_SCALING, const LocalTensor<T> &scale, const LocalTensor<T> &offset,              \
                       BUFFER() const AscendAntiQuantParam &para, sdk::Caller at = {}) {                               \
    AICORE_APPLY(AscendAntiQuant, AntiQuantise, policy, buffer, {para.m, para.n}, para.groupSize,                      \
                 config.isTranspose ? 1 - config.kDim : config.kDim, config.hasOffset, {}, para.calCount);             \
  }                                                                                                                    \
  /* Four-bit floats in groups of 32 along k. The source's size gives its other axis. */                               \
  template <typename S, typename D, bool isTranspose>                                                                  \
  void AscendAntiQuant(AICORE_ENDS_OF_SCALING, const LocalTensor<fp8_e8m0_t> &scale, BUFFER() int64_t k,               \
                       const AntiQuantShapeInfo & /*shapeInfo*/ = {}, sdk::Caller at = {}) {                           \
    const int64_t side = 2 * src.view.bytes / std::max<int64_t>(k, 1);                                                 \
    const float offset = 0;                                                                                            \
    AICORE_APPLY(AscendAntiQuant, AntiQuantise, QuantizePolicy::PER_GROUP, buffer,                                     \
                 {isTranspose ? side : k, isTranspose ? k : side}, 32, isTranspose, false);                            \
  }
AICORE_BOTH_FORMS(AICORE_SHARED_SCALES)

#undef AICORE_SHARED_SCALES
#undef AICORE_ENDS_OF_SCALING
#undef AICORE_APPLY

} // namespace AscendC
