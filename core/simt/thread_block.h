// The threads that one core is running, and which of them can go on. A thread runs until it ends or has to wait.
#pragma once

#include <deque>
#include <utility>

#include "simt/access_window.h"

namespace aicore {

class ThreadBlock {
public:
  static constexpr int64_t kMostThreads = RawAccess::kThreadsPerBlock;

  AccessWindows windows;

  void begin(const Call &call, const abi::Threads &threads);
  /// Checks the block against the bound of the function that its first thread has entered.
  void checkLaunchBound(const Call &call, int64_t launchBound) const;
  /// Call it when isFinished, to return to the kernel's own code.
  void end(Machine &machine);

  bool isActive() const { return state_ != nullptr; }
  bool isFinished() const { return finished_ == count_; }
  bool hasUnstarted() const { return started_ < count_; }
  const abi::Task &worker() const { return worker_; }

  /// Gives the next thread to the stack `task`.
  void startThread(Machine &machine, uint32_t task) {
    Thread &thread = threads_[started_];
    thread.task = task;
    thread.branch = nullptr;
    thread.lastPoll = 0;
    activate(machine, started_++, false);
  }
  /// Does nothing if no thread is running.
  void finishThread(Machine &machine);

  // Each of these stops the running thread.
  void waitAtBarrier(const Call &call);
  void waitForWarp(const Call &call, abi::WarpCall &request);
  void waitForMemory(const Call &call, bool isFruitless);

  /// What the running thread was last found polling.
  uintptr_t &lastPoll() { return threads_[running_].lastPoll; }
  /// Whether all that can run has polled in vain, so that only another core can help. Asking starts a new round.
  bool givesWay();
  /// The stack of a stopped thread that now runs, or nothing if one should be started. Raises `divergent-barrier`.
  std::optional<uint32_t> resumeThread(Machine &machine);
  /// Labels for the places where its threads have stopped.
  void describeWaits(const Machine &machine, std::vector<Location> &locations) const;

private:
  static constexpr uint32_t kNone = ~uint32_t{0};
  /// Turns of woken threads, after which those that poll or have not started get theirs.
  static constexpr uint32_t kPatience = 1 << 14;

  struct Thread {
    abi::Dim3 index;
    uint32_t task = 0;
    abi::Branch *branch = nullptr;
    abi::WarpCall *warpCall = nullptr;
    SiteId site = 0;
    uintptr_t lastPoll = 0;

    bool isWith(const Thread &other) const;
  };

  struct Warp {
    uint32_t busy = 0;    ///< Lanes that have neither ended nor stopped at a barrier or a warp function.
    uint32_t calling = 0; ///< A bit for each lane that waits in a warp function.
  };

  abi::ThreadState *state_ = nullptr;
  abi::ThreadState shared_{};
  abi::Task worker_{};
  SiteId site_ = 0;
  uint32_t core_ = 0, block_ = 0;
  uint32_t count_ = 0, started_ = 0, finished_ = 0, running_ = kNone, patience_ = 0, fruitlessPolls_ = 0;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::vector<uint32_t> atBarrier_;
  std::deque<uint32_t> woken_, polling_;

  void activate(Machine &machine, uint32_t linear, bool entered) {
    running_ = linear;
    if (machine.level.threadBlock != this) {
      *state_ = shared_;
      machine.level.threadBlock = this;
    }
    static_cast<abi::Dim3 &>(state_->threadIdx) = threads_[linear].index;
    state_->linear = linear;
    state_->entered = entered;
    state_->branch = threads_[linear].branch;
    machine.level.thread = state_;
    machine.level.threadInGrid = block_ * RawAccess::kThreadsPerBlock + linear;
  }
  uint32_t stop(const Call &call);
  std::vector<BarrierGroup> barrierGroups() const;
  void idle(Machine &machine, uint32_t linear);
  void wake(uint32_t linear);
  void runWarpCall(Machine &machine, uint32_t warpIndex);
  [[noreturn]] void failBarrier(const Machine &machine) const;
};

/// What the manual's table gives each thread under a launch bound.
int64_t registersPerThread(int64_t launchBound);

/// Raises `parameter-range` unless each extent is at least 1 and their product at most `most`. Returns the product.
int64_t checkedVolume(abi::Dim3 extents, int64_t most, std::string_view unit, const SiteInfo &site);

} // namespace aicore
