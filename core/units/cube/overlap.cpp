#include "units/cube/overlap.h"

#include <fmt/format.h>

namespace aicore {
namespace {

/// Whether each axis steps over all that the shorter ones cover, as nearly every write does.
bool isNested(const Footprint &write) {
  for (const Axis &axis : write.axes) {
    int64_t covered = write.runBytes;
    for (const Axis &other : write.axes)
      covered += &other != &axis && other.stride <= axis.stride ? (other.count - 1) * other.stride : 0;
    if (axis.count > 1 && axis.stride < covered) return false;
  }
  return true;
}

} // namespace

void warnOfOverlap(const Call &call, const Footprint &write) {
  if (write.bytes() == 0 || isNested(write) || call.isStepOfLibrary()) return;
  const ByteRange extent = write.extent();
  bool overlaps = write.bytes() > extent.end - extent.begin;
  if (!overlaps) {
    std::vector<int64_t> starts;
    write.forEachRun([&](int64_t offset, int64_t /*bytes*/) { starts.push_back(offset); });
    std::ranges::sort(starts);
    for (size_t i = 1; i < starts.size(); ++i) overlaps |= starts[i] - starts[i - 1] < write.runBytes;
  }
  if (!overlaps) return;
  call.report(Severity::Warning, Code::OperandOverlap,
              say("{} writes some bytes more than once, and the chip may do so in any order", call.api()),
              "Compare the destination's strides with the sizes, and check their units.");
}

} // namespace aicore
