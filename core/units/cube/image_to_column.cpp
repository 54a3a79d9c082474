#include "units/cube/image_to_column.h"

#include <cstring>

#include <fmt/format.h>

#include "base/numeric/rounding.h"
#include "units/cube/fractal_index.h"
#include "units/move/path.h"
#include "units/move/transfer.h"

namespace aicore {
namespace {

constexpr Operation kImageToColumn{.name = "LoadData, 3D", .traits = kCopying};

using namespace types;

const abi::FeatureMap &featureMapOf(const Call &call, const abi::Load3DV2 &params) {
  const CubeState &state = call.core.block.cube;
  return params.fMatrixCtrl != 0 ? state.rightFeatureMap : state.featureMap;
}

class Image {
public:
  Image(const Call &call, const abi::Load3DV2 &params, int64_t elementBytes)
      : map_(featureMapOf(call, params)), params_(params), elementBytes_(elementBytes),
        group_(std::min(params.channelSize, kBlockBytes / elementBytes)),
        width_(windowCount(map_.l1W + map_.padList[0] + map_.padList[1], params.filterW, params.dilationFilterW,
                           params.strideW)),
        height_(windowCount(map_.l1H + map_.padList[2] + map_.padList[3], params.filterH, params.dilationFilterH,
                            params.strideH)) {}

  /// Channels that lie together, in the image and in a row of the matrix.
  int64_t group() const { return group_; }
  int64_t width() const { return width_; }
  int64_t columns() const { return params_.channelSize * params_.filterH * params_.filterW; }
  int64_t planeBytes() const { return map_.l1H * map_.l1W * group_ * elementBytes_; }
  int64_t planeOf(int64_t column) const { return column / group_ / (params_.filterH * params_.filterW); }

  /// The byte in its plane of the group at that place in the matrix, or -1 for padding.
  int64_t pixelOf(int64_t row, int64_t column) const {
    if (row >= width_ * height_ || column >= columns()) return -1;
    const int64_t tap = column / group_ % (params_.filterH * params_.filterW);
    const int64_t y =
        row / width_ * params_.strideH + tap / params_.filterW * params_.dilationFilterH - map_.padList[2];
    const int64_t x =
        row % width_ * params_.strideW + tap % params_.filterW * params_.dilationFilterW - map_.padList[0];
    return y < 0 || y >= map_.l1H || x < 0 || x >= map_.l1W ? -1 : (y * map_.l1W + x) * group_ * elementBytes_;
  }

private:
  const abi::FeatureMap &map_;
  const abi::Load3DV2 &params_;
  int64_t elementBytes_, group_, width_, height_;
};

bool transposes(const Call &call, const abi::Tensor &dst, const abi::Load3DV2 &params) {
  return params.enTranspose != 0 || call.chip().spaceOf(dst.position) == Space::L0B;
}

void checkWindow(const Call &call, const abi::Load3DV2 &params) {
  const abi::FeatureMap &map = featureMapOf(call, params);
  for (const int64_t padding : map.padList) call.requireRange("each entry of padList", padding, 0, 255);
  call.requireRange("l1H", map.l1H, 0, 32767);
  call.requireRange("l1W", map.l1W, 0, 32767);
  call.requireRange("strideW", params.strideW, 0, 63);
  call.requireRange("strideH", params.strideH, 0, 63);
  for (const auto &[name, value] : {std::pair{"filterW", params.filterW},
                                    {"filterH", params.filterH},
                                    {"dilationFilterW", params.dilationFilterW},
                                    {"dilationFilterH", params.dilationFilterH}}) {
    call.requireRange(name, value, 0, 255);
  }
  if (params.strideW == 0 || params.strideH == 0) call.refuse("a window stride of 0");
}

void checkChannels(const Call &call, int64_t channels, int64_t perBlock) {
  const int64_t rest = channels % perBlock;
  if (rest != 0 && rest != 4 && rest != 8 && rest != 16) {
    call.fail(Code::ParameterRange, say("channelSize of {} is {}, but must leave 0, 4, 8 or 16 when divided by {}",
                                        call.api(), channels, perBlock));
  }
  if (rest != 0 && channels > perBlock) call.refuse("a channelSize of whole blocks and a part of one");
}

void checkBoundary(const Call &call, int64_t boundary, const Operand &src, const Footprint &read) {
  if (boundary == 0) return;
  call.requireRange("the boundary in bytes", boundary, 1024, INT64_MAX);
  call.requireRange("the address of the image, with its boundary,", src.offset, 0, boundary - 1);
  if (read.extent().end > boundary) call.refuse("an image that wraps round at its boundary");
}

} // namespace

void unfoldImage(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                 const abi::Load3DV2 &params, int64_t rowStride, int64_t blockStride, int64_t boundaryUnit) {
  const Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const Operand &dst = path.ends().dst, &src = path.ends().src;
  src.requireSpace(Space::L1);
  if (dst.space != Space::L0B) dst.requireSpace(Space::L0A);
  dst.requireAlignment();
  src.requireAlignment();
  const int64_t bytes = dst.elementBytes;
  const Image image(call, params, bytes);
  const bool transposed = transposes(call, dstTensor, params);
  const int64_t rows = transposed ? params.kExtension : params.mExtension,
                depth = transposed ? params.mExtension : params.kExtension;
  Write write = dst.write(dst.runs(kFractalBytes, {ceilDiv(rows, kFractalRows), rowStride * kFractalBytes},
                                   {ceilDiv(depth * bytes, kBlockBytes), blockStride * kFractalBytes}),
                          LaneOrigin::Rearranged);

  const auto forEachGroup = [&](auto visit) {
    for (int64_t column = 0; column < params.kExtension; column += image.group()) {
      for (int64_t row = 0; row < params.mExtension; ++row) {
        if (const int64_t pixel = image.pixelOf(params.mStartPt + row, params.kStartPt + column); pixel >= 0)
          visit(row, column, image.planeOf(params.kStartPt + column), pixel);
      }
    }
  };
  // The read is described by the span of pixels that it touches in each plane.
  ByteRange pixels{image.planeBytes(), 0}, planes{image.planeOf(params.kStartPt), 0};
  forEachGroup([&](int64_t, int64_t, int64_t plane, int64_t pixel) {
    pixels = {std::min(pixels.begin, pixel), std::max(pixels.end, pixel + image.group() * bytes)};
    planes.end = plane + 1;
  });
  const Footprint read =
      src.read(pixels.empty() ? src.runs(0)
                              : src.runs(pixels.end - pixels.begin, {planes.end - planes.begin, image.planeBytes()})
                                    .shifted(planes.begin * image.planeBytes() + pixels.begin));
  checkBoundary(call, call.core.block.cube.boundary * boundaryUnit, src, read);
  const FractalIndex fractals(write.footprint);
  const LaneMapOf lanes([&](int64_t offset, std::vector<SourceBytes> &sources) {
    const auto [steps, rowInFractal, byteInRow] = fractals.find(offset);
    int64_t row = steps[0] * kFractalRows + rowInFractal, column = (steps[1] * kBlockBytes + byteInRow) / bytes;
    if (transposed) std::swap(row, column);
    const int64_t pixel = row < params.mExtension && column < params.kExtension
                              ? image.pixelOf(params.mStartPt + row, params.kStartPt + column)
                              : -1;
    const int64_t source = src.offset + image.planeOf(params.kStartPt + column) * image.planeBytes() + pixel +
                           column % image.group() * bytes;
    if (pixel >= 0) sources.push_back({0, {source, source + bytes}});
  });
  write.lanes = &lanes;
  call.issue(kImageToColumn, {.pipe = path.ends().pipe, .type = dst.type, .reads = {&read, 1}, .writes = {&write, 1}});

  if (call.machine.skipsExecution) return;
  fillRuns(dst.memory, write.footprint, call.core.block.cube.paddingBits, bytes);
  const auto place = [&](int64_t row, int64_t k) {
    return dst.data() + (row / kFractalRows * rowStride + k * bytes / kBlockBytes * blockStride) * kFractalBytes +
           row % kFractalRows * kBlockBytes + k * bytes % kBlockBytes;
  };
  forEachGroup([&](int64_t row, int64_t column, int64_t plane, int64_t pixel) {
    const uint8_t *group = src.data() + plane * image.planeBytes() + pixel;
    if (!transposed) std::memcpy(place(row, column), group, image.group() * bytes);
    for (int64_t i = 0; transposed && i < std::min(image.group(), params.kExtension - column); ++i)
      std::memcpy(place(column + i, row), group + i * bytes, bytes);
  });
}

void load3DV2(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
              const abi::Load3DV2 &params) {
  if (!runsHere(call, Unit::Cube)) return;
  const Chip &chip = call.chip();
  if (!chip.has(Feature::Load3DV2))
    call.fail(Code::WrongChip, say("the {} does not take LoadData3DParamsV2", chip.name), "Use LoadData3DParamsV1.");
  const bool transposed = transposes(call, dstTensor, params);
  if (dstTensor.type == Type::Int4) call.refuse("LoadData3DParamsV2 with int4b_t");
  const TypeSet bytes =
      s8 | u8 | (chip.has(Feature::NzL0A) ? TypeSet(Type::HiFloat8) | Type::Fp8E4M3 | Type::Fp8E5M2 : none);
  call.requireType(dstTensor.type,
                   f16 | bf16 | s32 | u32 | f32 | (transposed && !chip.has(Feature::NzL0A) ? none : bytes));
  checkWindow(call, params);
  const int64_t perBlock = kBlockBytes / dstTensor.elementBytes;
  for (const auto &[name, value] : {std::pair{"channelSize", params.channelSize},
                                    {"kExtension", params.kExtension},
                                    {"mExtension", params.mExtension},
                                    {"kStartPt", params.kStartPt}})
    call.requireRange(name, value, 0, 65535);
  call.requireRange("mStartPt", params.mStartPt, 0, 32767);
  call.requireRange("enSmallK", params.enSmallK, 0, 0);
  // Only the C API's pages allow the second feature map.
  call.requireRange("fMatrixCtrl", params.fMatrixCtrl, 0, dstTensor.isPointer ? 1 : 0);
  checkChannels(call, params.channelSize, perBlock);
  if (params.kStartPt % perBlock != 0)
    call.fail(Code::ParameterRange,
              say("kStartPt of {} is {}, but must be a multiple of {}", call.api(), params.kStartPt, perBlock));
  const CubeState &state = call.core.block.cube;
  if (state.loadRepeat.repeatTime > 1) call.refuse("a repeatTime above 1 in SetLoadDataRepeat");
  abi::Load3DV2 whole = params;
  whole.filterW += params.filterSizeW != 0 ? 256 : 0;
  whole.filterH += params.filterSizeH != 0 ? 256 : 0;
  for (const int64_t size :
       {featureMapOf(call, params).l1H, featureMapOf(call, params).l1W, whole.channelSize, whole.kExtension,
        whole.mExtension, whole.filterW, whole.filterH, state.loadRepeat.repeatTime}) {
    if (size == 0) return;
  }
  if (chip.has(Feature::NzL0A)) {
    call.requireRange("dstStride, from SetLoadDataRepeat,", state.loadRepeat.dstStride, 1, 65535,
                      "On this chip, call SetLoadDataRepeat before the load.");
    unfoldImage(call, dstTensor, srcTensor, whole, 1, state.loadRepeat.dstStride);
  } else if (chip.spaceOf(dstTensor.position) == Space::L0B) {
    unfoldImage(call, dstTensor, srcTensor, whole, 1, ceilDiv(params.kExtension, kFractalRows));
  } else {
    // Transposing works on squares of 16, which is why Mmad has kDirectionAlign.
    unfoldImage(call, dstTensor, srcTensor, whole,
                ceilDiv(transposed ? alignUp(params.mExtension, kFractalRows) : params.kExtension, perBlock), 1);
  }
}

void load3DV1(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
              const abi::Load3DV1 &params) {
  if (!call.has(Feature::Load3DV1))
    call.fail(Code::WrongChip, say("the {} does not take LoadData3DParamsV1", call.chip().name),
              "Use LoadData3DParamsV2.");
  call.requireType(dstTensor.type, s8 | u8 | f16);
  if (params.cSize != 0) call.refuse("cSize");
  if (call.chip().spaceOf(dstTensor.position) == Space::L0B) call.refuse("LoadData3DParamsV1 into L0B");
  const int64_t perBlock = kBlockBytes / dstTensor.elementBytes;
  const bool alongK = params.repeatMode == 0;
  call.requireRange("c1Index", params.c1Index, 0, 4095);
  call.requireRange("jumpStride", params.jumpStride, 1, 127);
  call.requireRange("repeatMode", params.repeatMode, 0, 1);
  call.requireRange("repeatTime", params.repeatTime, 1, 255);
  abi::Load3DV2 block{.channelSize = (params.c1Index + params.repeatTime) * perBlock,
                      .kExtension = (alongK ? params.repeatTime : 1) * perBlock,
                      .mExtension = (alongK ? 1 : params.repeatTime) * kFractalRows,
                      .strideW = params.strideW,
                      .strideH = params.strideH,
                      .filterW = params.filterW,
                      .filterH = params.filterH,
                      .dilationFilterW = params.dilationFilterW,
                      .dilationFilterH = params.dilationFilterH};
  checkWindow(call, block);
  const abi::FeatureMap &map = call.core.block.cube.featureMap;
  call.requireRange("fetchFilterW", params.fetchFilterW, 0, params.filterW - 1);
  call.requireRange("fetchFilterH", params.fetchFilterH, 0, params.filterH - 1);
  call.requireRange("leftTopW", params.leftTopW, -map.padList[0], 32767);
  call.requireRange("leftTopH", params.leftTopH, -map.padList[2], 32767);
  const int64_t x = params.leftTopW + map.padList[0], y = params.leftTopH + map.padList[2];
  if (x % params.strideW != 0 || y % params.strideH != 0)
    call.refuse("a leftTopW or leftTopH between window positions");
  block.mStartPt = y / params.strideH * Image(call, block, dstTensor.elementBytes).width() + x / params.strideW;
  block.kStartPt =
      ((params.c1Index * params.filterH + params.fetchFilterH) * params.filterW + params.fetchFilterW) * perBlock;
  unfoldImage(call, dstTensor, srcTensor, block, params.jumpStride, params.jumpStride, kBlockBytes);
}

} // namespace aicore
