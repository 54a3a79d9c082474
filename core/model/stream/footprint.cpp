#include "model/stream/footprint.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace aicore {

LaneMask LaneMask::firstLanes(int64_t count) {
  const auto ones = [](int64_t n) { return n >= 64 ? ~uint64_t{0} : (uint64_t{1} << std::max<int64_t>(n, 0)) - 1; };
  return {ones(count), ones(count - 64)};
}

int LaneMask::count() const { return std::popcount(low) + std::popcount(high); }

ByteRange Footprint::extent() const {
  if (runBytes != 0 && isOneRun()) return {base, base + runBytes};
  if (bytes() == 0) return {};
  ByteRange row{0, runBytes};
  if (maskedLaneBytes != 0) {
    row = {std::numeric_limits<int64_t>::max(), 0};
    for (int64_t block = 0; block < axes[0].count; ++block) {
      const uint64_t bits = mask.ofBlock(block, kBlockBytes / maskedLaneBytes);
      if (bits == 0) continue;
      row.begin = std::min(row.begin, block * axes[0].stride + int64_t{std::countr_zero(bits)} * maskedLaneBytes);
      row.end =
          std::max(row.end, block * axes[0].stride + static_cast<int64_t>(std::bit_width(bits)) * maskedLaneBytes);
    }
  }
  for (size_t i = maskedLaneBytes != 0 ? 1 : 0; i < kAxes; ++i)
    (axes[i].stride < 0 ? row.begin : row.end) += (axes[i].count - 1) * axes[i].stride;
  return {base + row.begin, base + row.end};
}

Footprint Footprint::compacted() const {
  Footprint result = *this;
  if (maskedLaneBytes != 0) {
    const LaneMask used = mask & LaneMask::firstLanes(axes[0].count * kBlockBytes / maskedLaneBytes);
    if (axes[0].stride != kBlockBytes || used != LaneMask::firstLanes(used.count())) return result;
    result.maskedLaneBytes = 0;
    result.runBytes = int64_t{used.count()} * maskedLaneBytes;
    result.axes[0] = {};
  }
  for (bool folded = true; std::exchange(folded, false);) {
    for (Axis &axis : result.axes) {
      if (axis.count < 2 || std::abs(axis.stride) > result.runBytes) continue;
      result.base += std::min<int64_t>(axis.stride, 0) * (axis.count - 1);
      result.runBytes += std::abs(axis.stride) * (axis.count - 1);
      axis = {};
      folded = true;
    }
  }
  return result;
}

void Footprint::forEachOfSpans(void *visitor, void (*visit)(void *, ByteRange)) const {
  ByteRange span;
  compacted().forEachRun([&](int64_t offset, int64_t bytes) {
    if (offset != span.end) {
      if (!span.empty()) visit(visitor, span);
      span.begin = offset;
    }
    span.end = offset + bytes;
  });
  if (!span.empty()) visit(visitor, span);
}

int64_t Footprint::bytes() const {
  const int64_t rowBytes =
      maskedLaneBytes != 0
          ? int64_t{(mask & LaneMask::firstLanes(axes[0].count * kBlockBytes / maskedLaneBytes)).count()} *
                maskedLaneBytes
          : runBytes * axes[0].count;
  return rowBytes * axes[1].count * axes[2].count * axes[3].count;
}

} // namespace aicore
