// --timing-only. No unit executes, so this keeps track of the memory that holds no real values, and refuses to let
// the kernel's own code read it where what that code does next could depend on them.
#pragma once

#include "model/machine/machine.h"

namespace aicore::timing {

class SkippedData : public Observer {
public:
  SkippedData(Machine &machine, std::set<SourceLine> idleReads) : machine_(machine), idleReads_(std::move(idleReads)) {}

  void onInstruction(const Instruction &instruction) override;
  void onRawAccesses(const RawBatch &batch) override;
  void onHostAccess(const HostAccess &access) override;
  void onBlockEnd(uint32_t core) override;

private:
  struct SkippedRange {
    ByteRange bytes{};
    SiteId writer = 0;
  };

  Machine &machine_;
  const std::set<SourceLine> idleReads_;
  /// The sites among those that have read skipped data. From the first, whatever the kernel's own code writes may be
  /// made of it.
  std::set<SiteId> excused_;
  /// For each core and block of UB: one more than the site that last wrote it, or 0.
  std::vector<std::vector<SiteId>> ub_;
  /// For each allocation, one range around all such writes.
  std::vector<SkippedRange> gm_;
  bool hasRefused_ = false;

  void skip(const Footprint &footprint, SiteId site);
  void checkRead(Space space, uint32_t allocation, ByteRange bytes, SiteId site);
  void refuse(SiteId reader, std::optional<SiteId> writer, Text help);
};

} // namespace aicore::timing
