// L2 and HBM, for which the cores of a launch compete. Requests must arrive in order of time.
#pragma once

#include <unordered_map>

#include "observers/timing/l2_cache.h"

namespace aicore::timing {

/// When a step frees its pipe, and when its data has arrived.
struct Completion {
  double free, done;
};

/// The cycles for which each shared part was in use.
struct MemoryUse {
  double hbm = 0, l2 = 0, sameLine = 0, atomics = 0;
  Traffic traffic;
  double requests = 0, misses = 0;
};

/// Merges the axes of a footprint in GM into rows that are as long as they can be.
Transfer rowsOf(const Footprint &footprint);

enum class Sharing : uint8_t {
  InOrderOfTime,
  /// For the clock, which cannot know of cores that have yet to run: each has an equal share throughout.
  Equal,
  /// The same launch has just run. The threads' traffic was worked out for the first, and is corrected.
  RepeatedWithinL2,
  RepeatedBeyondL2,
};

class SharedMemory {
public:
  SharedMemory(const Parameters &parameters, L2Cache &l2, size_t cores, Sharing sharing);

  /// `cycles` is what the step takes on the core's side.
  Completion serve(const Transfer &transfer, uint32_t core, double start, double cycles);
  Completion serve(const ThreadPhase &phase, double start, double cycles);
  const MemoryUse &use() const { return use_; }

private:
  struct Visit {
    uint64_t line = ~uint64_t{0};
    uint32_t core = 0;
    double until = 0;
  };

  const Parameters &parameters_;
  L2Cache &l2_;
  const Sharing sharing_;
  /// The most transfers that can be under way at once.
  const double streams_;
  /// When each has served all that has been asked of it.
  double hbmFree_ = 0, l2Free_ = 0, sameLineFree_ = 0;
  struct Turns {
    double free = 0, used = 0;
  };
  /// Of atomics.
  std::unordered_map<uint64_t, Turns> sectors_, lines_;
  /// Recent transfers, by a hash of their first line.
  std::vector<Visit> visits_;
  MemoryUse use_;

  double queue(double &free, double &used, double start, double cycles) const;
  double carry(const Traffic &traffic, double start);
};

} // namespace aicore::timing
