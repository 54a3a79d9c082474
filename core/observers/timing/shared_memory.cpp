#include "observers/timing/shared_memory.h"

#include <algorithm>
#include <bit>

namespace aicore::timing {
namespace {

constexpr int kVisitBits = 12;

template <typename Visitor> void forEachRow(const Transfer &transfer, Visitor visit) {
  const auto &[inner, middle, outer] = transfer.axes;
  for (uint32_t k = 0; k < outer.count; ++k) {
    for (uint32_t j = 0; j < middle.count; ++j) {
      const uint32_t first = transfer.base + k * outer.stride + j * middle.stride;
      for (uint32_t i = 0; i < inner.count; ++i) visit(first + i * inner.stride);
    }
  }
}

} // namespace

Transfer rowsOf(const Footprint &footprint) {
  Transfer transfer{footprint.allocation, static_cast<uint32_t>(footprint.base),
                    static_cast<uint32_t>(footprint.runBytes)};
  std::array<Axis, Footprint::kAxes> axes = footprint.axes;
  const auto continuesRow = [&](const Axis &axis) { return axis.count > 1 && axis.stride == transfer.rowBytes; };
  for (auto axis = axes.begin(); (axis = std::ranges::find_if(axes, continuesRow)) != axes.end(); *axis = {})
    transfer.rowBytes *= static_cast<uint32_t>(axis->count);
  size_t used = 0;
  for (const Axis &axis : axes) {
    if (axis.count == 1) continue;
    if (used < transfer.axes.size()) {
      transfer.axes[used++] = {static_cast<uint32_t>(axis.count), static_cast<int32_t>(axis.stride)};
    } else {
      // A fourth axis keeps its traffic, but not its addresses.
      transfer.axes.back() = {transfer.axes.back().count * static_cast<uint32_t>(axis.count), 0};
    }
  }
  return transfer;
}

SharedMemory::SharedMemory(const Parameters &parameters, L2Cache &l2, size_t cores, Sharing sharing)
    : parameters_(parameters), l2_(l2), sharing_(sharing), streams_(2.0 * static_cast<double>(cores)),
      visits_(cores > 1 && sharing != Sharing::Equal ? 1 << kVisitBits : 0) {}

double SharedMemory::queue(double &free, double &used, double start, double cycles) const {
  if (cycles == 0) return start;
  if (sharing_ == Sharing::Equal) return start + cycles * streams_ / 2;
  free = std::max(free, start) + cycles;
  used += cycles;
  // Requests interleave, so a short transfer gets its share without waiting for the long ones before it to end.
  return std::min(free, start + cycles * streams_);
}

double SharedMemory::carry(const Traffic &traffic, double start) {
  const MemoryCosts &costs = parameters_.memory;
  const double hbmUs = (traffic.hbmReadBytes + traffic.hbmRequests * costs.hbmRequestBytes) / costs.hbmReadBytesPerUs +
                       traffic.hbmWriteBytes / costs.hbmWriteBytesPerUs;
  use_.traffic.add(traffic, 1);
  return std::max(queue(hbmFree_, use_.hbm, start, hbmUs * parameters_.cyclesPerUs),
                  queue(l2Free_, use_.l2, start, traffic.l2Bytes / costs.l2BytesPerUs * parameters_.cyclesPerUs));
}

Completion SharedMemory::serve(const Transfer &transfer, uint32_t core, double start, double cycles) {
  const MemoryCosts &costs = parameters_.memory;
  Traffic traffic;
  double lines = 0, misses = 0, requests = 0, bytes = 0;
  forEachRow(transfer, [&](uint32_t offset) {
    constexpr uint32_t kSectors = kLineBytes / kSectorBytes, kAll = (1 << kSectors) - 1;
    const uint32_t first = offset / kSectorBytes, last = (offset + transfer.rowBytes - 1) / kSectorBytes;
    for (uint32_t line = first / kSectors; line <= last / kSectors; ++line) {
      const uint32_t fromFirst = line == first / kSectors ? kAll << first % kSectors : kAll;
      const uint32_t toLast = line == last / kSectors ? kAll >> (kSectors - 1 - last % kSectors) : kAll;
      misses +=
          l2_.access(transfer.allocation, line, fromFirst & toLast, transfer.isWrite, transfer.bypassesL2, traffic);
    }
    const uint32_t spanned = last / kSectors - first / kSectors + 1;
    lines += spanned;
    requests += costs.splitsUnalignedRows && offset % kBlockBytes != 0 ? last - first + 1 : spanned;
    bytes += transfer.rowBytes;
  });
  if (!transfer.isWrite) use_.requests += lines, use_.misses += misses;

  const Port &port = transfer.usesCubePort ? (transfer.isWrite ? costs.cubeWrite : costs.cubeRead)
                                           : (transfer.isWrite ? costs.vectorWrite : costs.vectorRead);
  const double requestCycles =
      port.hitRequestCycles + misses / lines * (port.missRequestCycles - port.hitRequestCycles);
  double free = start + std::max({cycles, costs.copyCycles + bytes / port.bytesPerCycle, requests * requestCycles});
  free = std::max(free, carry(traffic, start));

  if (!visits_.empty()) {
    const uint64_t line = uint64_t{transfer.allocation} << 32 | transfer.base / kLineBytes;
    Visit &visit = visits_[line * 0x9e3779b97f4a7c15 >> (64 - kVisitBits)];
    const bool isShared = visit.line == line && visit.core != core && start < visit.until;
    if (isShared) {
      const double serial = lines * costs.sameLineRequestUs * parameters_.cyclesPerUs;
      free = std::max(free, queue(sameLineFree_, use_.sameLine, start, serial));
    }
    visit = {line, core, free + costs.sameLineWindowUs * parameters_.cyclesPerUs};
  }
  return {free, free + (misses > 0 ? port.missLatency : port.hitLatency)};
}

Completion SharedMemory::serve(const ThreadPhase &phase, double start, double cycles) {
  Traffic traffic = phase.traffic;
  if (sharing_ == Sharing::RepeatedWithinL2) traffic = {traffic.l2Bytes};
  if (sharing_ == Sharing::RepeatedBeyondL2)
    traffic.hbmWriteBytes = std::max(traffic.hbmWriteBytes, traffic.dirtiedBytes);
  double free = std::max(start + cycles, carry(traffic, start));
  for (const auto &[atomics, queues] : {std::pair(phase.sector, &sectors_), std::pair(phase.line, &lines_)}) {
    if (atomics.us == 0) continue;
    Turns &turns = (*queues)[atomics.place];
    free = std::max(free, queue(turns.free, turns.used, start, atomics.us * parameters_.cyclesPerUs));
    use_.atomics = std::max(use_.atomics, turns.used);
  }
  return {free, free + phase.latency};
}

} // namespace aicore::timing
