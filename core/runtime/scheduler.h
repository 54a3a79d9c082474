// Decides which core runs next. It is a step function: a driver owns the stacks, and no frame of the model is live
// while a core is suspended.
#pragma once

#include "machine/machine.h"

namespace aicore {

class Scheduler {
public:
  explicit Scheduler(Machine &machine) : machine_(machine) {}

  void begin(SiteId site, const abi::Launch &launch);
  /// The core to resume, or else to start a task on; nothing when the launch is over. Cores take turns in order.
  std::optional<uint32_t> next();

  const abi::Task &task() const { return launch_.task; }
  /// The first task to enter the kernel decides the cores of the launch, and becomes the first of them.
  void enterKernel(abi::KernelType type);
  void finishTask();

  bool inLaunch() const { return inLaunch_; }
  Core &current() {
    // The dialect rewriter cannot mark a kernel that macros assemble from pieces.
    if (machine_.cores.empty()) enterKernel(abi::KernelType::Vector);
    return machine_.cores[current_];
  }

private:
  Machine &machine_;
  abi::Launch launch_{};
  bool inLaunch_ = false;
  /// Blocks that run at once.
  int64_t width_ = 0;
  uint32_t current_ = 0;
  std::vector<bool> finished_;

  void addCore(int64_t block, bool hasCube, bool hasVector, int64_t subBlock, int64_t ratio);
  [[noreturn]] void failDeadlock() const;
};

} // namespace aicore
