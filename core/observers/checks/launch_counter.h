#pragma once

#include "base/report/report.h"
#include "model/stream/instruction.h"

namespace aicore {

/// Counts each launch's instructions by pipe, and its traffic to and from GM. Synchronisation is not counted.
class LaunchCounter : public Observer {
public:
  std::vector<LaunchSummary> launches;

  /// By the latest launch alone.
  int64_t gmBytesWritten() const { return launches[place_].gmBytesWritten - writtenBefore_; }

  void onLaunch(const LaunchInfo &launch) override;
  void onInstruction(const Instruction &instruction) override;
  void onRawAccesses(const RawBatch &batch) override;
  void onThreadBlock(const std::string &function, std::array<uint32_t, 3> blockDim, int64_t launchBound,
                     int64_t registersPerThread);

private:
  LaunchPlaces places_;
  size_t place_ = 0;
  int64_t writtenBefore_ = 0;
};

} // namespace aicore
