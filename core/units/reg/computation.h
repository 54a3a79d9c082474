// Operations from registers to registers. Each is a function of a Computation and a row in the table in
// computation.cpp.
#pragma once

#include "units/reg/step.h"

namespace aicore::reg {

struct Computation {
  const Step &step;
  const Call &call;
  const abi::RegisterCall &request;
  /// For the lanes of `a`.
  const Predicate mask;
  /// A scalar fills the source that it stands for. `old` is the destination, where the operation reads it.
  Lanes a, b, old, carry;
  /// These start as zeros.
  Lanes dst, secondDst;

  template <typename Enumeration> Enumeration variant() const {
    return static_cast<Enumeration>(request.modes.variant);
  }
  /// Runs the vector unit's element-wise operation of this name, under the core's saturation mode.
  Lanes elementwise(std::string_view name, const Lanes &left, const Lanes &right) const;
  /// Whether the core's saturation mode clamps results of this type. Only half has such a mode.
  bool saturates(Type type) const;
  void saturate(Lanes &results) const;
  /// For a fault in the data, which a run that computes nothing cannot judge.
  void warnOfValues(const Text &message, const Text &help = {}) const;
  void requireDstType(Type type) const;
  /// For the operations that the chip cannot do in place.
  void requireApart(const abi::RegisterOperand &first, const abi::RegisterOperand &second) const;
};

void compute(Step &step, const abi::RegisterCall &request);

// arithmetic.cpp
void absoluteDifference(Computation &c);
void rectify(Computation &c);
void exclusiveOr(Computation &c);
void logarithm(Computation &c);
void shift(Computation &c);
void multiplyAndAdd(Computation &c);
void multiplyLong(Computation &c);
void addWithCarry(Computation &c);
void compare(Computation &c);
void arange(Computation &c);

// complex.cpp
Lanes complexArithmetic(const Computation &c, std::string_view name);
void modulus(Computation &c);

// conversion.cpp
void cast(Computation &c);
void truncate(Computation &c);
void expOfDifference(Computation &c);
void scaleAndCast(Computation &c);
void carryAcrossWidths(Computation &marks, const Computation &values);

// reduction.cpp
void reduce(Computation &c);
void reduceBlocks(Computation &c);
void reducePairs(Computation &c);
void histogram(Computation &c);
void countEarlierLanes(Computation &c);

// rearrangement.cpp
void copy(Computation &c);
void select(Computation &c);
void duplicate(Computation &c);
void interleave(Computation &c);
void deinterleave(Computation &c);
void pack(Computation &c);
void unpack(Computation &c);
/// Packs them together, and returns how many there are.
int64_t keepActiveLanes(Computation &c);
void squeeze(Computation &c);
void gather(Computation &c);

// marks.cpp
void carryByLane(Computation &marks, const Computation &values);
void carryToLeadingLanes(Computation &marks, const Computation &values);
void carryToFirstLanes(Computation &marks, const Computation &values);
void carryByGroup(Computation &marks, const Computation &values);
void carryToAllLanes(Computation &marks, const Computation &values);
void carryByIndex(Computation &marks, const Computation &values);
/// A lane depends on the bit that turns it on or off. With `combines`, the first lane depends on them all.
void carryFromMask(Computation &marks, const RegisterMarks &mask, int64_t lanes, bool combines);
/// The OR of a lane's marks, in every byte.
uint64_t markOfLane(const Lanes &marks, int64_t lane);

// masks.cpp
void maskFromPattern(Computation &c);
void maskFromCount(Computation &c);
void maskFromVectorMask(Computation &c);
void maskFromRegister(Computation &c);

} // namespace aicore::reg
