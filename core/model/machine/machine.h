#pragma once

#include "aicore/plain_code.h"
#include "model/machine/core.h"
#include "model/machine/rerun.h"
#include "model/memory/global_memory.h"
#include "model/memory/ub_variables.h"
#include "model/stream/stream.h"
#include "model/stream/thread_observer.h"

namespace aicore {

/// Which kind of device code is running. With no thread and no register function, it is a kernel's own.
struct Level {
  abi::ThreadState *thread = nullptr;
  /// Of its block, as RawAccess numbers threads.
  uint32_t firstThread = 0;
  /// Identifies the block whose built-in variables `thread` holds.
  const void *threadBlock = nullptr;

  /// Register functions never wait, so one core at most is in one.
  int registerDepth = 0;
  uint64_t registerSerial = 0;

  uint32_t threadInGrid() const { return thread != nullptr ? firstThread + thread->linear : RawAccess::kNoThread; }

  void leaveThread() {
    if (thread != nullptr) *thread = {};
    thread = nullptr;
    threadBlock = nullptr;
  }
};

struct Meetings;

class SystemClock {
public:
  virtual ~SystemClock() = default;
  /// Since the first launch began.
  virtual int64_t ticksAt(uint32_t core) = 0;
};

/// The whole modelled device, for one run of one program.
struct Machine {
  /// Under --timing-only, GM allocations above this size are not filled, and count as never computed.
  static constexpr int64_t kMostTimingOnlyBytes = int64_t{16} << 20;

  explicit Machine(const Chip &chip, bool timingOnly = false)
      : chip(chip), localMemories(chip.vectorCores + chip.cubeCores), timingOnly(timingOnly) {}

  const Chip &chip;
  GlobalMemory gm;
  /// Vector cores first.
  std::vector<LocalMemories> localMemories;
  Sites sites;
  Stream stream;
  Diagnostics diagnostics;
  Hindsight hindsight;
  Leads leads;
  /// A program that counts its own arithmetic has one of its own.
  abi::Tally ownTally{}, *tally = &ownTally;
  /// Null unless time is estimated.
  SystemClock *clock = nullptr;
  bool timingOnly;
  /// Under --timing-only: the instruction that was issued last need not be executed.
  bool skipsExecution = false;

  /// The launch in progress.
  std::vector<Core> cores;
  int64_t blockCount = 0;
  /// With more blocks than this, each core runs several in turn.
  int64_t blocksAtOnce = 0;
  UbVariables ubVariables;
  Level level;

  /// Made by the launch's first call that synchronises cores or takes a mutex.
  std::shared_ptr<Meetings> meetings;

  bool reusesCores() const { return blockCount > blocksAtOnce; }

  /// It never stands still for long, so that a loop that waits for it ends.
  int64_t readClock(Core &core) const {
    const int64_t ticks = clock != nullptr ? clock->ticksAt(core.index) : 0;
    return core.block.ticks = ticks < core.block.ticks || clock == nullptr || level.thread != nullptr
                                  ? std::max(ticks, core.block.ticks + 1)
                                  : ticks;
  }

  void subscribe(ThreadObserver &observer) {
    stream.subscribe(observer);
    threadObservers_.push_back(&observer);
  }

  template <typename Event> void tellThreadObservers(Event event) {
    stream.flush();
    for (ThreadObserver *observer : threadObservers_) event(*observer);
  }

private:
  std::vector<ThreadObserver *> threadObservers_;
};

} // namespace aicore
