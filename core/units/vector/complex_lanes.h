// Arithmetic on complex numbers in UB.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// The operation must be one that takes them.
void runOnComplex(const Call &call, const ElementwiseOperation &operation, const abi::Elementwise &request);

} // namespace aicore
