// Moving bytes between two footprints of the same shape.
#pragma once

#include "model/machine/operand.h"
#include "units/vector/lane_function.h"

namespace aicore {

/// Copies each run of `from` to the same run of `to`.
void copyRuns(uint8_t *dstMemory, const Footprint &to, const uint8_t *srcMemory, const Footprint &from);

/// Repeats the low `elementBytes` of `bits` over every run.
void fillRuns(uint8_t *memory, const Footprint &footprint, uint64_t bits, int64_t elementBytes);

/// Writes to an operand as the core's atomic mode says: in GM it may combine with what is there.
class AtomicStore {
public:
  AtomicStore(const Call &call, const Operand &dst);

  bool isActive() const { return combine_.has_value(); }
  void write(uint8_t *address, const void *value, int64_t bytes) const;
  void copyRuns(const Footprint &to, const uint8_t *srcMemory, const Footprint &from) const;

private:
  uint8_t *memory_;
  std::optional<LaneFunction> combine_;
};

/// The two outer axes that the 950's loop mode gives a copy between GM and UB.
class CopyLoops {
public:
  CopyLoops(const Call &call, const Operand &dst, const Operand &src);

  Footprint ofDst(const Footprint &once) const;
  Footprint ofSrc(const Footprint &once) const {
    return mode_ != nullptr ? looped(once, &abi::LoopLevel::srcStride) : once;
  }

private:
  const Call &call_;
  const LoopMode *mode_ = nullptr;

  Footprint looped(Footprint footprint, int64_t abi::LoopLevel::*stride) const;
};

/// Checks the bounds, issues one copy instruction and executes it.
void transfer(const Call &call, const Operation &operation, Pipe pipe, const Operand &dst, const Footprint &to,
              const Operand &src, const Footprint &from);

} // namespace aicore
