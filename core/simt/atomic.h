#pragma once

#include "machine/call.h"

namespace aicore {

/// Returns whether memory has changed.
bool executeAtomic(const Call &call, abi::Atomic &request);

} // namespace aicore
