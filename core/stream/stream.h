#pragma once

#include <vector>

#include "stream/instruction.h"

namespace aicore {

/// Hands instructions to the observers as they are issued. It keeps none.
class Stream {
public:
  void subscribe(Observer &observer) { observers_.push_back(&observer); }

  void beginLaunch(const LaunchInfo &launch) {
    for (Observer *observer : observers_) observer->onLaunch(launch);
  }

  void issue(const Instruction &instruction) {
    flush();
    for (Observer *observer : observers_) observer->onInstruction(instruction);
  }

  void record(const RawAccess &access) {
    accesses_.push_back(access);
    if (accesses_.size() == kBatchSize) flush();
  }

  void flush() {
    if (accesses_.empty()) return;
    for (Observer *observer : observers_) observer->onRawAccesses(accesses_);
    accesses_.clear();
  }

private:
  static constexpr size_t kBatchSize = 1024;

  std::vector<Observer *> observers_;
  std::vector<RawAccess> accesses_;
};

} // namespace aicore
