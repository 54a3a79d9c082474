// The UB that a launch's `__ubuf__` variables and dynamic size may take.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// The variable's address in this core's UB.
void *addressOfUbVariable(const Call &call, const abi::UbVariable &variable);
void checkUbBudget(const Call &call, bool forThreads);

} // namespace aicore
