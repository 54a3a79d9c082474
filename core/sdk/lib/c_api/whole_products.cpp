// Gemm and Conv2D, which take both factors from L1 and work through L0A and L0B tile by tile.
#include <algorithm>

#include "aicore/ascendc/cube_310p.h"
#include "checks.h"

namespace aicore::sdk::cube {
namespace {

using AscendC::Conv2dParams;
using AscendC::Conv2dTilling;
using AscendC::GemmTiling;
using pointers::requireRange;
using pointers::Site;

constexpr int64_t kSide = 16, kBytesAlongK = 32, kBytesOfFractal = 512, kLongestSide = 4096;
/// A tile of either factor then fills its buffer.
constexpr int64_t kTileSide = 256, kTileBytesAlongK = 256;

/// Returns the bytes of an element.
int64_t checkFactorType(Site site, abi::Type type) {
  requireOlderCube(site);
  pointers::requireType(site, type, {abi::Type::Int8, abi::Type::Half});
  return type == abi::Type::Half ? 2 : 1;
}

/// A tiling that is for other sizes, or that was never filled in.
void checkTiling(Site site, const GemmTiling &given, const GemmTiling &wanted) {
#define AICORE_SAME(field) requireRange(site, #field, given.field, wanted.field, wanted.field)
  AICORE_SAME(mNum), AICORE_SAME(nNum), AICORE_SAME(kNum), AICORE_SAME(c0Size);
  AICORE_SAME(roundM), AICORE_SAME(roundN), AICORE_SAME(roundK);
#undef AICORE_SAME
#define AICORE_COUNT(field, least) requireRange(site, #field, given.field, least, kLongestSide)
  AICORE_COUNT(mIterNum, 1), AICORE_COUNT(mTileBlock, 1), AICORE_COUNT(mTailBlock, given.mHasTail);
  AICORE_COUNT(nIterNum, 1), AICORE_COUNT(nTileBlock, 1), AICORE_COUNT(nTailBlock, given.nHasTail);
  AICORE_COUNT(kIterNum, 1), AICORE_COUNT(kTileBlock, 1), AICORE_COUNT(kTailBlock, given.kHasTail);
  AICORE_COUNT(mBlockNum, 1), AICORE_COUNT(nBlockNum, 1), AICORE_COUNT(kBlockNum, 1);
  AICORE_COUNT(kTailEle, given.kHasTailEle);
#undef AICORE_COUNT
  requireRange(site, "dtypeSize", given.dtypeSize, 1, 2);
}

abi::Tensor scratchLike(const abi::Tensor &like, abi::Position position, int64_t offset = 0) {
  return {.offset = offset, .elementBytes = like.elementBytes, .type = like.type, .position = position};
}

/// Part of the left matrix, in rows and in blocks along K.
struct LeftTile {
  int64_t row, rows, block, blocks;
};

struct WholeProduct {
  Site site;
  abi::Tensor dst, left, right;
  GemmTiling sizes;
  bool staysInL0C, fromZero;

  /// `loadLeft` brings a LeftTile to the start of L0A.
  template <typename Load> void run(Load loadLeft) const {
    using enum abi::Position;
    if (left.position != A1 || right.position != B1 || (dst.position != CO1 && dst.position != CO2))
      pointers::fail(site, abi::Fault::WrongPosition, "{} goes from A1 and B1 to CO1 or CO2");
    const bool isForUb = dst.position == CO2;
    abi::aicore_begin_steps(site);
    const abi::Tensor sums = isForUb ? scratchLike(dst, CO1) : dst;
    const int64_t m = sizes.roundM, n = sizes.roundN, blocks = sizes.roundK / sizes.c0Size,
                  width = sizes.nTileBlock * kSide, tileBlocks = kTileBytesAlongK / kBytesAlongK;
    for (int64_t row = 0; row < m; row += kTileSide) {
      for (int64_t block = 0; block < blocks; block += tileBlocks) {
        const LeftTile tile{row, std::min(kTileSide, m - row), block, std::min(tileBlocks, blocks - block)};
        loadLeft(tile);
        for (int64_t column = 0; column < n; column += width) multiply(sums, tile, column, std::min(width, n - column));
      }
    }
    if (!isForUb || staysInL0C) return;
    const abi::Bursts all{n / kSide, m / kSide, 0, 0};
    abi::aicore_copy_fractals(site, &dst, &sums, &all, false);
  }

  void multiply(abi::Tensor sums, const LeftTile &tile, int64_t column, int64_t columns) const {
    for (int64_t i = 0; i < tile.blocks; ++i) {
      const abi::Tensor part = scratchLike(right, abi::Position::B2, i * columns * kBytesAlongK);
      const abi::Load2D fractals{((tile.block + i) * sizes.roundN + column) / kSide, columns / kSide, 1};
      abi::aicore_load_2d(site, &part, &right, &fractals);
    }
    abi::aicore_barrier(site, abi::Pipe::All);
    const abi::Tensor a = scratchLike(left, abi::Position::A2), b = scratchLike(right, abi::Position::B2);
    const int64_t before = column * sizes.roundM + tile.row * kSide;
    sums.offset += before * sums.elementBytes, sums.bytes -= sums.bytes != 0 ? before * sums.elementBytes : 0;
    const abi::Mmad params{.m = tile.rows,
                           .n = columns,
                           .k = std::min(tile.blocks * sizes.c0Size, sizes.kNum - tile.block * sizes.c0Size),
                           .cmatrixInitVal = fromZero && tile.block == 0};
    abi::aicore_mmad(site, &sums, &a, &b, nullptr, &params);
    abi::aicore_barrier(site, abi::Pipe::All);
  }
};

/// Returns the positions of the window along the height (0) or the width (1).
uint32_t checkWindowAxis(Site site, const Conv2dParams &p, size_t axis) {
  const uint32_t *pads = p.padList + (axis == 0 ? 2 : 0);
  requireRange(site, "imgShape", p.imgShape[axis], 1, 40);
  requireRange(site, "kernelShape", p.kernelShapeIn[axis], 1, 5);
  requireRange(site, "stride", p.stride[axis], 1, 4);
  requireRange(site, "dilation", p.dilation[axis], 1, 4);
  for (const uint32_t pad : {pads[0], pads[1]}) requireRange(site, "padList", pad, 0, 4);
  const uint32_t padded = p.imgShape[axis] + pads[0] + pads[1],
                 window = p.dilation[axis] * (p.kernelShapeIn[axis] - 1) + 1,
                 positions = window > padded ? 0 : (padded - window) / p.stride[axis] + 1;
  requireRange(site, axis == 0 ? "ho" : "wo", positions, 1, 40);
  return positions;
}

} // namespace

GemmTiling tileProduct(Site site, abi::Type type, int64_t m, int64_t k, int64_t n) {
  const int64_t bytes = checkFactorType(site, type);
  requireRange(site, "m", m, 1, kLongestSide);
  requireRange(site, "k", k, 1, 32768 / bytes);
  requireRange(site, "n", n, 1, kLongestSide);
  GemmTiling t;
  t.mNum = m, t.nNum = n, t.kNum = k, t.dtypeSize = bytes, t.c0Size = kBytesAlongK / bytes;
  t.mBlockNum = ceilDiv(m, kSide), t.nBlockNum = ceilDiv(n, kSide), t.kBlockNum = ceilDiv(k, kSide);
  t.roundM = t.mBlockNum * kSide, t.roundN = t.nBlockNum * kSide, t.roundK = ceilDiv(k, t.c0Size) * t.c0Size;
  const auto split = [](int64_t blocks, int64_t most, uint32_t &tile, uint32_t &count, uint32_t &tail) {
    tile = std::min(blocks, most), count = ceilDiv(blocks, tile), tail = blocks - int64_t{count - 1} * tile;
    return tail != tile;
  };
  t.mHasTail = split(t.mBlockNum, kTileSide / kSide, t.mTileBlock, t.mIterNum, t.mTailBlock);
  // Mmad writes with no gaps, so a tile that has only some of the rows is one fractal wide.
  t.nHasTail = split(t.nBlockNum, t.mIterNum > 1 ? 1 : kTileSide / kSide, t.nTileBlock, t.nIterNum, t.nTailBlock);
  t.kHasTail = split(t.kBlockNum, kTileBytesAlongK / bytes / kSide, t.kTileBlock, t.kIterNum, t.kTailBlock);
  t.kHasTailEle = t.kNum != t.roundK, t.kTailEle = k - int64_t{t.kIterNum - 1} * t.kTileBlock * kSide;
  return t;
}

Conv2dTilling tileConvolution(Site site, abi::Type type, const Conv2dParams &params) {
  const int64_t group = kBytesAlongK / checkFactorType(site, type);
  const uint32_t height = checkWindowAxis(site, params, 0), width = checkWindowAxis(site, params, 1);
  // One of its page's two lists has 128 for both types.
  if (params.cin != 128) requireRange(site, "cin", params.cin, group, 4 * group);
  pointers::requireMultiple(site, "cin", params.cin, group);
  requireRange(site, "cout", params.cout, kSide, 128);
  pointers::requireMultiple(site, "cout", params.cout, kSide);
  if (!std::has_single_bit(params.cout)) pointers::warnOfValue(site, "cout", params.cout, "16, 32, 64, 128");
  Conv2dTilling t{tileProduct(site, type, int64_t{height} * width,
                              int64_t{params.cin} * params.kernelShapeIn[0] * params.kernelShapeIn[1], params.cout)};
  t.dTypeSize = t.dtypeSize, t.strideH = params.stride[0], t.strideW = params.stride[1];
  t.dilationH = params.dilation[0], t.dilationW = params.dilation[1], t.hi = params.imgShape[0];
  t.wi = params.imgShape[1], t.ho = height, t.wo = width, t.howo = t.mNum;
  t.height = params.kernelShapeIn[0], t.width = params.kernelShapeIn[1];
  t.mTileNums = t.mTileBlock * kSide, t.mTailNums = t.mNum - (t.mIterNum - 1) * t.mTileNums;
  return t;
}

void multiplyFromL1(Site site, const abi::Tensor &dst, const abi::Tensor &a, const abi::Tensor &b, int64_t m, int64_t k,
                    int64_t n, const GemmTiling &tiling, bool staysInL0C, int64_t fromZero) {
  const GemmTiling sizes = tileProduct(site, a.type, m, k, n);
  checkTiling(site, tiling, sizes);
  requireRange(site, "initValue", fromZero, 0, 1);
  WholeProduct{site, dst, a, b, sizes, staysInL0C, fromZero != 0}.run([&](const LeftTile &tile) {
    for (int64_t i = 0; i < tile.rows / kSide; ++i) {
      const abi::Tensor part = scratchLike(a, abi::Position::A2, i * tile.blocks * kBytesOfFractal);
      const abi::Load2D fractals{tile.block * sizes.mBlockNum + tile.row / kSide + i, tile.blocks, sizes.mBlockNum};
      abi::aicore_load_2d(site, &part, &a, &fractals);
    }
  });
}

void convolve(Site site, const abi::Tensor &dst, const abi::Tensor &image, const abi::Tensor &weights,
              const Conv2dParams &params, const Conv2dTilling &tiling) {
  const Conv2dTilling t = tileConvolution(site, image.type, params);
  checkTiling(site, tiling, t);
  for (const auto field : {&Conv2dTilling::strideH, &Conv2dTilling::strideW, &Conv2dTilling::dilationH,
                           &Conv2dTilling::dilationW, &Conv2dTilling::hi, &Conv2dTilling::wi, &Conv2dTilling::ho,
                           &Conv2dTilling::wo, &Conv2dTilling::height, &Conv2dTilling::width, &Conv2dTilling::howo}) {
    if (tiling.*field != t.*field)
      pointers::fail(site, abi::Fault::ParameterRange, "the tiling of {} is for another image or window");
  }
  requireRange(site, "dTypeSize", tiling.dTypeSize, 1, 2);
  requireRange(site, "mTileNums", tiling.mTileNums, 1, kLongestSide);
  requireRange(site, "mTailNums", tiling.mTailNums, tiling.mHasTail, kLongestSide);
  requireRange(site, "initY", params.initY, 0, 1);
  requireRange(site, "partialSum", params.partialSum, 0, 1);
  if (t.wi == t.width && t.hi > t.height) {
    abi::failWith(site, abi::Fault::ParameterRange, "{} takes no image that is as wide as its window, and taller",
                  {site->api}, "", abi::Outcome::Error);
  }
  const uint32_t *pads = params.padList;
  const abi::FeatureMap map{{pads[0], pads[1], pads[2], pads[3]}, t.hi, t.wi};
  const uint64_t zero = 0;
  abi::aicore_configure_load(site, &map, &zero, nullptr);
  const GemmTiling &sizes = t;
  WholeProduct{site, dst, image, weights, sizes, params.partialSum != 0, params.initY != 0}.run(
      [&](const LeftTile &tile) {
        const abi::Tensor part = scratchLike(image, abi::Position::A2);
        const abi::Load3DV2 window{params.cin, tile.blocks * t.c0Size,
                                   tile.rows,  tile.block * t.c0Size,
                                   tile.row,   t.strideW,
                                   t.strideH,  t.width,
                                   t.height,   t.dilationW,
                                   t.dilationH};
        abi::aicore_load_3d_v2(site, &part, &image, &window);
      });
}

} // namespace aicore::sdk::cube
