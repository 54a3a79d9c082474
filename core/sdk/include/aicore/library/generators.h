// Random numbers, and the changes of a tensor's format.
#pragma once

#include "aicore/ascendc/layout.h"
#include "aicore/ascendc/rearrange.h"
#include "aicore/library/forms.h"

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

struct TransDataConfig {
  DataFormat srcFormat, dstFormat;
};
template <typename T, typename U> struct TransDataParams {
  T srcLayout;
  U dstLayout;
};

#define AICORE_TRANS_DATA(BUFFER, buffer)                                                                              \
  template <TransDataConfig config, typename T, typename U, typename S>                                                \
  void TransData(const LocalTensor<T> &dst, const LocalTensor<T> &src, BUFFER() const TransDataParams<U, S> &params,   \
                 sdk::Caller at = {}) {                                                                                \
    constexpr bool kFromPlanes = config.srcFormat == DataFormat::NCDHW;                                                \
    static_assert(std::min(config.srcFormat, config.dstFormat) == DataFormat::NCDHW &&                                 \
                      config.srcFormat != config.dstFormat,                                                            \
                  "TransData goes between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");                                 \
    const auto formatOf = [](DataFormat format) {                                                                      \
      return static_cast<sdk::library::ImageFormat>(int(format) - int(DataFormat::NCDHW));                             \
    };                                                                                                                 \
    const auto [n, c, d, h, w] =                                                                                       \
        std::get<kFromPlanes ? 0 : 1>(std::tie(params.srcLayout, params.dstLayout)).GetShape();                        \
    sdk::library::changeFormat(at("TransData"), dst.view, formatOf(config.dstFormat), src.view,                        \
                               formatOf(config.srcFormat), buffer,                                                     \
                               {int64_t(n), int64_t(c), int64_t(d), int64_t(h) * int64_t(w)});                         \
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
