#include "model/stream/stream.h"

#include "model/stream/raw_batch.h"

namespace aicore {

Stream::Stream() : batch_(std::make_unique<RawBatch>()) {}

Stream::~Stream() = default;

void Stream::beginLaunch(const LaunchInfo &launch) {
  serial_ = 0;
  for (Observer *observer : observers_) observer->onLaunch(launch);
}

void Stream::issue(Instruction &instruction) {
  flush();
  if (autoSync_ != nullptr) {
    for (const EventToken &wait : autoSync_->waitsFor(instruction)) {
      Instruction inserted{.operation = &operations::kAutoWait,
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

void Stream::deliver(Instruction &instruction) {
  instruction.serial = ++serial_;
  scalarsInARow_ = instruction.kind() == InstructionKind::Scalar ? scalarsInARow_ + 1 : 0;
  for (Observer *observer : observers_) observer->onInstruction(instruction);
}

void Stream::record(const RawAccess &access, const void *address) {
  if (batch_->isFull()) flush();
  batch_->add(access, address);
}

void Stream::flush() {
  if (batch_->entries().empty()) return;
  isFlushing_ = true;
  batch_->close();
  for (Observer *observer : observers_) observer->onRawAccesses(*batch_);
  batch_->clear();
  isFlushing_ = false;
}

void Stream::flushScalars() {
  if (batchesScalars() && !isFlushing_ && !batch_->entries().empty() && !batch_->sources().front().byThread()) flush();
}

} // namespace aicore
