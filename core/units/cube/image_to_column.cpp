#include "units/cube/image_to_column.h"

#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "units/cube/fractal_index.h"
#include "units/cube/overlap.h"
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
  /// With enSmallK, a plane has a quarter of a block for each pixel.
  Image(const abi::FeatureMap &map, const abi::Load3DV2 &params, int64_t elementBytes)
      : map_(map), params_(params), elementBytes_(elementBytes),
        group_(std::min(params.channelSize, kBlockBytes / elementBytes / (params.enSmallK != 0 ? 4 : 1))),
        width_(windowCount(map_.l1W + map_.padList[0] + map_.padList[1], params.filterW, params.dilationFilterW,
                           params.strideW)),
        height_(windowCount(map_.l1H + map_.padList[2] + map_.padList[3], params.filterH, params.dilationFilterH,
                            params.strideH)) {}

  int64_t width() const { return width_; }
  int64_t columns() const { return params_.channelSize * params_.filterH * params_.filterW; }
  int64_t planeBytes() const { return map_.l1H * map_.l1W * group_ * elementBytes_; }
  int64_t rows() const { return width_ * height_; }
  int64_t planeOf(int64_t column) const { return column / group_ / taps(); }
  /// The last plane has only the channels that are left.
  int64_t groupAt(int64_t column) const {
    const int64_t left = params_.channelSize - planeOf(column) * group_;
    return left > 0 ? std::min(left, group_) : group_;
  }

  /// The byte in its plane of the group at that place in the matrix, or -1 for padding.
  int64_t pixelOf(int64_t row, int64_t column) const {
    if (row >= width_ * height_ || column >= columns()) return -1;
    const int64_t tap = column % (group_ * taps()) / groupAt(column);
    const int64_t y =
        row / width_ * params_.strideH + tap / params_.filterW * params_.dilationFilterH - map_.padList[2];
    const int64_t x =
        row % width_ * params_.strideW + tap % params_.filterW * params_.dilationFilterW - map_.padList[0];
    return y < 0 || y >= map_.l1H || x < 0 || x >= map_.l1W ? -1 : (y * map_.l1W + x) * groupAt(column) * elementBytes_;
  }

private:
  const abi::FeatureMap &map_;
  const abi::Load3DV2 &params_;
  /// A group is the channels that lie together, in the image and in a row of the matrix.
  int64_t elementBytes_, group_, width_, height_;

  int64_t taps() const { return params_.filterH * params_.filterW; }
};

bool transposes(const Call &call, const abi::Tensor &dst, const abi::Load3DV2 &params) {
  return params.enTranspose != 0 || call.chip().spaceOf(dst.position) == Space::L0B;
}

/// `least` is 1 for the forms whose pages allow no 0.
void checkWindow(const Call &call, const abi::Load3DV2 &params, int64_t least) {
  const abi::FeatureMap &map = featureMapOf(call, params);
  for (const int64_t padding : map.padList) call.requireRange("each entry of padList", padding, 0, 255);
  call.requireRange("l1H", map.l1H, least, 32767);
  call.requireRange("l1W", map.l1W, least, 32767);
  call.requireRange("strideW", params.strideW, least, 63);
  call.requireRange("strideH", params.strideH, least, 63);
  for (const auto &[name, value] : {std::pair{"filterW", params.filterW},
                                    {"filterH", params.filterH},
                                    {"dilationFilterW", params.dilationFilterW},
                                    {"dilationFilterH", params.dilationFilterH}}) {
    call.requireRange(name, value, least, 255);
  }
}

/// Only the C API's pages leave the registers' first values open.
void requireImageRegisters(const Call &call, const abi::Tensor &dst) {
  const CubeState &state = call.core.block.cube;
  if (dst.isPointer) return;
  if (!state.hasFeatureMap)
    call.fail(Code::ParameterRange, say("{} has no feature map", call.api()),
              "Call SetFmatrix with FMATRIX_LEFT first.");
  if (!state.hasPadding && std::ranges::count(state.featureMap.padList, 0) != 4) {
    call.report(Severity::Warning, Code::ParameterRange, say("{} has no value to pad with", call.api()),
                "Call SetLoadDataPaddingValue first.");
  }
}

void checkChannels(const Call &call, int64_t channels, int64_t perByte, int64_t perBlock) {
  const int64_t rest = channels % perBlock, least = 4 * perByte;
  if (rest == 0 || rest == least || rest == 2 * least || rest == 4 * least) return;
  call.fail(Code::ParameterRange, say("channelSize of {} is {}, but must leave 0, {}, {} or {} when divided by {}",
                                      call.api(), channels, least, 2 * least, 4 * least, perBlock));
}

/// An extension or a start is whole fractals, unless the two together reach the last one.
void checkExtension(const Call &call, std::string_view name, int64_t other, int64_t value, int64_t all, int64_t unit) {
  if (value % unit == 0 || other + value > alignUp(all, unit) - unit) return;
  call.report(Severity::Warning, Code::ParameterRange,
              say("{} of {} is {}, but must be a multiple of {}", name, call.api(), value, unit));
}

TypeSet typesOfImage(const Call &call, const abi::Tensor &dst, const abi::Load3DV2 &params) {
  const TypeSet bytes = s8 | u8, words = f16 | bf16 | s32 | u32 | f32;
  const bool isToL0B = call.chip().spaceOf(dst.position) == Space::L0B;
  if (call.has(Feature::Load3DV1)) return f16 | (params.enTranspose != 0 && !isToL0B ? none : bytes | s4);
  if (!call.has(Feature::NzL0A)) return words | (transposes(call, dst, params) ? none : bytes | s4);
  return words | bytes | Type::HiFloat8 | Type::Fp8E4M3 | Type::Fp8E5M2 | (dst.isPointer ? s16 | u16 : none);
}

/// Makes one extension of all the repeats along it, each of which starts a new fractal.
Stretches repeated(const Call &call, int64_t &extension, int64_t unit, int64_t strideUnit) {
  const abi::LoadRepeat &repeat = call.core.block.cube.loadRepeat;
  extension = alignUp(extension, unit);
  return {std::exchange(extension, extension * repeat.repeatTime), repeat.repeatStride * strideUnit};
}

} // namespace

void unfoldImage(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                 const abi::FeatureMap &map, const abi::Load3DV2 &params, int64_t rowStride, int64_t blockStride,
                 int64_t boundaryUnit, Stretches ofRows, Stretches ofColumns) {
  const Path path(call, dstTensor, srcTensor);
  if (!path.runsHere()) return;
  const Operand &dst = path.ends().dst, &src = path.ends().src;
  src.requireSpace(Space::L1);
  if (dst.space != Space::L0B) dst.requireSpace(Space::L0A);
  dst.requireAlignment();
  src.requireAlignment();
  const int64_t bytes = dst.elementBytes;
  const Image image(map, params, bytes);
  const bool transposed = transposes(call, dstTensor, params);
  // Transposing parts the two 4-bit elements of a byte, and pairs each with one of the next row.
  const int64_t parts = transposed && isFourBit(dst.type) ? 2 : 1,
                rows = transposed ? params.kExtension * parts : params.mExtension,
                depth = transposed ? ceilDiv(params.mExtension, parts) : params.kExtension;
  Write write = dst.write(dst.runs(kFractalBytes, {ceilDiv(rows, kFractalRows), rowStride * kFractalBytes},
                                   {ceilDiv(depth * bytes, kBlockBytes), blockStride * kFractalBytes}),
                          LaneOrigin::Rearranged);

  const int64_t boundary = call.core.block.cube.boundary * boundaryUnit;
  if (boundary != 0) {
    call.requireRange("the boundary in bytes", boundary, 1024, INT64_MAX);
    call.requireRange("the address of the image, with its boundary,", src.offset, 0, boundary - 1);
  }
  const auto addressOf = [&](int64_t plane, int64_t byte) {
    const int64_t address = src.offset + plane * image.planeBytes() + byte;
    return boundary != 0 ? address % boundary : address;
  };
  const auto beforeBoundary = [&](int64_t address, int64_t length) {
    return boundary != 0 ? std::min(length, boundary - address) : length;
  };
  const auto forEachGroup = [&](auto visit) {
    for (int64_t column = 0, group = 0; column < params.kExtension; column += group) {
      const int64_t k = params.kStartPt + ofColumns.placeOf(column);
      group = image.groupAt(k);
      for (int64_t row = 0; row < params.mExtension; ++row) {
        if (const int64_t pixel = image.pixelOf(params.mStartPt + ofRows.placeOf(row), k); pixel >= 0)
          visit(row, column, group, image.planeOf(k), pixel);
      }
    }
  };
  // Each read is the span of pixels that it touches in its planes. The second is for a last, narrow plane.
  std::array<ByteRange, 2> pixels, planes;
  pixels.fill({INT64_MAX, 0}), planes.fill({INT64_MAX, 0});
  const auto include = [](ByteRange &range, int64_t start, int64_t length) {
    range = {std::min(range.begin, start), std::max(range.end, start + length)};
  };
  const auto readOf = [&](int64_t group) -> size_t { return boundary == 0 && group != image.groupAt(0) ? 1 : 0; };
  forEachGroup([&](int64_t, int64_t, int64_t group, int64_t plane, int64_t pixel) {
    include(pixels[readOf(group)], pixel, group * bytes), include(planes[readOf(group)], plane, 1);
  });
  std::array<Footprint, 2> reads{src.runs(0), src.runs(0)};
  for (size_t i = 0; i < reads.size(); ++i) {
    if (pixels[i].empty()) continue;
    reads[i] = src.runs(pixels[i].end - pixels[i].begin, {planes[i].end - planes[i].begin, image.planeBytes()})
                   .shifted(planes[i].begin * image.planeBytes() + pixels[i].begin);
  }
  // What is past the boundary comes from the start of L1.
  if (const ByteRange all = reads[0].extent(); boundary != 0 && all.end > boundary) {
    const int64_t start = all.begin % boundary, end = start + all.end - all.begin;
    reads = {src.runs(std::min(end, boundary) - start).shifted(start - src.offset),
             src.runs(std::clamp<int64_t>(end - boundary, 0, start)).shifted(-src.offset)};
  }
  for (const Footprint &read : reads) src.read(read);
  const FractalIndex fractals(write.footprint);
  const LaneMapOf lanes([&](int64_t offset, std::vector<SourceBytes> &sources) {
    const auto [steps, rowInFractal, byteInRow] = fractals.find(offset);
    int64_t row = steps[0] * kFractalRows + rowInFractal, column = (steps[1] * kBlockBytes + byteInRow) / bytes;
    if (transposed) std::swap(row, column);
    if (column / parts >= params.kExtension) return;
    const int64_t k = params.kStartPt + ofColumns.placeOf(column / parts), group = image.groupAt(k);
    for (int64_t each = row * parts; each < std::min((row + 1) * parts, params.mExtension); ++each) {
      const int64_t pixel = image.pixelOf(params.mStartPt + ofRows.placeOf(each), k);
      if (pixel < 0) continue;
      const int64_t source = addressOf(image.planeOf(k), pixel + k % group * bytes);
      sources.push_back({source < reads[0].base ? 1 : readOf(group), {source, source + beforeBoundary(source, bytes)}});
    }
  });
  warnOfOverlap(call, write.footprint);
  write.lanes = &lanes;
  call.issue(kImageToColumn, {.pipe = path.ends().pipe,
                              .type = dst.type,
                              .reads = {reads.data(), reads[1].runBytes != 0 ? 2U : 1U},
                              .writes = {&write, 1}});

  if (call.machine.skipsExecution) return;
  fillRuns(dst.memory, write.footprint, call.core.block.cube.paddingBits, bytes);
  const auto place = [&](int64_t row, int64_t k) {
    return dst.data() + (row / kFractalRows * rowStride + k * bytes / kBlockBytes * blockStride) * kFractalBytes +
           row % kFractalRows * kBlockBytes + k * bytes % kBlockBytes;
  };
  std::array<uint8_t, kBlockBytes> wrapped{};
  forEachGroup([&](int64_t row, int64_t column, int64_t group, int64_t plane, int64_t pixel) {
    const int64_t address = addressOf(plane, pixel), before = beforeBoundary(address, group * bytes);
    const uint8_t *channels = src.memory + address;
    if (before < group * bytes) {
      std::copy_n(src.memory, group * bytes - before, std::copy_n(channels, before, wrapped.begin()));
      channels = wrapped.data();
    }
    if (!transposed) std::memcpy(place(row, column), channels, group * bytes);
    for (int64_t i = 0; transposed && i < std::min(group, params.kExtension - column) * parts; ++i) {
      uint8_t *to = place(column * parts + i, row / parts);
      if (parts == 1) std::memcpy(to, channels + i * bytes, bytes);
      else *to = static_cast<uint8_t>((*to & 0xf0 >> row % 2 * 4) | (channels[i / 2] >> i % 2 * 4 & 15) << row % 2 * 4);
    }
  });
}

void setLoadRepeat(const Call &call, const abi::LoadRepeat &repeat) {
  call.requireRange("repeatStride", repeat.repeatStride, 0, 65535);
  call.requireRange("repeatTime", repeat.repeatTime, 0, 255);
  call.requireRange("repeatMode", repeat.repeatMode, 0, 1);
  call.requireRange("dstStride, on this chip,", repeat.dstStride, 0, call.has(Feature::NzL0A) ? 65535 : 0);
  call.core.block.cube.loadRepeat = repeat;
}

void load3DV2(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
              const abi::Load3DV2 &params) {
  if (!runsHere(call, Unit::Cube)) return;
  const Chip &chip = call.chip();
  if (!chip.has(Feature::Load3DV2))
    call.fail(Code::WrongChip, say("the {} does not take LoadData3DParamsV2", chip.name), "Use LoadData3DParamsV1.");
  const bool transposed = transposes(call, dstTensor, params);
  call.requireType(dstTensor.type, typesOfImage(call, dstTensor, params));
  checkWindow(call, params, 0);
  const int64_t perByte = isFourBit(dstTensor.type) ? 2 : 1, perBlock = kBlockBytes / dstTensor.elementBytes;
  for (const auto &[name, value] : {std::pair{"channelSize", params.channelSize},
                                    {"kExtension", params.kExtension},
                                    {"mExtension", params.mExtension},
                                    {"kStartPt", params.kStartPt}})
    call.requireRange(name, value, 0, 65535);
  call.requireRange("mStartPt", params.mStartPt, 0, dstTensor.isPointer ? 65535 : 32767);
  call.requireRange("enSmallK", params.enSmallK, 0, 0);
  // Only the C API's pages allow the second feature map.
  call.requireRange("fMatrixCtrl", params.fMatrixCtrl, 0, dstTensor.isPointer ? 1 : 0);
  requireImageRegisters(call, dstTensor);
  checkChannels(call, params.channelSize, perByte, perByte * perBlock);
  if (params.kStartPt % (perByte * perBlock) != 0)
    call.fail(Code::ParameterRange, say("{} of {} is {}, but must be a multiple of {}", "kStartPt", call.api(),
                                        params.kStartPt, perByte * perBlock));
  const CubeState &state = call.core.block.cube;
  // Pairs of 4-bit elements move as bytes.
  abi::Load3DV2 whole = params;
  whole.channelSize /= perByte, whole.kStartPt /= perByte, whole.kExtension = ceilDiv(whole.kExtension, perByte);
  whole.filterW += params.filterSizeW != 0 ? 256 : 0;
  whole.filterH += params.filterSizeH != 0 ? 256 : 0;
  const abi::FeatureMap &map = featureMapOf(call, params);
  for (const int64_t size : {map.l1H, map.l1W, whole.channelSize, whole.kExtension, whole.mExtension, whole.filterW,
                             whole.filterH, state.loadRepeat.repeatTime}) {
    if (size == 0) return;
  }
  const Image image(map, whole, dstTensor.elementBytes);
  checkExtension(call, "kExtension", params.kStartPt, params.kExtension, perByte * image.columns(), perByte * perBlock);
  if (dstTensor.elementBytes < 4)
    checkExtension(call, "mExtension", params.mStartPt, params.mExtension, image.rows(), kFractalRows);
  if (dstTensor.elementBytes < 4 && dstTensor.isPointer)
    checkExtension(call, "m_start_pt", params.mExtension, params.mStartPt, image.rows(), kFractalRows);
  Stretches ofRows, ofColumns;
  if (state.loadRepeat.repeatTime > 1 && state.loadRepeat.repeatMode == 0)
    ofRows = repeated(call, whole.mExtension, kFractalRows, kFractalRows);
  else if (state.loadRepeat.repeatTime > 1)
    ofColumns = repeated(call, whole.kExtension, perBlock, perBlock * (call.has(Feature::M300Loads) ? 2 : 1));

  int64_t rowStride = 1,
          blockStride = ceilDiv(transposed ? whole.kExtension * perByte : whole.mExtension, kFractalRows);
  // The C API has no way to set it.
  if (chip.has(Feature::NzL0A) && (state.loadRepeat.dstStride != 0 || !dstTensor.isPointer)) {
    blockStride = state.loadRepeat.dstStride;
    call.requireRange("dstStride, from SetLoadDataRepeat,", blockStride, 1, 65535,
                      "On this chip, call SetLoadDataRepeat before the load.");
  } else if (!chip.has(Feature::NzL0A) && chip.spaceOf(dstTensor.position) != Space::L0B) {
    // Transposing works on squares of 16, which is why Mmad has kDirectionAlign.
    rowStride = ceilDiv(transposed ? alignUp(whole.mExtension, kFractalRows) : whole.kExtension, perBlock);
    blockStride = 1;
  }
  unfoldImage(call, dstTensor, srcTensor, map, whole, rowStride, blockStride, 1, ofRows, ofColumns);
}

void load3DV1(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
              const abi::Load3DV1 &params) {
  if (!call.has(Feature::Load3DV1))
    call.fail(Code::WrongChip, say("the {} does not take LoadData3DParamsV1", call.chip().name),
              "Use LoadData3DParamsV2.");
  call.requireType(dstTensor.type, s8 | u8 | f16);
  const int64_t perBlock = kBlockBytes / dstTensor.elementBytes;
  const bool alongK = params.repeatMode == 0;
  call.requireRange("cSize", params.cSize, 0, 1);
  // With cSize, a pixel is a quarter of a block.
  const int64_t group = params.cSize != 0 ? perBlock / 4 : perBlock;
  call.requireRange("c1Index", params.c1Index, 0, 4095);
  call.requireRange("jumpStride", params.jumpStride, 1, 127);
  call.requireRange("repeatMode", params.repeatMode, 0, 1);
  call.requireRange("repeatTime", params.repeatTime, 1, 255);
  abi::Load3DV2 block{.channelSize = (params.c1Index + (params.cSize != 0 ? 1 : params.repeatTime)) * group,
                      .kExtension = (alongK ? params.repeatTime : 1) * perBlock,
                      .mExtension = (alongK ? 1 : params.repeatTime) * kFractalRows,
                      .strideW = params.strideW,
                      .strideH = params.strideH,
                      .filterW = params.filterW,
                      .filterH = params.filterH,
                      .dilationFilterW = params.dilationFilterW,
                      .dilationFilterH = params.dilationFilterH,
                      .enSmallK = params.cSize};
  requireImageRegisters(call, dstTensor);
  checkWindow(call, block, 1);
  abi::FeatureMap map = call.core.block.cube.featureMap;
  call.requireRange("fetchFilterW", params.fetchFilterW, 0, params.filterW - 1);
  call.requireRange("fetchFilterH", params.fetchFilterH, 0, params.filterH - 1);
  call.requireRange("leftTopW", params.leftTopW, -map.padList[0], 32767);
  call.requireRange("leftTopH", params.leftTopH, -map.padList[2], 32767);
  const int64_t x = params.leftTopW + map.padList[0], y = params.leftTopH + map.padList[2];
  // The window's positions are whole strides from its start, so the first may lie inside the padding or the image.
  map.padList[0] -= x % params.strideW, map.padList[2] -= y % params.strideH;
  block.mStartPt = y / params.strideH * Image(map, block, dstTensor.elementBytes).width() + x / params.strideW;
  block.kStartPt =
      ((params.c1Index * params.filterH + params.fetchFilterH) * params.filterW + params.fetchFilterW) * group;
  // Transposed, the 32 bytes of a row become two fractals of rows.
  const int64_t fractalsAcross = transposes(call, dstTensor, block) ? perBlock / kFractalRows : 1;
  unfoldImage(call, dstTensor, srcTensor, map, block, params.jumpStride, params.jumpStride * fractalsAcross,
              kBlockBytes);
}

} // namespace aicore
