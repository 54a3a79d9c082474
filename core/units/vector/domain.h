// The values for which a function of the library is defined.
#pragma once

#include "aicore/library/abi.h"
#include "model/machine/call.h"

namespace aicore {

bool requireValuesIn(const Call &call, const abi::Tensor &tensor, int64_t count, const abi::Domain &domain);

} // namespace aicore
