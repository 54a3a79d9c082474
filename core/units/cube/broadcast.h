// Filling L0C from UB, on chips whose vector unit reaches it.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// Each 16 elements of the source become the 16 rows of a fractal. The gaps count blocks of UB, and fractals.
void broadcastToL0C(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                    const abi::Bursts &bursts);

} // namespace aicore
