// Which lines of GM are in L2. The least recently used go first, a small batch at a time. It starts empty.
#pragma once

#include "model/chip/chip.h"
#include "observers/timing/schedule.h"

namespace aicore::timing {

class L2Cache {
public:
  explicit L2Cache(const MemoryCosts &costs);

  /// One request, for the `sectors` of line `index`, as a bit for each. Returns whether it has to wait for HBM.
  bool access(uint32_t allocation, uint32_t index, uint32_t sectors, bool isWrite, bool bypasses, Traffic &traffic);
  /// Whether it still has every line that has been used since it was `earlier`.
  bool holdsAllSince(const L2Cache &earlier) const { return oldest_ < earlier.batches_.size(); }

private:
  struct Line {
    /// The batch of its last use, or 0.
    uint32_t batch : 27 = 0;
    uint32_t isDirty : 1 = 0;
    uint32_t sectors : 4 = 0;
  };
  struct Batch {
    int32_t lines = 0, dirtyLines = 0;
  };

  const bool fillsWholeLines_;
  const int64_t capacity_, batchLines_;
  /// By allocation.
  std::vector<std::vector<Line>> lines_;
  std::vector<Batch> batches_ = std::vector<Batch>(2);
  uint32_t oldest_ = 1;
  int64_t resident_ = 0;
  /// Dirty lines that have been given up. Each new line pays for writing back a few.
  int64_t owed_ = 0;

  void makeRoom(Traffic &traffic);
};

} // namespace aicore::timing
