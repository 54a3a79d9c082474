// What SIMT threads cost. They run one after another here, so their accesses are first put back together into warps:
// the nth access that each lane makes on one line of source is one instruction.
#pragma once

#include <unordered_map>

#include "observers/timing/l2_cache.h"

namespace aicore::timing {

class Warps {
public:
  Warps(const Parameters &parameters, L2Cache &l2)
      : costs_(parameters.simt), cyclesPerUs_(parameters.cyclesPerUs), l2_(l2) {}

  void begin(uint32_t core, uint32_t threads);
  void add(const RawBatch &batch);

  /// An access to UB whose lanes are evenly spaced, so that longer rows would end its conflicts.
  struct Column {
    SiteId site = 0;
    uint32_t pitch = 0;
    double conflictCycles = 0;
  };
  struct Phase {
    FunctionCost cost;
    /// The worst, and what the phase would take without the conflicts of its pitch.
    Column column;
    double paddedCycles;
  };
  /// Ends what the core's threads have done since their start or their last barrier. `operations` is their arithmetic.
  Phase close(uint32_t core, bool endsFunction, double operations);

private:
  static constexpr uint32_t kLanes = 32, kMostWarps = 64;
  /// Of one warp's instructions in a row, this many stand for the rest.
  static constexpr size_t kMostInstructions = 2048;
  /// The data cache, at its largest.
  static constexpr size_t kCachedSectors = 1024;

  struct WarpInstruction {
    explicit WarpInstruction(const RawAccess &source)
        : space(source.space), isWrite(source.isWrite), isAtomic(source.isAtomic), dropsOldValue(source.dropsOldValue),
          site(source.site), bytes(source.bytes) {}

    Space space;
    bool isWrite, isAtomic, dropsOldValue;
    SiteId site;
    uint32_t bytes, lanes = 0;
    /// The lanes take neighbouring elements.
    bool isDense = false;
    /// The allocation, and below it the offset.
    std::array<uint64_t, kLanes> addresses;
  };

  /// The instructions of one line that read, or that write, one memory.
  struct Line {
    std::vector<WarpInstruction *> instructions{};
    /// The lane that last came here, and how many of them it has made.
    uint32_t thread = RawAccess::kNoThread, made = 0;
    uint64_t lastAddress = 0;
  };

  /// In microseconds: as L2 serves them, and as the core can send them.
  struct Atomics {
    double atSector = 0, atCore = 0;
  };

  struct Demand {
    double issueCycles = 0, portCycles = 0, bankConflictCycles = 0;
    Traffic traffic{};
    /// How often each warp waits for a miss.
    std::array<double, kMostWarps> waits{};
    bool hasDependentLoads = false;
    /// By sector.
    std::unordered_map<uint64_t, Atomics> atomics{};
    /// By pitch.
    std::map<uint32_t, Column> columns{};
  };

  struct Block {
    uint32_t threads = 0;
    bool hasStored = false;
    Demand demand{};
    std::vector<uint64_t> cache{};
  };

  const SimtCosts &costs_;
  const double cyclesPerUs_;
  L2Cache &l2_;
  /// By core.
  std::vector<Block> blocks_;

  // The warp that is being put together.
  uint32_t core_ = 0, thread_ = RawAccess::kNoThread;
  /// Reserved in full, so that they do not move.
  std::vector<WarpInstruction> instructions_;
  std::unordered_map<uint64_t, Line> lines_;
  /// Those that have instructions.
  std::vector<Line *> usedLines_;
  double dropped_ = 0;

  Line &lineOf(const RawAccess &access);
  /// Ends the warp, unless it goes on with these lanes.
  void enterLanes(uint32_t first, uint32_t last);
  /// The lanes that were entered last access neighbouring elements.
  void addAccess(Line &line, const RawAccess &source, uint32_t offset, uint32_t lanes);
  /// Returns false if the warp has no room for it.
  bool addInstruction(Line &line, const RawAccess &source);
  void finishWarp();
  void accessUb(const WarpInstruction &instruction, Demand &demand, double times) const;
  void addAtomics(const WarpInstruction &instruction, Demand &demand, double times) const;
  /// Returns the number of sectors that missed the data cache.
  int accessGm(const WarpInstruction &instruction, Block &block, double times);
};

} // namespace aicore::timing
