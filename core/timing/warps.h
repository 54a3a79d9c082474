// What SIMT threads cost. They run one after another here, so their accesses are first put back together into warps:
// the nth access that each lane makes on one line of source is one instruction.
#pragma once

#include <unordered_map>

#include "timing/l2_cache.h"

namespace aicore::timing {

class Warps {
public:
  Warps(const SimtCosts &costs, L2Cache &l2) : costs_(costs), l2_(l2) {}

  void begin(uint32_t core, uint32_t threads);
  void add(const RawAccess &access);

  struct Phase {
    ThreadPhase shared;
    double cycles, bankConflictCycles;
  };
  /// Ends what the core's threads have done since their start or their last barrier.
  Phase close(uint32_t core, bool endsFunction);

private:
  static constexpr uint32_t kLanes = 32, kMostWarps = 64;
  /// Of one warp's instructions in a row, this many stand for the rest.
  static constexpr size_t kMostInstructions = 2048;
  /// The data cache, at its largest.
  static constexpr size_t kCachedSectors = 1024;

  struct WarpInstruction {
    Space space;
    bool isWrite, isAtomic;
    uint32_t laneBytes, lanes;
    /// The allocation, and below it the offset.
    std::array<uint64_t, kLanes> addresses;
  };

  /// The instructions of one line that read, or that write, one memory.
  struct Source {
    uint64_t key;
    std::vector<uint32_t> instructions{};
    /// How many of them the current lane has made.
    size_t made = 0;
  };

  struct Demand {
    double issueCycles = 0, portCycles = 0, bankConflictCycles = 0;
    Traffic traffic{};
    /// How often each warp waits for a miss.
    std::array<double, kMostWarps> waits{};
    bool hasDependentLoads = false;
    std::unordered_map<uint64_t, double> atomics{};
  };

  struct Block {
    uint32_t threads = 1;
    bool hasStored = false;
    Demand demand{};
    std::vector<uint64_t> cache{};
  };

  const SimtCosts &costs_;
  L2Cache &l2_;
  /// By core.
  std::vector<Block> blocks_;

  // The warp that is being put together.
  uint32_t core_ = 0, warp_ = 0, thread_ = RawAccess::kNoThread;
  std::vector<WarpInstruction> instructions_;
  std::vector<Source> sources_;
  size_t sourceCount_ = 0, lastSource_ = 0;
  double kept_ = 0, dropped_ = 0;

  void changeThread(const RawAccess &access);
  Source &sourceOf(const RawAccess &access);
  void finishWarp();
  void accessUb(const WarpInstruction &instruction, Demand &demand, double times) const;
  /// Returns the number of sectors that missed the data cache.
  int accessGm(const WarpInstruction &instruction, Block &block, double times);
};

} // namespace aicore::timing
