// The temporary space that some calls take from the end of UB.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// What most pages ask for.
inline constexpr int64_t kScratchBytes = 8192;

/// Warns unless UB has `bytes` after the first `used`.
void requireSpareUb(const Call &call, int64_t bytes, int64_t used);

} // namespace aicore
