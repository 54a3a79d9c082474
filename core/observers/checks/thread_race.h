#pragma once

#include <set>

#include "observers/checks/quiet_reads.h"
#include "observers/checks/races.h"
#include "observers/checks/thread_order.h"
#include "observers/checks/thread_shadow.h"

namespace aicore {

/// `thread-race`: two threads touch one byte, one of them writes, and nothing orders them.
class ThreadRace : public ThreadObserver {
public:
  ThreadRace(Findings &findings, Races &races) : machine_(findings.machine), races_(races) {}

  void onLaunch(const LaunchInfo &launch) override;
  void onInstruction(const Instruction &instruction) override;
  void onRawAccesses(const RawBatch &batch) override;
  void onThreads(const ThreadLaunch &launch) override;
  void onBarrier(uint32_t core, std::span<const BarrierGroup> /*groups*/) override { order_.meetAtBarrier(core); }
  void onWarpCall(uint32_t core, uint32_t warp, uint32_t lanes) override;
  void onFence(uint32_t core, uint32_t thread, bool reachesOtherBlocks) override;

private:
  using Access = ThreadShadow::Access;
  using Plane = ThreadShadow::Plane;

  Machine &machine_;
  Races &races_;
  ThreadOrder order_;

  /// A call of a thread function, as the order between cores knows it.
  struct Run {
    uint32_t start;
    Moment moment;
    uint32_t block;
  };

  /// By block, oldest first.
  std::vector<std::vector<Run>> runs_;
  bool coresMayMeet_ = false;
  std::set<std::pair<SiteId, const char *>> noted_;
  /// By allocation, and by core.
  std::vector<ThreadShadow> gm_, ub_;
  /// Absent once anything but barriers may order threads.
  std::optional<QuietReads> quiet_;
  std::vector<ThreadLaunch> launches_;
  /// Threads that have not stored since a fence.
  std::set<uint32_t> fenced_;
  /// The first finding for each pair of places, which stands for the rest.
  std::map<std::tuple<SiteId, SiteId, Severity>, Diagnostic> findings_;

  /// Leaves out flags, and waits between cores.
  bool mayRace(const Access &earlier, const RawAccess &access) const {
    return earlier.time != 0 && !order_.hasMet(earlier.thread, earlier.time, access.space, access.core, access.thread);
  }
  bool isOrderedByCores(const Access &earlier, const RawAccess &access) const;
  bool isUnordered(const Access &earlier, const RawAccess &access) const {
    return mayRace(earlier, access) && !(coresMayMeet_ && isOrderedByCores(earlier, access)) &&
           !(order_.hasFlags() && order_.isHandedOver(earlier.thread, earlier.time, access.core, access.thread, false));
  }
  void judge(const RawAccess &access, const Access &own, ThreadShadow::Page &page, size_t cell, Plane plane);
  void followFlags(const RawAccess &access, bool isFlag);
  void note(const RawAccess &access, const char *message);
  ThreadShadow &shadowOf(const RawAccess &access);
  void check(const RawAccess &access);
  void check(const RawAccess &access, const Access &own, ThreadShadow::Page &page, size_t cell);
  /// Marks the sources whose accesses need no more.
  void setAsideQuietReads(const RawBatch &batch, std::span<bool> isQuiet);
  void takeInQuietReads();
  void stopSettingAside();
  void report(const RawAccess &access, const Access &earlier, Plane plane);
  Diagnostic describe(const RawAccess &access, const Access &earlier, Plane plane) const;
};

} // namespace aicore
