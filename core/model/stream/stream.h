#pragma once

#include <memory>
#include <vector>

#include "model/stream/auto_sync.h"

namespace aicore {

/// Hands instructions to the observers as they are issued. It keeps none.
class Stream {
public:
  Stream();
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;
  ~Stream();

  void subscribe(Observer &observer) { observers_.push_back(&observer); }

  /// While one is set, each instruction is preceded by the waits that it needs.
  void setAutoSync(AutoSync *autoSync) { autoSync_ = autoSync; }

  void beginLaunch(const LaunchInfo &launch);
  void issue(Instruction &instruction);
  uint32_t lastSerial() const { return serial_; }

  /// Calls one of the observers' methods, in order with the accesses so far.
  template <typename... Parameters, typename... Arguments>
  void notify(void (Observer::*method)(Parameters...), const Arguments &...arguments) {
    flush();
    for (Observer *observer : observers_) (observer->*method)(arguments...);
  }

  /// The access is about to happen.
  void record(const RawAccess &access, const void *address);
  /// Whether the scalar unit has made so many accesses in a row that further ones may be recorded, and not issued.
  bool batchesScalars() const { return scalarsInARow_ >= kScalarsBeforeBatches && !issuesAllScalars_; }
  /// For an observer that follows single values.
  void issueAllScalars() { issuesAllScalars_ = true; }
  /// The raw accesses that the observers have yet to see.
  RawBatch &batch() { return *batch_; }
  void flush();
  /// For a run that has been cut short, whose last scalar accesses may show why.
  void flushScalars();

private:
  static constexpr uint64_t kScalarsBeforeBatches = 64;

  std::vector<Observer *> observers_;
  std::unique_ptr<RawBatch> batch_;
  AutoSync *autoSync_ = nullptr;
  uint32_t serial_ = 0;
  uint64_t scalarsInARow_ = 0;
  bool issuesAllScalars_ = false, isFlushing_ = false;

  void deliver(Instruction &instruction);
};

} // namespace aicore
