// Random numbers, and the changes of a tensor's format.
#pragma once

#include <array>

#include "aicore/ascendc/layout.h"
#include "aicore/ascendc/rearrange.h"
#include "aicore/library/forms.h"

namespace aicore::sdk::library {

constexpr bool isOffered(const AscendC::TransDataConfig &config) {
  return std::min(config.srcFormat, config.dstFormat) == AscendC::DataFormat::NCDHW &&
         config.srcFormat != config.dstFormat;
}
constexpr ImageFormat imageFormatOf(AscendC::DataFormat format) {
  return static_cast<ImageFormat>(static_cast<int>(format) - static_cast<int>(AscendC::DataFormat::NCDHW));
}

} // namespace aicore::sdk::library

namespace AscendC {

using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];
struct PhiloxRandomParams {
  uint32_t stride, row, column;
};

template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T> &dst, const PhiloxKey &key, const PhiloxCounter &counter, int64_t count,
                  sdk::Caller at = {}) {
  sdk::library::fillWithPhilox(at("PhiloxRandom"), dst.view, key, counter, Rounds, {1, count}, -1);
}
template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T> &dst, const PhiloxKey &key, const PhiloxCounter &counter,
                  const PhiloxRandomParams &params, sdk::Caller at = {}) {
  sdk::library::fillWithPhilox(at("PhiloxRandom"), dst.view, key, counter, Rounds, {params.row, params.column},
                               params.stride);
}

template <typename T, typename U> struct TransDataParams {
  T srcLayout;
  U dstLayout;
};

#define AICORE_TRANS_DATA(BUFFER, buffer)                                                                              \
  template <TransDataConfig config, typename T, typename U, typename S>                                                \
  void TransData(const LocalTensor<T> &dst, const LocalTensor<T> &src, BUFFER() const TransDataParams<U, S> &params,   \
                 sdk::Caller at = {}) {                                                                                \
    static_assert(sdk::library::isOffered(config),                                                                     \
                  "TransData goes between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");                                 \
    const auto extentsOf = [](auto... extents) { return std::array{static_cast<int64_t>(extents)...}; };               \
    sdk::library::changeFormat(                                                                                        \
        at("TransData"), dst.view,                                                                                     \
        {sdk::library::imageFormatOf(config.dstFormat), std::apply(extentsOf, params.dstLayout.GetShape())}, src.view, \
        {sdk::library::imageFormatOf(config.srcFormat), std::apply(extentsOf, params.srcLayout.GetShape())}, buffer);  \
  }
AICORE_BOTH_FORMS(AICORE_TRANS_DATA)
#undef AICORE_TRANS_DATA

#define AICORE_TRANSPOSE(BUFFER, buffer, Name)                                                                         \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, BUFFER() TransposeType transposeType,                \
            const ConfusionTransposeTiling &tiling, sdk::Caller at = {}) {                                             \
    sdk::library::permute(at(#Name), dst.view, src.view, buffer, static_cast<int64_t>(transposeType), tiling.rank,     \
                          {tiling.extent0, tiling.extent1, tiling.extent2, tiling.extent3});                           \
  }
AICORE_BOTH_FORMS(AICORE_TRANSPOSE, Transpose)
AICORE_BOTH_FORMS(AICORE_TRANSPOSE, ConfusionTranspose) // The older name.
#undef AICORE_TRANSPOSE

} // namespace AscendC
