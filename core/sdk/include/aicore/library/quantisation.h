// Quantisation by tensor and by channel. shared_scales.h has the forms of the 950.
#pragma once

#include "aicore/library/forms.h"

namespace aicore::sdk::library {

/// A count in an AscendQuantConfig. The manual defines that struct twice, so a list may have kDim or roundMode here.
struct ConfigField {
  enum class Kind : uint8_t { Unset, Number, Mode };

  int64_t value = 0;
  Kind kind = Kind::Unset;

  constexpr ConfigField() = default;
  constexpr ConfigField(int64_t number) : value(number), kind(Kind::Number) {}
  constexpr ConfigField(abi::RoundMode mode) : value(static_cast<int64_t>(mode)), kind(Kind::Mode) {}
  constexpr operator uint32_t() const { return static_cast<uint32_t>(value); }
  template <typename T> constexpr T valueOr(Kind wanted, T otherwise) const {
    return kind == wanted ? static_cast<T>(value) : otherwise;
  }
};

} // namespace aicore::sdk::library

namespace AscendC {

struct AscendQuantConfig {
  uint32_t calcCount = 0;
  sdk::library::ConfigField offsetCount{}, scaleCount{};
  uint32_t workLocalSize = 0;
  /// For the forms that take a policy.
  bool hasOffset = calcCount != 0;
  int32_t kDim = offsetCount.valueOr(sdk::library::ConfigField::Kind::Number, 1);
  RoundMode roundMode = scaleCount.valueOr(sdk::library::ConfigField::Kind::Mode, RoundMode::CAST_RINT);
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

template <typename Named> QuantisedCounts countsOf(const AscendC::AscendQuantConfig &config, QuantisedCounts given) {
  given.namesSource = !std::is_void_v<Named>;
  given.config = {config.calcCount, config.scaleCount, config.offsetCount, config.workLocalSize};
  return given;
}
/// For the form that takes any destination, and no config.
template <typename> QuantisedCounts countsOf(std::nullptr_t, QuantisedCounts given) {
  given.takesAnyType = true;
  return given;
}

} // namespace aicore::sdk::library

namespace AscendC {

#define AICORE_ARGUMENT(Type, name) sdk::library::argument<Type>(name)
#define AICORE_COUNT(name) sdk::library::Count name = {}
/// `Named` is the source's type, if the call spells it out.
#define AICORE_TO_INT8()                                                                                               \
  template <typename Named = void, bool isReuseSource = false, AscendQuantConfig config = ASCEND_QUANT_DEFAULT_CFG,    \
            typename T, std::enable_if_t<std::is_void_v<Named> || std::is_same_v<Named, T>, int> = 0>
#define AICORE_TO_ANY()                                                                                                \
  template <typename D, typename T, bool isReuseSource = false, std::nullptr_t config = nullptr, typename Named = void>

#define AICORE_QUANT(BUFFER, buffer, TEMPLATE, Result)                                                                 \
  TEMPLATE()                                                                                                           \
  void AscendQuant(const LocalTensor<Result> &dst, const LocalTensor<T> &src, BUFFER() float scale, float offset,      \
                   AICORE_COUNT(calCount), sdk::Caller at = {}) {                                                      \
    AICORE_RESERVED(AscendQuant, isReuseSource);                                                                       \
    sdk::library::quantise(at("AscendQuant"), dst.view,                                                                \
                           {AICORE_ARGUMENT(T, src), AICORE_ARGUMENT(float, scale), AICORE_ARGUMENT(float, offset)},   \
                           buffer, sdk::library::countsOf<Named>(config, {.all = calCount}));                          \
  }                                                                                                                    \
  TEMPLATE()                                                                                                           \
  void AscendQuant(const LocalTensor<Result> &dst, const LocalTensor<T> &src, BUFFER() const LocalTensor<T> &scale,    \
                   sdk::library::Plain<T> offset, AICORE_COUNT(scaleCount), AICORE_COUNT(calCount),                    \
                   sdk::Caller at = {}) {                                                                              \
    AICORE_RESERVED(AscendQuant, isReuseSource);                                                                       \
    sdk::library::quantise(at("AscendQuant"), dst.view,                                                                \
                           {AICORE_ARGUMENT(T, src), AICORE_ARGUMENT(T, scale), AICORE_ARGUMENT(T, offset)}, buffer,   \
                           sdk::library::countsOf<Named>(config, {calCount, scaleCount}));                             \
  }                                                                                                                    \
  TEMPLATE()                                                                                                           \
  void AscendQuant(const LocalTensor<Result> &dst, const LocalTensor<T> &src, BUFFER() const LocalTensor<T> &scale,    \
                   const LocalTensor<T> &offset, AICORE_COUNT(scaleCount), AICORE_COUNT(offsetCount),                  \
                   AICORE_COUNT(calCount), sdk::Caller at = {}) {                                                      \
    AICORE_RESERVED(AscendQuant, isReuseSource);                                                                       \
    sdk::library::quantise(at("AscendQuant"), dst.view,                                                                \
                           {AICORE_ARGUMENT(T, src), AICORE_ARGUMENT(T, scale), AICORE_ARGUMENT(T, offset)}, buffer,   \
                           sdk::library::countsOf<Named>(config, {calCount, scaleCount, offsetCount}));                \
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
                                                       {shapeInfo.offsetHeight, shapeInfo.offsetWidth},                \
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
