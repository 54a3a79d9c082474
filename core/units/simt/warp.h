// Votes, reductions and shuffles among the lanes of a warp.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// Null for a lane that is not active.
using WarpCalls = std::array<abi::WarpCall *, abi::kWarpSize>;

void checkWarpCall(const Call &call, const abi::WarpCall &request);
/// The active lanes have all made the same call. Each gets its result in place of its operand. Returns whether one
/// has read a lane that is not active.
bool executeWarpCall(const WarpCalls &lanes);

} // namespace aicore
