// The exact bytes that one operand of an instruction touches, in constant space.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "model/chip/chip.h"

namespace aicore {

/// One bit for each lane of a repeat, lane 0 lowest.
struct LaneMask {
  uint64_t low = ~uint64_t{0}, high = ~uint64_t{0};

  static LaneMask firstLanes(int64_t count);
  bool operator==(const LaneMask &) const = default;
  LaneMask operator&(LaneMask other) const { return {low & other.low, high & other.high}; }
  int count() const;

  bool has(int64_t lane) const { return ((lane < 64 ? low >> lane : high >> (lane - 64)) & 1) != 0; }

  uint64_t ofBlock(int64_t block, int64_t lanesPerBlock) const {
    const int64_t first = block * lanesPerBlock;
    return (first < 64 ? low >> first : high >> (first - 64)) & ((uint64_t{1} << lanesPerBlock) - 1);
  }
};

struct Axis {
  int64_t count = 1;
  int64_t stride = 0; ///< Bytes, from start to start.
};

struct ByteRange {
  int64_t begin = 0, end = 0;
  bool empty() const { return begin >= end; }
  bool overlaps(ByteRange other) const { return begin < other.end && other.begin < end; }
};

struct Footprint {
  static constexpr size_t kAxes = 4;

  Space space = Space::GM;
  /// Lane width of a masked footprint, whose runs are blocks and whose first axis is the blocks of a repeat; else 0.
  uint8_t maskedLaneBytes = 0;
  /// Of the operand's elements.
  abi::Type type = abi::Type::Other;
  /// The program gave a raw pointer, which the compiler's automatic synchronisation does not follow.
  bool isPointer = false;
  uint32_t allocation = 0; ///< In GM, the allocation that `base` counts from; on chip, the core that has the memory.
  int64_t base = 0;
  int64_t runBytes = 0;
  std::array<Axis, kAxes> axes{}; ///< Innermost first.
  LaneMask mask{};
  uint32_t buffer = 0; ///< The InitBuffer allocation that the tensor came from, or 0.

  Footprint shifted(int64_t bytes) const {
    Footprint moved = *this;
    moved.base += bytes;
    return moved;
  }

  ByteRange extent() const;
  /// Counts a byte once for each time that it is touched.
  int64_t bytes() const;

  /// Calls `visit(offset, bytes)` for each contiguous piece, in lane order.
  template <typename Visitor> void forEachRun(Visitor visit) const {
    for (int64_t i3 = 0; i3 < axes[3].count; ++i3) {
      for (int64_t i2 = 0; i2 < axes[2].count; ++i2) {
        for (int64_t i1 = 0; i1 < axes[1].count; ++i1) {
          forEachRunOfRow(base + i3 * axes[3].stride + i2 * axes[2].stride + i1 * axes[1].stride, visit);
        }
      }
    }
  }

  /// Calls `visit(bytes)` for stretches that cover the same bytes as the runs, but are fewer and in any order.
  template <typename Visitor> void forEachSpan(Visitor visit) const {
    if (!isOneRun())
      forEachOfSpans(&visit, [](void *visitor, ByteRange span) { (*static_cast<Visitor *>(visitor))(span); });
    else if (runBytes > 0) visit(ByteRange{base, base + runBytes});
  }

private:
  bool isOneRun() const {
    return maskedLaneBytes == 0 && axes[0].count == 1 && axes[1].count == 1 && axes[2].count == 1 && axes[3].count == 1;
  }
  /// It is no template, since a dozen copies of its loops would all be downloaded.
  void forEachOfSpans(void *visitor, void (*visit)(void *, ByteRange)) const;
  /// The same bytes, with each axis that leaves no gaps folded into the run.
  Footprint compacted() const;

  template <typename Visitor> void forEachRunOfRow(int64_t start, Visitor &visit) const {
    // With no mask a run is one wide lane, so that `visit` is inlined only once.
    const int64_t laneBytes = maskedLaneBytes == 0 ? runBytes : maskedLaneBytes;
    for (int64_t i = 0; i < axes[0].count; ++i, start += axes[0].stride) {
      int64_t lane = 0;
      for (uint64_t bits = maskedLaneBytes == 0 ? 1 : mask.ofBlock(i, kBlockBytes / maskedLaneBytes); bits != 0;) {
        const int skipped = __builtin_ctzll(bits), taken = __builtin_ctzll(~(bits >> skipped));
        visit(start + (lane + skipped) * laneBytes, taken * laneBytes);
        lane += skipped + taken;
        bits >>= skipped + taken;
      }
    }
  }
};

} // namespace aicore
