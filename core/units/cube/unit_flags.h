// Each 512 bytes of L0C have a flag, by which Mmad and Fixpipe take turns with no events.
#pragma once

#include "units/cube/drain.h"

namespace aicore {

void requireUnitFlag(const Call &call, int64_t unitFlag);

/// With a unitFlag, a product waits for clear flags, and with 3 it then sets them.
void writeUnitFlags(const Call &call, ByteRange sums, int64_t unitFlag);
/// With a unitFlag, a drain waits for set flags, and with 3 it then clears them. `start` is its address in L0C.
void readUnitFlags(const Call &call, int64_t start, const Drain &request, int64_t unitFlag);

} // namespace aicore
