#include "units/vector/vector_loop.h"

#include <algorithm>
#include <cstring>

#include "aicore/sizes.h"
#include "base/numeric/packed_lanes.h"

namespace aicore {
namespace {

using Repeat = std::array<uint8_t, kRepeatBytes>;

template <typename Bits> void flushLanes(Repeat &repeat, Bits exponentField) {
  auto lanes = std::bit_cast<std::array<Bits, kRepeatBytes / sizeof(Bits)>>(repeat);
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  for (Bits &lane : lanes) lane = (lane & exponentField) == 0 ? lane & kSign : lane;
  repeat = std::bit_cast<Repeat>(lanes);
}

void flush(Repeat &repeat, Type type) {
  if (type == Type::Half) flushLanes<uint16_t>(repeat, Half::kInfinity);
  if (type == Type::Float) flushLanes<uint32_t>(repeat, 0x7f800000);
}

/// The part of a footprint that one repeat covers.
Footprint repeatOf(const Footprint &whole, int64_t repeat) {
  Footprint part = whole;
  if (whole.maskedLaneBytes != 0) {
    part.base += repeat * whole.axes[1].stride;
    part.axes[1] = {};
  } else {
    part.base += repeat * kRepeatBytes;
    part.runBytes = std::min(kRepeatBytes, whole.runBytes - repeat * kRepeatBytes);
  }
  return part;
}

/// Packs the active lanes together. All operands have the same mask, so their lanes still line up.
void gather(Repeat &lanes, const LoopOperand &source, int64_t repeat) {
  uint8_t *next = lanes.data();
  if (source.footprint == nullptr) {
    for (; next < lanes.data() + kRepeatBytes; next += kLaneBatchBytes)
      std::memcpy(next, source.memory, kLaneBatchBytes);
    return;
  }
  repeatOf(*source.footprint, repeat).forEachRun([&](int64_t offset, int64_t bytes) {
    std::memcpy(next, source.memory + offset, bytes);
    next += bytes;
  });
}

void runByRepeats(const VectorLoop &loop) {
  const Footprint &dst = *loop.dst.footprint;
  const int64_t repeats = dst.maskedLaneBytes != 0 ? dst.axes[1].count : ceilDiv(dst.runBytes, kRepeatBytes);
  Repeat a{}, b{}, result{};
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    gather(a, loop.a, repeat);
    gather(b, loop.b, repeat);
    if (loop.flushSubnormals) flush(a, loop.type), flush(b, loop.type);
    const Footprint part = repeatOf(dst, repeat);
    loop.kernel(result.data(), {a.data(), kLaneBatchBytes}, {b.data(), kLaneBatchBytes},
                alignUp(part.bytes(), kLaneBatchBytes));
    if (loop.flushSubnormals) flush(result, loop.type);
    if (loop.saturates) saturateLanes(loop.type, result.data(), kRepeatBytes);
    const uint8_t *next = result.data();
    part.forEachRun([&](int64_t offset, int64_t bytes) {
      std::memcpy(loop.dst.memory + offset, next, bytes);
      next += bytes;
    });
  }
}

LaneSource sourceAt(const LoopOperand &source, int64_t offset) {
  if (source.footprint == nullptr) return {source.memory, 0};
  return {source.memory + source.footprint->base + offset, kLaneBatchBytes};
}

void runContiguous(const VectorLoop &loop) {
  uint8_t *dst = loop.dst.memory + loop.dst.footprint->base;
  const int64_t bytes = loop.dst.footprint->runBytes, whole = alignDown(bytes, kLaneBatchBytes);
  loop.kernel(dst, sourceAt(loop.a, 0), sourceAt(loop.b, 0), whole);
  if (whole == bytes) return;
  // Operands are aligned to blocks, so the rest of the last batch is there to read.
  std::array<uint8_t, kLaneBatchBytes> tail{};
  loop.kernel(tail.data(), sourceAt(loop.a, whole), sourceAt(loop.b, whole), kLaneBatchBytes);
  std::memcpy(dst + whole, tail.data(), bytes - whole);
}

bool partlyOverlaps(const LoopOperand &source, const Footprint &dst) {
  return source.footprint != nullptr && source.footprint->base != dst.base &&
         source.footprint->extent().overlaps(dst.extent());
}

} // namespace

void VectorLoop::run() const {
  const Footprint &written = *dst.footprint;
  if (written.maskedLaneBytes != 0 || flushSubnormals || saturates || partlyOverlaps(a, written) ||
      partlyOverlaps(b, written))
    runByRepeats(*this);
  else runContiguous(*this);
}

} // namespace aicore
