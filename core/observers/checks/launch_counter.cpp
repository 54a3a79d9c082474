#include "observers/checks/launch_counter.h"

#include <algorithm>

#include "model/stream/raw_batch.h"

namespace aicore {

void LaunchCounter::onLaunch(const LaunchInfo &launch) {
  place_ = places_.next(launch.kernel);
  if (place_ == launches.size()) launches.push_back({std::string(launch.kernel)});
  launches[place_].blocks += launch.blocks;
  ++launches[place_].count;
  writtenBefore_ = launches[place_].gmBytesWritten;
}

void LaunchCounter::onInstruction(const Instruction &instruction) {
  if (instruction.writes.empty() && instruction.reads.empty()) return;
  LaunchSummary &launch = launches[place_];
  ++launch.instructions[static_cast<size_t>(instruction.pipe)];
  for (const Footprint &read : instruction.reads) {
    if (read.space != Space::GM) continue;
    const int64_t bytes = read.bytes();
    launch.gmBytesRead += bytes;
    launch.longestReadBytes = std::max(launch.longestReadBytes, bytes);
  }
  for (const Write &write : instruction.writes) {
    if (write.footprint.space == Space::GM) launch.gmBytesWritten += write.footprint.bytes();
  }
}

void LaunchCounter::onRawAccesses(const RawBatch &batch) {
  LaunchSummary &launch = launches[place_];
  for (const RawBatch::Source &source : batch.sources()) {
    const int64_t gmBytes = source.space == Space::GM ? int64_t{source.bytes} * source.entries : 0;
    launch.instructions[static_cast<size_t>(source.byThread() ? Pipe::V : Pipe::S)] += source.entries;
    if (source.reads()) launch.gmBytesRead += gmBytes;
    if (source.isWrite) launch.gmBytesWritten += gmBytes;
  }
}

void LaunchCounter::onThreadBlock(const std::string &function, std::array<uint32_t, 3> blockDim, int64_t launchBound,
                                  int64_t registersPerThread) {
  std::vector<ThreadsSummary> &all = launches[place_].simt;
  auto summary = std::ranges::find_if(all, [&](const ThreadsSummary &each) {
    return each.function == function && each.blockDim == blockDim && each.launchBound == launchBound;
  });
  if (summary == all.end()) summary = all.insert(all.end(), {function, blockDim, launchBound, registersPerThread});
  summary->threads += int64_t{blockDim[0]} * blockDim[1] * blockDim[2];
}

} // namespace aicore
