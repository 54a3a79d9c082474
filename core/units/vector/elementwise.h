#pragma once

#include "model/machine/call.h"
#include "model/operation/operation.h"

namespace aicore {

/// Checks, describes and executes one call.
void elementwise(const Call &call, const ElementwiseOperation &operation, const abi::Elementwise &request);

/// The amount is src1.
void shift(const Call &call, const abi::Elementwise &request, bool toLeft, bool rounds);

/// Copy, whose strides are wider and whose counter mode differs.
void copyLanes(const Call &call, const abi::Elementwise &request);
void warnOfForeignScalar(const Call &call, Type type);

} // namespace aicore
