// Ascend C's ways out of L0C. Each has its own units and ranges, and all end in a drain.
#pragma once

#include "model/machine/call.h"

namespace aicore {

void fixpipe(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, abi::FixpipeCall request);
void copyFractals(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                  const abi::Bursts &bursts, bool relu, const abi::Dequantisation &how = {});
void configureStages(const Call &call, const uint64_t *limit, const abi::Tensor *operand, int64_t groupStride);

} // namespace aicore
