// The image unit: what SetAippFunctions describes, and LoadImageToLocal loads.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "aicore/ascendc/cube_image.h"
#include "checks.h"

namespace aicore::sdk::cube {
namespace {

using abi::Fault;
using abi::Feature;
using abi::Type;
using AscendC::AippInputFormat;
using pointers::fail;
using pointers::requireMultiple;
using pointers::requireRange;
using pointers::requireType;
using pointers::Site;
using enum AippInputFormat;

enum PaddingMode : uint8_t { Constant, Edge, Block, Mirror };

/// One axis of the crop, with the padding on its two sides.
struct Side {
  int64_t size, before, after;

  int64_t padded() const { return before + size + after; }

  /// The place in the crop that a place in the result shows, or -1 for a constant.
  int64_t sourceOf(int64_t place, uint32_t mode) const {
    const int64_t at = place - before;
    if (at >= 0 && at < size) return at;
    switch (mode) {
    case Edge: return at < 0 ? 0 : size - 1;
    case Block: return at < 0 ? at + before : at - after;
    case Mirror: return at < 0 ? -1 - at : 2 * size - 1 - at;
    default: return -1;
    }
  }
};

bool isYuv(AippInputFormat format) { return format == YUV420SP_U8 || format == YUV400_U8; }

std::array<uint8_t, 3> biasOf(const AscendC::AippColorSpaceConvParams &p, bool toRgb) {
  return toRgb ? std::array{p.cscBiasOut0, p.cscBiasOut1, p.cscBiasOut2}
               : std::array{p.cscBiasIn0, p.cscBiasIn1, p.cscBiasIn2};
}

/// `planes` start at the crop, and their rows have `width` pixels.
std::array<uint8_t, 3> pixelAt(const Picture &picture, const abi::Tensor *planes, int64_t width, int64_t x, int64_t y) {
  const AscendC::AippSwapParams &swaps = picture.params.swapParams;
  const uint8_t *pixel = planes[0].origin + planes[0].offset + (y * width + x) * picture.pixelBytes();
  if (picture.format == YUV400_U8) return {*pixel};
  if (picture.format == YUV420SP_U8) {
    const uint8_t *pair = planes[1].origin + planes[1].offset + y / 2 * width + x / 2 * 2;
    return {*pixel, pair[swaps.isSwapUV ? 1 : 0], pair[swaps.isSwapUV ? 0 : 1]};
  }
  if (picture.format == XRGB8888_U8 && swaps.isSwapAX) ++pixel;
  return {pixel[swaps.isSwapRB ? 2 : 0], pixel[1], pixel[swaps.isSwapRB ? 0 : 2]};
}

/// The matrix counts 256ths. Each direction has one bias, which belongs to Y, U and V.
std::array<uint8_t, 3> inOtherColours(const Picture &picture, const std::array<uint8_t, 3> &pixel) {
  const AscendC::AippColorSpaceConvParams &p = picture.params.cscParams;
  if (!p.isEnableCsc) return pixel;
  const int matrix[3][3]{{p.cscMatrixR0C0, p.cscMatrixR0C1, p.cscMatrixR0C2},
                         {p.cscMatrixR1C0, p.cscMatrixR1C1, p.cscMatrixR1C2},
                         {p.cscMatrixR2C0, p.cscMatrixR2C1, p.cscMatrixR2C2}};
  const bool toRgb = isYuv(picture.format);
  const std::array<uint8_t, 3> bias = biasOf(p, toRgb);
  std::array<uint8_t, 3> result{};
  for (size_t row = 0; row < result.size(); ++row) {
    int sum = 0;
    for (size_t i = 0; i < pixel.size(); ++i) sum += matrix[row][i] * (pixel[i] - (toRgb ? bias[i] : 0));
    result[row] = static_cast<uint8_t>(std::clamp((sum >> 8) + (toRgb ? 0 : bias[row]), 0, 255));
  }
  return result;
}

int64_t converted(const Picture &picture, int64_t channel, int value, bool tiesGoAway) {
  if (picture.type == Type::UInt8) return value;
  const AscendC::AippDataTypeConvParams &p = picture.params.dtcParams;
  value -= std::array{p.dtcMeanCh0, p.dtcMeanCh1, p.dtcMeanCh2}[channel];
  if (picture.type == Type::Int8) return std::clamp(value, -128, 127);
  const float real =
      (static_cast<float>(value) - static_cast<float>(std::array{p.dtcMinCh0, p.dtcMinCh1, p.dtcMinCh2}[channel])) *
      static_cast<float>(std::array{p.dtcVarCh0, p.dtcVarCh1, p.dtcVarCh2}[channel]);
  return scalarOperand<Half>(tiesGoAway ? std::nextafter(real, 2 * real) : real);
}

void checkCrop(Site site, const Picture &picture, const AscendC::LoadImageToLocalParams &p, bool isPointer) {
  const int64_t least = isPointer ? 1 : 2, most = isPointer ? 4094 : 4095;
  const bool isOneLine = picture.params.singleLineParams.isSingleLineCopy;
  requireRange(site, "horizSize", p.horizSize, least, most);
  if (!isOneLine) requireRange(site, "vertSize", p.vertSize, least, most);
  requireRange(site, "srcHorizSize", p.srcHorizSize, least, most);
  requireRange(site, "horizStartPos", p.horizStartPos, 0, 4095);
  requireRange(site, "vertStartPos", p.vertStartPos, 0, 4095);
  // The C API's page has no multiples, but this format shares a pair of bytes among four pixels.
  const bool hasPairs = picture.format == YUV420SP_U8;
  if (!isPointer || hasPairs) requireMultiple(site, "horizStartPos", p.horizStartPos, 2);
  if (hasPairs) {
    requireMultiple(site, "vertStartPos", p.vertStartPos, 2);
    requireMultiple(site, "srcHorizSize", p.srcHorizSize, 2);
  }
  const uint32_t mode = picture.params.paddingParams.paddingMode;
  const auto mostPadding = [&](int64_t size) { return mode >= Block ? std::min<int64_t>(size, 32) : 32; };
  const int64_t mostRows = mode == Constant && !isPointer ? 0 : mostPadding(isOneLine ? 1 : p.vertSize);
  requireRange(site, "topPadSize", p.topPadSize, 0, mostRows);
  requireRange(site, "botPadSize", p.botPadSize, 0, mostRows);
  requireRange(site, "leftPadSize", p.leftPadSize, 0, mostPadding(p.horizSize));
  requireRange(site, "rightPadSize", p.rightPadSize, 0, mostPadding(p.horizSize));
}

} // namespace

void describePicture(Site site, const abi::Tensor &first, const abi::Tensor &second, AippInputFormat format, Type type,
                     const AscendC::AippParams<int64_t> &params) {
  requireType(site, first.type, {Type::UInt8});
  requireType(site, type, {Type::Int8, Type::UInt8, Type::Half});
  if (format != YUV420SP_U8 && format != XRGB8888_U8 && format != RGB888_U8 && format != YUV400_U8)
    fail(site, Fault::ParameterRange, "format of {} is not an AippInputFormat");
  requireRange(site, "paddingMode", params.paddingParams.paddingMode, 0, Mirror);
  requireRange(site, "cPaddingMode", params.cPaddingParams.cPaddingMode, 0, 1);
  const AscendC::AippDataTypeConvParams &conversion = params.dtcParams;
  const bool hasRoundMode = abi::aicore_chip_has(Feature::M300Loads);
  requireRange(site, "dtcRoundMode", conversion.dtcRoundMode, 0, hasRoundMode ? 1 : 0);
  for (const float least : {float(conversion.dtcMinCh0), float(conversion.dtcMinCh1), float(conversion.dtcMinCh2)}) {
    if (hasRoundMode && least != 0) fail(site, Fault::WrongChip, "{} takes no dtcMin on this chip");
  }
  const auto isAligned = [](const abi::Tensor &plane, uintptr_t unit) {
    return (reinterpret_cast<uintptr_t>(plane.origin) + plane.offset) % unit == 0;
  };
  if (format == YUV420SP_U8 ? !isAligned(first, 2) || !isAligned(second, 2)
                            : format == XRGB8888_U8 && !isAligned(first, 4))
    fail(site, Fault::Misaligned,
         "the picture of {} must start at a multiple of 2 bytes for YUV420SP, and of 4 for XRGB8888");
  if (params.cscParams.isEnableCsc && biasOf(params.cscParams, !isYuv(format)) != std::array<uint8_t, 3>{}) {
    abi::failWith(site, Fault::ParameterRange, "{} of {} has no effect here",
                  {isYuv(format) ? "cscBiasIn" : "cscBiasOut", site->api}, "", abi::Outcome::Warning);
  }
  pointers::registersOf(site).loads.picture = {{first, second}, format, type, params};
}

void loadPicture(Site site, const abi::Tensor &dst, const AscendC::LoadImageToLocalParams &params) {
  if (dst.type != Type::UInt8 || !abi::aicore_chip_has(Feature::UnsignedImages))
    requireType(site, dst.type, {Type::Int8, Type::Half});
  const Picture &picture = pointers::registersOf(site).loads.picture;
  checkCrop(site, picture, params, dst.isPointer);
  if (picture.type == Type::Other) {
    // The C API's page names no source, and its example has none.
    return abi::failWith(site, Fault::ParameterRange, "{} has no picture", {site->api}, "Call SetAippFunctions first.",
                         dst.isPointer ? abi::Outcome::Warning : abi::Outcome::Stop);
  }
  requireType(site, dst.type, {picture.type});

  const AscendC::AippParams<int64_t> &config = picture.params;
  const Side across{params.horizSize, params.leftPadSize, params.rightPadSize},
      down{config.singleLineParams.isSingleLineCopy ? 1 : params.vertSize, params.topPadSize, params.botPadSize};
  const int64_t width = params.srcHorizSize, bytes = dst.elementBytes,
                channels = config.cPaddingParams.cPaddingMode == 0 ? 32 / bytes : 4;
  abi::Tensor planes[]{picture.planes[0], picture.planes[1]};
  planes[0].offset += (params.vertStartPos * width + params.horizStartPos) * picture.pixelBytes();
  planes[1].offset += params.vertStartPos / 2 * width + params.horizStartPos;
  using enum abi::Piece::Kind;
  const bool hasPairs = picture.format == YUV420SP_U8;
  const abi::Piece pieces[]{
      {Read, planes, 0, across.size * picture.pixelBytes(), {{down.size, 0, width * picture.pixelBytes()}}},
      {Read, hasPairs ? planes + 1 : nullptr, 0, (across.size + 1) / 2 * 2, {{(down.size + 1) / 2, 0, width}}},
      {Computed, nullptr, 0, down.padded() * across.padded() * channels * bytes}};
  const abi::Position memory = abi::aicore_chip_has(Feature::NzL0A) ? abi::Position::VECCALC : abi::Position::A1;
  uint8_t *out = abi::aicore_move_pieces(site, &dst, memory, pieces, std::size(pieces));
  if (out == nullptr) return;

  const AscendC::AippPaddingParams<int64_t> &edge = config.paddingParams;
  const std::array constants{edge.paddingValueCh0, edge.paddingValueCh1, edge.paddingValueCh2, edge.paddingValueCh3};
  const bool tiesGoAway = abi::aicore_chip_has(Feature::M300Loads) && config.dtcParams.dtcRoundMode == 0;
  for (int64_t place = 0; place < down.padded() * across.padded(); ++place) {
    const int64_t y = down.sourceOf(place / across.padded(), edge.paddingMode),
                  x = across.sourceOf(place % across.padded(), edge.paddingMode);
    const bool isConstant = x < 0 || y < 0;
    const auto pixel =
        isConstant ? std::array<uint8_t, 3>{} : inOtherColours(picture, pixelAt(picture, planes, width, x, y));
    for (int64_t channel = 0; channel < channels; ++channel, out += bytes) {
      const int64_t bits = isConstant && channel < 4      ? constants[channel]
                           : channel < picture.channels() ? converted(picture, channel, pixel[channel], tiesGoAway)
                                                          : config.cPaddingParams.cPaddingValue;
      std::memcpy(out, &bits, bytes);
    }
  }
}

} // namespace aicore::sdk::cube
