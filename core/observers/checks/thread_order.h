// Happens-before between SIMT threads. A clock ticks at each synchronisation, and every access carries its reading.
#pragma once

#include <map>
#include <unordered_map>

#include "model/stream/thread_observer.h"

namespace aicore {

class ThreadOrder {
public:
  uint32_t now() const { return clock_; }

  uint32_t lastBarrier(uint32_t core) const { return blocks_[core].met; }

  /// Whether a barrier or a warp call puts what `earlier` did at `time` before all that `thread` does from now on.
  bool hasMet(uint32_t earlier, uint32_t time, Space space, uint32_t core, uint32_t thread) const {
    if (earlier == thread) return true;
    const Block &block = blocks_[core];
    if (blockOf(earlier) != blockOf(thread)) return space != Space::GM;
    return time < block.met || haveMet(earlier, time, block, thread);
  }
  /// Whether a flag that the thread has seen does. With `isThorough`, also by way of other threads and their flags.
  bool isHandedOver(uint32_t earlier, uint32_t time, uint32_t core, uint32_t thread, bool isThorough) const;

  void beginThreads(const ThreadLaunch &launch);
  void meetAtBarrier(uint32_t core);
  void meetInWarp(uint32_t core, uint32_t warp, uint32_t lanes);

  /// An address in GM or UB.
  using FlagId = uint64_t;
  void fence(uint32_t core, uint32_t thread, bool reachesOtherBlocks);
  bool hasFenced(uint32_t core) const { return blocks_[core].hasFenced; }
  bool hasFlags() const { return !flags_.empty(); }
  /// A write to the flag hands over what came before the fences that its thread knows of.
  void publish(uint32_t core, uint32_t thread, FlagId flag);
  void acquire(uint32_t core, uint32_t thread, FlagId flag);

  static uint32_t blockOf(uint32_t thread) { return thread / RawAccess::kThreadsPerBlock; }
  static uint32_t warpOf(uint32_t thread) { return thread / abi::kWarpSize; }

private:
  using Lanes = std::array<uint32_t, abi::kWarpSize>;

  /// When each flag was last read.
  using Seen = std::map<FlagId, uint32_t>;

  // Each time is that of the latest such event, and covers the accesses from before it.
  struct Fence {
    uint32_t toBlock = 0, toGrid = 0;
    /// The last barrier before one that reaches the grid, which hands over the whole block's accesses.
    uint32_t ofBlock = 0;
  };

  struct Warp {
    uint32_t met = 0;
    /// Its own latest, and the one that the other warps know of.
    Fence fence{}, sharedFence{};
    Seen seen{};
    /// What each lane has heard from each other. Empty until some lanes meet without the rest.
    std::vector<Lanes> heard{};
  };

  struct Block {
    uint32_t index = 0, met = 0;
    bool hasFenced = false;
    Seen seen{};
    std::vector<Warp> warps{};
  };

  struct Handover {
    uint32_t toBlock, toGrid, published;
  };

  struct Flag {
    /// By the warp or the block whose accesses they cover, oldest first.
    std::unordered_map<uint32_t, std::vector<Handover>> ofWarps, ofBlocks;
    /// What its writers had seen.
    Seen inherited;
  };

  uint32_t clock_ = 1;
  /// By core.
  std::vector<Block> blocks_;
  std::unordered_map<FlagId, Flag> flags_;

  static uint32_t warpInBlock(uint32_t thread) { return warpOf(thread % RawAccess::kThreadsPerBlock); }
  static bool haveMet(uint32_t earlier, uint32_t time, const Block &block, uint32_t thread);
  Block &blockOn(uint32_t core);
};

} // namespace aicore
