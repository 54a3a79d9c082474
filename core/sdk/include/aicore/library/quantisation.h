// Quantisation by tensor and by channel. shared_scales.h has the forms of the 950.
#pragma once

#include "aicore/library/forms.h"

namespace AscendC {

struct AscendQuantConfig {
  uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
  /// For the forms that take a policy.
  bool hasOffset = false;
  int32_t kDim = 1;
  RoundMode roundMode = RoundMode::CAST_RINT;

  constexpr AscendQuantConfig() = default;
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets = 1, uint32_t scales = 0, uint32_t workBytes = 0)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(workBytes), hasOffset(count != 0),
        kDim(static_cast<int32_t>(offsets)) {}
  template <std::same_as<bool> Flag>
  constexpr AscendQuantConfig(Flag offsets, int32_t axis, RoundMode mode = RoundMode::CAST_RINT)
      : hasOffset(offsets), kDim(axis), roundMode(mode) {}
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };
struct DequantParams {
  uint32_t m, n, calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

} // namespace AscendC

namespace aicore::sdk::library {

/// A config that is filled in takes the place of the arguments.
inline QuantisedCounts countsOf(const AscendC::AscendQuantConfig &config, QuantisedCounts given) {
  if (config.calcCount == 0 || config.workLocalSize == 0) return given;
  given.all = config.calcCount, given.bufferBytes = config.workLocalSize;
  if (config.scaleCount != 0) given.scales = config.scaleCount, given.offsets = config.offsetCount;
  return given;
}
/// For the form that takes any destination, and no config.
inline QuantisedCounts countsOf(std::nullptr_t, QuantisedCounts given) {
  given.takesAnyType = true;
  return given;
}

} // namespace aicore::sdk::library

namespace AscendC {

#define AICORE_ARGUMENT(Type, name) sdk::library::argument<Type>(name)
#define AICORE_COUNT(name) sdk::library::Count name = {}
#define AICORE_TO_INT8()                                                                                               \
  template <typename T, bool isReuseSource = false, AscendQuantConfig config = ASCEND_QUANT_DEFAULT_CFG>
#define AICORE_TO_ANY() template <typename D, typename T, bool isReuseSource = false, std::nullptr_t config = nullptr>

#define AICORE_QUANT(BUFFER, buffer, TEMPLATE, Result)                                                                 \
  TEMPLATE()                                                                                                           \
  void AscendQuant(const LocalTensor<Result> &dst, const LocalTensor<T> &src, BUFFER() float scale, float offset,      \
                   AICORE_COUNT(calCount), sdk::Caller at = {}) {                                                      \
    sdk::library::quantise(at("AscendQuant"), dst.view,                                                                \
                           {AICORE_ARGUMENT(T, src), AICORE_ARGUMENT(float, scale), AICORE_ARGUMENT(float, offset)},   \
                           buffer, sdk::library::countsOf(config, {.all = calCount}));                                 \
  }                                                                                                                    \
  TEMPLATE()                                                                                                           \
  void AscendQuant(const LocalTensor<Result> &dst, const LocalTensor<T> &src, BUFFER() const LocalTensor<T> &scale,    \
                   sdk::library::Plain<T> offset, AICORE_COUNT(scaleCount), AICORE_COUNT(calCount),                    \
                   sdk::Caller at = {}) {                                                                              \
    sdk::library::quantise(at("AscendQuant"), dst.view,                                                                \
                           {AICORE_ARGUMENT(T, src), AICORE_ARGUMENT(T, scale), AICORE_ARGUMENT(T, offset)}, buffer,   \
                           sdk::library::countsOf(config, {calCount, scaleCount}));                                    \
  }                                                                                                                    \
  TEMPLATE()                                                                                                           \
  void AscendQuant(const LocalTensor<Result> &dst, const LocalTensor<T> &src, BUFFER() const LocalTensor<T> &scale,    \
                   const LocalTensor<T> &offset, AICORE_COUNT(scaleCount), AICORE_COUNT(offsetCount),                  \
                   AICORE_COUNT(calCount), sdk::Caller at = {}) {                                                      \
    sdk::library::quantise(at("AscendQuant"), dst.view,                                                                \
                           {AICORE_ARGUMENT(T, src), AICORE_ARGUMENT(T, scale), AICORE_ARGUMENT(T, offset)}, buffer,   \
                           sdk::library::countsOf(config, {calCount, scaleCount, offsetCount}));                       \
  }
AICORE_BOTH_FORMS(AICORE_QUANT, AICORE_TO_INT8, int8_t)
AICORE_BOTH_FORMS(AICORE_QUANT, AICORE_TO_ANY, D)

#define AICORE_DEQUANT_OPTIONS                                                                                         \
  template <typename D, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
#define AICORE_DEQUANT(BUFFER, buffer, Scale)                                                                          \
  AICORE_DEQUANT_OPTIONS void AscendDequant(const LocalTensor<D> &dst, const LocalTensor<int32_t> &src,                \
                                            const Scale &deqScale, BUFFER() DequantParams params,                      \
                                            sdk::Caller at = {}) {                                                     \
    sdk::library::dequantise(at("AscendDequant"), dst.view, src.view, AICORE_ARGUMENT(S, deqScale), buffer,            \
                             {params.m, params.n}, params.calCount, mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW);     \
  }
AICORE_BOTH_FORMS(AICORE_DEQUANT, LocalTensor<S>)
AICORE_BOTH_FORMS(AICORE_DEQUANT, S)

// The older forms take all of the source as one row, and by default all of the scales.
#define AICORE_OLDER_DEQUANT(BUFFER, buffer)                                                                           \
  AICORE_DEQUANT_OPTIONS void AscendDequant(const LocalTensor<D> &dst, const LocalTensor<int32_t> &src,                \
                                            const LocalTensor<S> &deqScale, BUFFER() AICORE_COUNT(calCount),           \
                                            sdk::Caller at = {}) {                                                     \
    sdk::library::dequantise(at("AscendDequant"), dst.view, src.view, AICORE_ARGUMENT(S, deqScale), buffer,            \
                             {1, src.GetSize()}, calCount.of(deqScale.view),                                           \
                             mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW);                                            \
  }
AICORE_BOTH_FORMS(AICORE_OLDER_DEQUANT)

#define AICORE_ANTI_QUANT(BUFFER, buffer, offset, ...)                                                                 \
  template <typename S, typename D, bool isTranspose>                                                                  \
  void AscendAntiQuant(const LocalTensor<D> &dst, const LocalTensor<S> &src, __VA_ARGS__, BUFFER() int64_t k,          \
                       const AntiQuantShapeInfo &shapeInfo = {}, sdk::Caller at = {}) {                                \
    sdk::library::antiQuantise(at("AscendAntiQuant"), {dst.view,                                                       \
                                                       src.view,                                                       \
                                                       AICORE_ARGUMENT(D, offset),                                     \
                                                       AICORE_ARGUMENT(D, scale),                                      \
                                                       buffer,                                                         \
                                                       k,                                                              \
                                                       {shapeInfo.scaleHeight, shapeInfo.scaleWidth},                  \
                                                       isTranspose});                                                  \
  }
AICORE_BOTH_FORMS(AICORE_ANTI_QUANT, offset, const LocalTensor<D> &offset, const LocalTensor<D> &scale)
AICORE_BOTH_FORMS(AICORE_ANTI_QUANT, offset, sdk::library::Plain<D> offset, sdk::library::Plain<D> scale)
AICORE_ANTI_QUANT(AICORE_BUFFER_PARAMETER, &sharedTmpBuffer.view, 0, const LocalTensor<D> &scale)
AICORE_ANTI_QUANT(AICORE_BUFFER_PARAMETER, &sharedTmpBuffer.view, 0, sdk::library::Plain<D> scale)

#undef AICORE_ARGUMENT
#undef AICORE_COUNT
#undef AICORE_TO_INT8
#undef AICORE_TO_ANY
#undef AICORE_QUANT
#undef AICORE_DEQUANT_OPTIONS
#undef AICORE_DEQUANT
#undef AICORE_OLDER_DEQUANT
#undef AICORE_ANTI_QUANT

} // namespace AscendC
