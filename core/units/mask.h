// The vector mask register, which persists from one call to the next.
#pragma once

#include "machine/call.h"

namespace aicore {

/// Which lanes one vector call covers.
struct Coverage {
  int64_t repeats = 0;
  LaneMask mask;
  /// Lanes of one more, partial, repeat. Only a count leaves any.
  int64_t tailLanes = 0;
};

void changeMask(const Call &call, abi::MaskChange change, int64_t elementBytes, uint64_t high, uint64_t low);

/// Applies the call's own mask, if it has one, and reads the result. The widest operand decides the lanes of a repeat.
Coverage applyMask(const Call &call, const abi::Elementwise &request, int64_t elementBytes);

} // namespace aicore
