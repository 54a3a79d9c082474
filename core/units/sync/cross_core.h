// The hardware's flags and barriers between cores. A call that returns true has begun a wait.
#pragma once

#include "aicore/sync_abi.h"
#include "model/machine/call.h"

namespace aicore {

void setCrossCoreFlag(const Call &call, const abi::CrossCoreFlag &request);
bool waitForCrossCoreFlag(const Call &call, const abi::CrossCoreFlag &request);
/// SyncAll among vector cores, from one pipe to another.
bool syncPipes(const Call &call, abi::Event pipes, bool vectorCoresOnly);

} // namespace aicore
