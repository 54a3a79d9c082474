// pipe-race and core-race: two accesses to a byte, one of them a write, that nothing orders.
#pragma once

#include "observers/checks/flags.h"
#include "observers/checks/loaded_lanes.h"
#include "observers/checks/race_message.h"
#include "observers/checks/thread_log.h"

namespace aicore {

struct Hazard {
  Pipe from, to;
  bool isBetweenCores;

  bool operator==(const Hazard &) const = default;
};

class Races : public Observer {
public:
  /// `loads` is null on a chip with no register functions. With a `trial`, the first race goes there, and none is
  /// reported.
  Races(Findings &findings, const LoadedLanes *loads, std::optional<Hazard> *trial = nullptr)
      : findings_(findings), messages_(findings), loads_(loads), trial_(trial), flags_(findings.machine, ordering_) {}

  void onLaunch(const LaunchInfo &launch) override;
  void onInstruction(const Instruction &instruction) override;
  void onRawAccesses(const RawBatch &batch) override;
  void onFunctionEnd(uint32_t core) override;
  void onBlockEnd(uint32_t core) override;

  /// For the checks of the data cache and of threads, which need the same order.
  Moment now(uint32_t core, Pipe pipe) { return ordering_.now(core, pipe); }
  bool isPoll(SiteId site) const { return findings_.machine.hindsight.polls.has(findings_.machine.sites, site); }
  /// With more blocks than cores, no synchronisation between blocks can be relied on.
  bool precedes(Moment earlier, uint32_t earlierBlock, Moment later, uint32_t laterBlock) const;
  const AccessHistory &historyOf(uint32_t allocation);

private:
  struct Memory {
    AccessHistory history;
    bool isWritten = false;
    /// Most inputs are never written, so their strided reads wait here until one is.
    std::vector<std::pair<Footprint, Access>> deferredReads;
    /// What has been done to it that is not in `threads`.
    bool isReadOtherwise = false, isWrittenOtherwise = false;
    std::unique_ptr<ThreadLog> threads;

    ThreadLog &logOfThreads();
    void takeInThreads();
  };

  struct CoreState {
    std::array<Memory, kSpaceCount> memories;
    bool lastProductHasUnitFlag = false;
  };

  Findings &findings_;
  RaceMessages messages_;
  const LoadedLanes *loads_;
  std::optional<Hazard> *trial_;
  Ordering ordering_;
  Flags flags_;
  /// The register function's loads that have no buffer to end them, until it is known how much of each is used.
  std::vector<std::tuple<size_t, Footprint, Access>> openLoads_;
  std::vector<Memory> gm_;
  std::vector<CoreState> cores_;

  CoreState &stateOf(uint32_t core);
  Memory &memoryOf(Space space, uint32_t allocation);
  bool defers(Memory &memory, const Access &access) const;
  Access accessOf(const RawAccess &raw);
  void touchByThreads(const RawBatch &batch);
  void touch(const RawAccess &raw);
  void read(const Footprint &footprint, Access &access);
  void touch(const Footprint &footprint, const Access &access, const Footprint *copied = nullptr);
  /// Returns whether `later` stands in for `earlier` from now on.
  bool meet(const Conflict &conflict);
  void judgeCores(const Conflict &conflict);
  bool keepsValues(const Conflict &conflict) const;
  /// Nothing if the hardware or the compiler orders the two.
  std::optional<Severity> judgePipes(const Conflict &conflict);
  std::optional<Severity> judgeOnePipe(const Conflict &conflict) const;
};

} // namespace aicore
