#pragma once

#include "base/numeric/convert.h"
#include "model/machine/call.h"
#include "model/operation/operation.h"

namespace aicore {

/// An operation's arithmetic on one type, under the core's saturation mode.
struct LaneFunction {
  LaneFunction(const Call &call, const ElementwiseOperation &operation, Type type);

  Type type;
  LaneKernel kernel;
  /// The kernel's floating-point results must still be clamped.
  bool saturates;
  /// The kernel is one that clamps integers.
  bool clamps;

  /// The arrays must be usable up to a multiple of kLaneBatchBytes.
  void operator()(uint8_t *dst, const uint8_t *a, const uint8_t *b, int64_t bytes) const;
};

/// A conversion under the core's saturation mode.
Conversion conversionOn(const Call &call, Type from, Type to, Rounding rounding = Rounding::NearestEven);

} // namespace aicore
