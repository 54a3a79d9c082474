// The scalar unit's loads and stores.
#pragma once

#include "machine/call.h"

namespace aicore {

/// GetValue, SetValue and operator(). The program makes the access itself, at the address returned.
void *accessElement(const Call &call, const abi::Tensor &tensor, int64_t index, abi::ElementAccess access);

/// Checks and records an access through a raw pointer, which must be to GM or to this core's UB.
void accessRaw(const Call &call, const void *address, int64_t bytes, bool isWrite, bool isAtomic = false);

} // namespace aicore
