#include "loads.h"

#include "aicore/cube_abi.h"

namespace aicore::sdk::matmul {

BlockLoader::BlockLoader(const Job &job, const Factor &factor, bool isNewer)
    : job_(job), factor_(factor), isNewer_(isNewer), square_(std::max(kFractalRows, factor.width)),
      usesPanels_(factor.needsPanels(isNewer)) {}

BlockLoader::Window BlockLoader::windowOf(int64_t block, int64_t kBlock) const {
  const auto [row, column] = Extent::of(factor_.hasKInRows, block * factor_.base, kept(kBlock * job_.baseK));
  const auto [rows, columns] = Extent::of(factor_.hasKInRows, factor_.sideOf(block), kept(job_.depthOf(kBlock)));
  return {row, column, rows, columns};
}

bool BlockLoader::isPackWhole() const {
  return job_.loadsPacks && factor_.hasKInRows && !factor_.constant && factor_.copy == nullptr && !isSparse() &&
         job_.baseK % factor_.width == 0;
}

Stored BlockLoader::inL1(const abi::Tensor &pack, int64_t block, int64_t kBlock) const {
  const int64_t rows = windowOf(block, kBlock).rows, pitch = factor_.hasKInRows ? paddedSide(rows) : paddedK(rows);
  const int64_t stride = isPackWhole() ? bytesOf(factor_.data, pitch * job_.baseK) : blockBytes();
  return {atByte(pack, kBlock % factor_.step * stride), true, pitch, factor_.width};
}

Stored BlockLoader::resident(int64_t block, int64_t kBlock) const {
  const Window window = windowOf(block, kBlock);
  return {factor_.at(window.row, window.column), true, factor_.pitch, factor_.width};
}

void BlockLoader::copyRows(const abi::Tensor &l1, int64_t l1Rows, Window window) const {
  constexpr int64_t kLongestPitch = 65535;
  const auto [row, column, rows, columns] = window;
  if (factor_.isNz) {
    const abi::Tensor src = factor_.at(row, column);
    const abi::Bursts bursts{ceilDiv(columns, factor_.width), rows, factor_.pitch - rows, l1Rows - rows};
    return abi::aicore_copy_bursts(&job_.site, &l1, &src, &bursts);
  }
  // Four-bit types are counted in bytes.
  const int64_t perUnit = std::max<int64_t>(factor_.width / kBlockBytes, 1), pitch = factor_.pitch / perUnit;
  const int64_t atOnce = pitch <= kLongestPitch ? rows : 1;
  for (int64_t done = 0; done < rows; done += atOnce) {
    const abi::Tensor dst = atByte(l1, done * kBlockBytes), src = factor_.at(row + done, column);
    const abi::Nd2Nz params{1, atOnce, ceilDiv(columns, perUnit), 0, std::min(pitch, kLongestPitch), l1Rows, 1, 0};
    abi::aicore_copy_nd2nz(&job_.site, &dst, &src, &params);
  }
}

void BlockLoader::toL1(const abi::Tensor &pack, int64_t block, int64_t kBlock) const {
  const int64_t end = std::min(kBlock + factor_.step, job_.kBlocks());
  if (!isPackWhole()) {
    for (; kBlock < end; ++kBlock) blockToL1(inL1(pack, block, kBlock), block, kBlock);
    return;
  }
  Window window = windowOf(block, kBlock);
  window.columns = std::min(end * job_.baseK, job_.k) - window.column;
  copyRows(pack, inL1(pack, block, kBlock).pitch, window);
}

void BlockLoader::blockToL1(const Stored &stored, int64_t block, int64_t kBlock) const {
  const Window window = windowOf(block, kBlock);
  const abi::Tensor &l1 = stored.data;
  if (factor_.constant) {
    const abi::FillBlocks blocks{1, blockBytes() / kBlockBytes, 0};
    abi::aicore_fill(&job_.site, &l1, &blocks, *factor_.constant);
  } else if (factor_.copy != nullptr) {
    const AscendC::LocalTensor<int8_t> bytes = asBytes(l1);
    const auto side = static_cast<int>(factor_.sideOf(block)), k = static_cast<int>(kept(job_.depthOf(kBlock)));
    const auto *gm = addressInGm(factor_.data);
    if (&factor_ == &job_.a)
      factor_.copy(bytes, gm, int(block), int(kBlock), side, k, job_.userInfo, job_.userData.argument());
    else factor_.copy(bytes, gm, int(kBlock), int(block), k, side, job_.userInfo, job_.userData.argument());
  } else if (usesPanels_) {
    for (int64_t row = 0; row < window.rows; row += kFractalRows) {
      copyRows(atElement(l1, row * paddedSide(window.columns)), kFractalRows,
               {window.row + row, window.column, std::min(kFractalRows, window.rows - row), window.columns});
    }
  } else {
    copyRows(l1, stored.pitch, window);
  }
}

void BlockLoader::scalesToL1(const abi::Tensor &l1, int64_t block, int64_t kBlock, int64_t k) const {
  const Stored &scales = factor_.scales;
  const int64_t start = block * factor_.base, side = factor_.sideOf(block),
                firstPair = kBlock * job_.baseK / kElementsPerScalePair, pairs = ceilDiv(k, kElementsPerScalePair);
  if (scales.isNz) {
    const abi::Tensor src = scales.at(firstPair, start);
    const abi::Bursts bursts{ceilDiv(side, kFractalRows), pairs, scales.pitch - pairs, 0};
    abi::aicore_copy_bursts(&job_.site, &l1, &src, &bursts);
  } else if (factor_.scalesHaveKInRows) {
    const abi::Tensor src = scales.at(start, firstPair);
    const abi::Dn2Nz params{1, pairs, side, 0, scales.pitch, pairs, 1, 0};
    abi::aicore_copy_dn2nz(&job_.site, &l1, &src, &params);
  } else {
    const abi::Tensor src = scales.at(firstPair, start);
    const abi::Nd2Nz params{1, pairs, side, 0, scales.pitch, pairs, 1, 0};
    abi::aicore_copy_nd2nz(&job_.site, &l1, &src, &params);
  }
}

void BlockLoader::scalesToL0(const abi::Tensor &l0, const abi::Tensor &l1, int64_t side, int64_t start, int64_t k,
                             int64_t depth) const {
  const int64_t pairs = ceilDiv(k, kElementsPerScalePair);
  const abi::Tensor src = viewAs<fp8_e8m0_t>(l1);
  const abi::LoadScales params{0,     start / kElementsPerScalePair,         paddedSide(side) / kFractalRows,
                               pairs, ceilDiv(depth, kElementsPerScalePair), pairs};
  abi::aicore_load_scales(&job_.site, &l0, &src, &params);
}

void BlockLoader::indicesToL1(const abi::Tensor &l1, int64_t block, int64_t kBlock, int64_t k) const {
  constexpr int64_t kRowsPerBlock = kBlockBytes / kIndexBytes;
  const Stored &indices = factor_.indices;
  const int64_t rows = paddedSide(factor_.sideOf(block));
  const abi::Tensor src = indices.at(block * factor_.base, kBlock * job_.baseK / kSparseDepth * kIndexBytes);
  const abi::Bursts bursts{ceilDiv(k, kSparseDepth), rows / kRowsPerBlock, (indices.pitch - rows) / kRowsPerBlock, 0};
  abi::aicore_copy_bursts(&job_.site, &l1, &src, &bursts);
}

void BlockLoader::indicesToL0(const abi::Tensor &l0, const abi::Tensor &l1, int64_t side, int64_t k) const {
  const abi::Load2D params{0, paddedSide(side) / kFractalRows * ceilDiv(k, kSparseDepth), 1};
  abi::aicore_load_indices(&job_.site, &l0, &l1, &params);
}

// In L0, the fractals of B and of the 950's A run along the side first, and those of the 910b's A along K.
void BlockLoader::toL0(const abi::Tensor &l0, const Stored &l1, int64_t side, int64_t k) const {
  if (!factor_.hasKInRows) return transposeToL0(l0, l1, side, k);
  const int64_t alongSide = paddedSide(side) / kFractalRows, alongK = paddedK(kept(k)) / factor_.width,
                column = l1.pitch / kFractalRows;
  const auto load = [&](int64_t to, int64_t from, int64_t count, int64_t stride) {
    const abi::Tensor dst = atByte(l0, to * kFractalBytes);
    const abi::Load2D params{.startIndex = from, .repeatTimes = count, .srcStride = stride};
    abi::aicore_load_2d(&job_.site, &dst, &l1.data, &params);
  };
  if (isNewer_) {
    const abi::Load2DV2 params{0, 0, alongSide, alongK, column, alongSide};
    abi::aicore_load_2d_v2(&job_.site, &l0, &l1.data, &params);
  } else if (l0.position == abi::Position::A2) {
    for (int64_t i = 0; i < alongSide; ++i) load(i * alongK, i, alongK, column);
  } else if (column == alongSide) {
    load(0, 0, alongSide * alongK, 1);
  } else {
    for (int64_t i = 0; i < alongK; ++i) load(i * alongSide, i * column, alongSide, 1);
  }
}

void BlockLoader::transposeToL0(const abi::Tensor &l0, const Stored &l1, int64_t side, int64_t k) const {
  if (usesPanels_ && (factor_.copy != nullptr || factor_.data.position != abi::Position::GM))
    abi::aicore_unsupported(&job_.site, "transposing a float matrix that the kernel itself brings into L1");
  const int64_t alongSide = paddedSide(side) / kFractalRows, alongK = paddedK(k) / factor_.width;
  if (isNewer_) {
    const abi::Load2DV2 params{
        0, 0, paddedK(k) / kFractalRows, paddedSide(side) / factor_.width, l1.pitch / kFractalRows, alongSide, 1};
    return abi::aicore_load_2d_v2(&job_.site, &l0, &l1.data, &params);
  }
  // The strides of a square, and of a fractal in L0.
  const int64_t across = paddedSide(side) / square_, down = paddedK(k) / square_;
  const int64_t srcSideStride = usesPanels_ ? 1 : l1.pitch / square_, srcKStride = usesPanels_ ? across : 1;
  const bool isA = l0.position == abi::Position::A2;
  const int64_t sideStride = isA ? alongK : 1, kStride = isA ? 1 : alongSide;
  const int64_t second = usesPanels_ ? kStride : sideStride;
  for (int64_t i = 0; i < down; ++i) {
    const abi::Tensor dst = atByte(l0, i * (square_ / factor_.width) * kStride * kFractalBytes);
    const abi::LoadTransposed params{i * srcKStride, across, srcSideStride, square_ / kFractalRows * sideStride - 1,
                                     second - 1};
    abi::aicore_load_transposed(&job_.site, &dst, &l1.data, &params);
  }
}

} // namespace aicore::sdk::matmul
