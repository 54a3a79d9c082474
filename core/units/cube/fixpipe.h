// Ascend C's ways out of L0C. Each has its own units and ranges, and all end in a drain.
#pragma once

#include "model/machine/call.h"

namespace aicore {

void fixpipe(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
             const abi::FixpipeCall &request);
void copyFractals(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                  const abi::Bursts &bursts, bool relu, const uint64_t *scale = nullptr);

} // namespace aicore
