// On-chip pointers and arrays, for calls that take them in place of tensors.
#pragma once

#include "model/machine/call.h"

namespace aicore {

void locate(const Call &call, uintptr_t address, abi::Tensor &tensor);

/// Makes a `__ubuf__` variable a buffer, so that calls are held to its bounds.
void noteUbArray(const Call &call, ByteRange range);

int64_t placeCubeArray(const Call &call, Position position, int64_t bytes);

void noteBareOffset(const Call &call, int64_t offset);

/// The only way from L1 into L0C. The basic API has none.
void copyToL0C(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Bursts &bursts);

} // namespace aicore
