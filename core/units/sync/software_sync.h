// Synchronisation that the chip does by polling a workspace in GM. A call that returns true has begun a wait.
#pragma once

#include "aicore/sync_abi.h"
#include "model/machine/call.h"

namespace aicore {

/// SyncAll among the first `cores` vector cores, or among all for 0.
bool softwareBarrier(const Call &call, const abi::SyncWorkspaces &workspaces, bool vectorCoresOnly, int64_t cores);
/// Begins the wait of one of the first `cores` blocks, which each have a slot of 32 bytes there.
void meetAtWorkspace(const Call &call, const uint8_t *workspace, int64_t cores);
/// IBSet and IBWait.
bool useBlockFlag(const Call &call, const abi::SyncWorkspaces &workspaces, bool isSet, bool vectorCoresOnly,
                  int64_t block, int64_t event);
bool orderBlocks(const Call &call, const abi::SyncWorkspaces &workspaces, abi::BlockOrder action);

} // namespace aicore
