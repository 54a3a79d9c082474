#pragma once

#include <vector>

#include "stream/auto_sync.h"

namespace aicore {

/// Hands instructions to the observers as they are issued. It keeps none.
class Stream {
public:
  void subscribe(Observer &observer) { observers_.push_back(&observer); }

  /// While one is set, each instruction is preceded by the waits that it needs.
  void setAutoSync(AutoSync *autoSync) { autoSync_ = autoSync; }

  void beginLaunch(const LaunchInfo &launch) {
    serial_ = 0;
    for (Observer *observer : observers_) observer->onLaunch(launch);
  }

  void issue(Instruction instruction) {
    flush();
    if (autoSync_ != nullptr) {
      for (const EventToken &wait : autoSync_->waitsFor(instruction)) {
        Instruction inserted{.kind = InstructionKind::AutoWait,
                             .pipe = wait.to,
                             .event = wait,
                             .site = instruction.site,
                             .core = instruction.core,
                             .block = instruction.block};
        deliver(inserted);
      }
    }
    deliver(instruction);
    if (autoSync_ != nullptr) autoSync_->remember(instruction);
  }

  /// Calls one of the observers' methods, in order with the accesses so far.
  template <typename... Parameters, typename... Arguments>
  void notify(void (Observer::*method)(Parameters...), const Arguments &...arguments) {
    flush();
    for (Observer *observer : observers_) (observer->*method)(arguments...);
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
  AutoSync *autoSync_ = nullptr;
  uint32_t serial_ = 0;

  void deliver(Instruction &instruction) {
    instruction.serial = ++serial_;
    for (Observer *observer : observers_) observer->onInstruction(instruction);
  }
};

} // namespace aicore
