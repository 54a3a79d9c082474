#include "checks/launch_counter.h"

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
  LaunchSummary &launch = launches.back();
  launch.instructions[static_cast<size_t>(Pipe::S)] += accesses.size();
  for (const RawAccess &access : accesses) {
    if (access.space == Space::GM) (access.isWrite ? launch.gmBytesWritten : launch.gmBytesRead) += access.bytes;
  }
}

} // namespace aicore
