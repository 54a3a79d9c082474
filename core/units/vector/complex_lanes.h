// Arithmetic on complex numbers in UB.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// Returns false if the operation is not one that takes them.
bool runOnComplex(const Call &call, const Operation &operation, const abi::Elementwise &request);

} // namespace aicore
