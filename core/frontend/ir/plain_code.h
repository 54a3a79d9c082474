// Puts the calls of sdk/include/aicore/plain_code.h into the user's device functions.
#pragma once

#include "frontend/ir/device_code.h"

namespace aicore::ir {

/// Each call between the user's functions gets a frame, arithmetic is counted, signed arithmetic and division get
/// checks, and a store to a global variable is announced. `serial` tells one call from another in the whole program.
void watchPlainCode(Module &module, const DeviceCode &code, std::string_view projectRoot, uint64_t &serial);

} // namespace aicore::ir
