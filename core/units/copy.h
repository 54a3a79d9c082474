// DataCopy and DataCopyPad.
#pragma once

#include "machine/call.h"

namespace aicore {

inline constexpr int64_t kMostBursts = 4095;

void copyCount(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, int64_t count);
void copyBursts(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::Bursts &bursts);
void copyPadded(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Bursts &bursts,
                const abi::Padding &padding);

} // namespace aicore
