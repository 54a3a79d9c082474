#include "checks/launch_counter.h"

#include <algorithm>

namespace aicore {

void LaunchCounter::onLaunch(const LaunchInfo &launch) {
  launches.push_back({std::string(launch.kernel), launch.blocks});
}

void LaunchCounter::onInstruction(const Instruction &instruction) {
  if (instruction.writes.empty() && instruction.reads.empty()) return;
  LaunchSummary &launch = launches.back();
  ++launch.instructions[static_cast<size_t>(instruction.pipe)];
  for (const Footprint &read : instruction.reads) {
    if (read.space == Space::GM) launch.gmBytesRead += read.bytes();
  }
  for (const Write &write : instruction.writes) {
    if (write.footprint.space == Space::GM) launch.gmBytesWritten += write.footprint.bytes();
  }
}

void LaunchCounter::onRawAccesses(std::span<const RawAccess> accesses) {
  uint64_t byThreads = 0;
  int64_t read = 0, written = 0;
  for (const RawAccess &access : accesses) {
    const int64_t gmBytes = access.space == Space::GM ? access.bytes : 0;
    byThreads += access.thread != RawAccess::kNoThread ? 1 : 0;
    read += !access.isWrite || access.isAtomic ? gmBytes : 0;
    written += access.isWrite ? gmBytes : 0;
  }
  LaunchSummary &launch = launches.back();
  launch.instructions[static_cast<size_t>(Pipe::V)] += byThreads;
  launch.instructions[static_cast<size_t>(Pipe::S)] += accesses.size() - byThreads;
  launch.gmBytesRead += read;
  launch.gmBytesWritten += written;
}

void LaunchCounter::onThreadBlock(const std::string &function, std::array<uint32_t, 3> blockDim, int64_t launchBound,
                                  int64_t registersPerThread) {
  std::vector<ThreadsSummary> &all = launches.back().simt;
  auto summary = std::ranges::find_if(all, [&](const ThreadsSummary &each) {
    return each.function == function && each.blockDim == blockDim && each.launchBound == launchBound;
  });
  if (summary == all.end()) summary = all.insert(all.end(), {function, blockDim, launchBound, registersPerThread});
  summary->threads += int64_t{blockDim[0]} * blockDim[1] * blockDim[2];
}

} // namespace aicore
