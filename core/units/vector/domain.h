// The values for which a function is defined.
#pragma once

#include "aicore/library/abi.h"
#include "model/machine/operand.h"

namespace aicore {

bool requireValuesIn(const Call &call, const abi::Tensor &tensor, int64_t count, const abi::Domain &domain);
/// The same for the lanes of a vector call, and much faster.
void warnOfOtherSigns(const Call &call, const Operand &src, const Footprint &read, Signs signs,
                      const char *role = "src");

} // namespace aicore
