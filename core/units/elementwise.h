#pragma once

#include "machine/call.h"

namespace aicore {

/// Checks, describes and executes the element-wise operation that the call's site names.
void elementwise(const Call &call, const abi::Elementwise &request);

} // namespace aicore
