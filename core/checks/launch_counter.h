#pragma once

#include "report/report.h"
#include "stream/instruction.h"

namespace aicore {

/// Counts each launch's instructions by pipe, and its traffic to and from GM. Synchronisation is not counted.
class LaunchCounter : public Observer {
public:
  std::vector<LaunchSummary> launches;

  void onLaunch(const LaunchInfo &launch) override;
  void onInstruction(const Instruction &instruction) override;
  void onRawAccesses(std::span<const RawAccess> accesses) override;
};

} // namespace aicore
