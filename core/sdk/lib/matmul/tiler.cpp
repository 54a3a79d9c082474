// Chooses a Matmul's tiling: first each core's share, then the base block, then what L1 holds.
#include "aicore/matmul/tiler.h"

#include <cstdio>
#include <numeric>
#include <optional>
#include <vector>

#include "job.h"

namespace aicore::sdk::matmul {
namespace {

using matmul_tiling::DataType;
using platform_ascendc::CoreMemType;

/// In L1: a bias and a scale.
constexpr int64_t kBytesPerColumn = 12;

int64_t bytesOf(DataType type) {
  using enum DataType;
  if (type == DT_FLOAT || type == DT_INT32 || type == DT_UINT32) return 4;
  return type == DT_FLOAT16 || type == DT_BF16 || type == DT_INT16 || type == DT_UINT16 ? 2 : 1;
}

int64_t perBlock(DataType type) {
  using enum DataType;
  return type == DT_INT4 || type == DT_FLOAT4_E2M1 || type == DT_FLOAT4_E1M2 ? 2 * kBlockBytes
                                                                             : kBlockBytes / bytesOf(type);
}

/// The lengths that a core's share of the axis may have, for at most `cores` shares, longest first.
std::vector<int64_t> sharesOf(const Wishes::Axis &axis, int64_t length, int64_t unit, int64_t cores) {
  if (axis.single > 0) return {axis.single};
  // A fixed base block suits whole multiples of itself.
  if (axis.base > 0) unit = std::lcm<int64_t>(unit, axis.base);
  if (axis.unit > 0) unit = std::lcm<int64_t>(axis.base > 0 ? 1 : unit, axis.unit);
  std::vector<int64_t> shares;
  for (int64_t parts = 1; parts <= cores; ++parts) {
    int64_t share =
        std::max<int64_t>(alignUp(ceilDiv(length, parts), unit), axis.least > 0 ? alignUp(axis.least, unit) : 0);
    share = std::min(share, length);
    if (axis.most > 0 && share > axis.most)
      share = std::max(axis.most / unit * unit, std::min<int64_t>(axis.most, unit));
    if (shares.empty() || shares.back() != share) shares.push_back(share);
  }
  return shares;
}

class Tiler {
public:
  Tiler(const Wishes &wishes, TCubeTiling &tiling) : wishes_(wishes), t_(tiling = wishes.tiling) {
    abi::aicore_platform(&chip_);
  }

  /// Null, or why there is no tiling.
  const char *choose() {
    const auto lengthOf = [](const Wishes::Axis &axis, int32_t &original) -> int64_t {
      if (original <= 0) original = axis.length;
      return axis.length > 0 ? axis.length : original;
    };
    const int64_t m = lengthOf(wishes_.m, t_.M), n = lengthOf(wishes_.n, t_.N), k = lengthOf(wishes_.k, t_.Ka);
    lengthOf(wishes_.k, t_.Kb);
    if (m <= 0 || n <= 0 || k <= 0) return "M, N and K must be set, by SetShape or SetOrgShape";
    if (wishes_.cores <= 0) return "SetDim needs at least one core";
    divideAmongCores(m, n, k);
    if (const char *reason = chooseBase()) return reason;
    return fillL1();
  }

private:
  const Wishes &wishes_;
  TCubeTiling &t_;
  abi::Platform chip_{};
  const int64_t width_ = perBlock(wishes_.a.type), square_ = std::max(width_, kFractalRows),
                unitK_ = wishes_.hasScales  ? kElementsPerScalePair
                         : wishes_.isSparse ? kSparseDepth
                                            : square_;
  /// A side that lies along its matrix's rows comes in whole squares.
  const int64_t unitM_ = wishes_.a.isTransposed ? square_ : kFractalRows,
                unitN_ = !wishes_.b.isTransposed || bytesOf(wishes_.c.type) == 1
                             ? std::max(square_, kBlockBytes / bytesOf(wishes_.c.type))
                             : kFractalRows;

  int64_t room(CoreMemType memory, int32_t allowed = -1) const {
    const auto whole = static_cast<int64_t>(chip_.memoryBytes[static_cast<int>(memory)]);
    return allowed >= 0 ? std::min<int64_t>(allowed, whole) : whole;
  }

  /// The least work on the busiest core, and then the least loading. A stated share may need several turns of a core.
  void divideAmongCores(int64_t m, int64_t n, int64_t k) {
    const int64_t cores = std::min<int64_t>(wishes_.cores, 1024);
    std::optional<std::tuple<bool, int64_t, int64_t>> best;
    const int64_t wholeK = wishes_.k.single > 0 ? wishes_.k.single : k;
    for (const int64_t singleK : wishes_.splitsK ? sharesOf(wishes_.k, k, unitK_, cores) : std::vector{wholeK}) {
      for (const int64_t singleM : sharesOf(wishes_.m, m, unitM_, cores)) {
        for (const int64_t singleN : sharesOf(wishes_.n, n, unitN_, cores)) {
          const int64_t shares =
              ceilDiv(m, singleM) * ceilDiv(n, singleN) * (wishes_.splitsK ? ceilDiv(k, singleK) : 1);
          const std::tuple cost(shares > cores, ceilDiv(shares, cores) * singleM * singleN * singleK,
                                (singleM + singleN) * singleK + singleM * singleN);
          if (best && cost >= *best) continue;
          best = cost;
          t_.singleCoreM = static_cast<int32_t>(singleM), t_.singleCoreN = static_cast<int32_t>(singleN);
          t_.singleCoreK = static_cast<int32_t>(singleK),
          t_.usedCoreNum = static_cast<int32_t>(std::min(shares, cores));
        }
      }
    }
  }

  const char *chooseBase() {
    const int64_t fixedM = wishes_.m.base, fixedN = wishes_.n.base;
    const int64_t wholeM = alignUp(t_.singleCoreM, unitM_), wholeN = alignUp(t_.singleCoreN, unitN_);
    if (fixedM > wholeM || fixedN > wholeN) return "a size of SetFixSplit is larger than a core's share";
    int64_t mostCells = room(CoreMemType::L0_C, wishes_.l0cBytes) / 4;
    if (wishes_.c.position != abi::Position::GM && wishes_.ubBytes > 0)
      mostCells = std::min(mostCells, wishes_.ubBytes / bytesOf(wishes_.c.type));
    int64_t m = fixedM > 0 ? fixedM : std::min<int64_t>(wholeM, 128),
            n = fixedN > 0 ? fixedN : std::min<int64_t>(wholeN, 256);
    const auto cells = [&] { return alignUp(m, unitM_) * alignUp(n, unitN_); };
    while (cells() > mostCells) {
      const bool canLowerM = fixedM <= 0 && m > unitM_, canLowerN = fixedN <= 0 && n > unitN_;
      if (!canLowerM && !canLowerN) return "a tile of baseM x baseN does not fit L0C, or the space of SetBufferSpace";
      if (canLowerN && (n >= m || !canLowerM)) n = alignUp(n / 2, unitN_);
      else m = alignUp(m / 2, unitM_);
    }
    const int64_t widest = std::max(alignUp(m, unitM_), alignUp(n, unitN_)) * kBlockBytes / width_;
    // A ninth of the rest of L1 may go to scales.
    const int64_t forBlocks = (room(CoreMemType::L1, wishes_.l1Bytes) - alignUp(n, unitN_) * kBytesPerColumn) * 8 / 9;
    const int64_t twice = std::min(room(CoreMemType::L0_A), forBlocks) / 2 / widest / unitK_ * unitK_;
    const int64_t k =
        wishes_.k.base > 0 ? wishes_.k.base : std::min(alignUp(t_.singleCoreK, unitK_), std::max(twice, unitK_));
    if (widest * k > room(CoreMemType::L0_A)) return "a block of baseM or baseN x baseK does not fit L0A or L0B";
    t_.baseM = static_cast<int32_t>(m), t_.baseN = static_cast<int32_t>(n), t_.baseK = static_cast<int32_t>(k);
    t_.dbL0A = t_.dbL0B = 2 * widest * k <= room(CoreMemType::L0_A) ? 2 : 1;
    t_.dbL0C = 2 * cells() * 4 <= room(CoreMemType::L0_C, wishes_.l0cBytes) ? 2 : 1;
    t_.shareL0CSize = static_cast<int32_t>(t_.dbL0C * cells() * 4);
    return nullptr;
  }

  /// Two packs of each factor if they fit, so that one loads while the other is read.
  const char *fillL1() {
    const int64_t elements = (alignUp(t_.baseM, unitM_) + alignUp(t_.baseN, unitN_)) * alignUp(t_.baseK, square_);
    // A matrix that is in L1 already has two buffers for its scales, however deep the packs are.
    const int64_t scales = wishes_.hasScales ? 2 * elements / kElementsPerScalePair : 0;
    const int64_t pair = elements * kBlockBytes / width_ + scales;
    const int64_t columnData = alignUp(t_.baseN, unitN_) * kBytesPerColumn + scales;
    const int64_t pairs = (room(CoreMemType::L1, wishes_.l1Bytes) - columnData) / pair;
    if (pairs < 1) return "one block of each matrix does not fit the L1 of SetBufferSpace";
    const int64_t packs = std::min<int64_t>(pairs, 2), alongK = ceilDiv(t_.singleCoreK, t_.baseK);
    const int64_t step = std::min(pairs / packs, ceilDiv(alongK, packs));
    t_.stepM = t_.stepN = 1;
    t_.stepKa = t_.stepKb = static_cast<int32_t>(step);
    t_.depthA1 = t_.depthB1 = static_cast<int32_t>(step * packs);
    t_.iterateOrder = wishes_.traverse == matmul_tiling::MatrixTraverse::FIRSTN ? 1 : 0;
    t_.shareL1Size = static_cast<int32_t>(step * packs * pair + columnData);
    t_.batchM = t_.batchN = t_.singleBatchM = t_.singleBatchN = 1;
    return nullptr;
  }
};

} // namespace

int64_t chooseTiling(const Wishes &wishes, TCubeTiling &tiling) {
  const char *reason = Tiler(wishes, tiling).choose();
  if (reason == nullptr) return 0;
  std::fprintf(stderr, "GetTiling fails: %s\n", reason);
  return -1;
}

} // namespace aicore::sdk::matmul
