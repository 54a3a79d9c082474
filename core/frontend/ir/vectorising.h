// Which code gets hooks on its loads and stores, and which may be vectorised.
#pragma once

#include "frontend/ir/ir_module.h"

namespace aicore::ir {

/// Hooks go in after optimisation, and must see each access as it was written.
void keepLoopsScalar(Module &module);

/// For host code that nothing watches. Lines are lengthened, so that their numbers stay.
void leaveUnhooked(Module &module);

} // namespace aicore::ir
