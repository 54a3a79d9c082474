// DataCopy between row-major matrices in GM and fractals on chip.
#pragma once

#include "model/machine/call.h"

namespace aicore {

void copyNd2Nz(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Nd2Nz &params);
void copyDn2Nz(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Dn2Nz &params);
void copyNz2Nd(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Nz2Nd &params);

} // namespace aicore
