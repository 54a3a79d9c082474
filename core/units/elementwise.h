#pragma once

#include "machine/call.h"
#include "units/operation.h"

namespace aicore {

/// Checks, describes and executes one call.
void elementwise(const Call &call, const ElementwiseOperation &operation, const abi::Elementwise &request);

} // namespace aicore
