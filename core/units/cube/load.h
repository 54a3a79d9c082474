// Moving whole fractals into L1, L0A and L0B.
#pragma once

#include "model/machine/call.h"

namespace aicore {

void load2D(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Load2D &params);
void load2DV2(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
              const abi::Load2DV2 &params);
void loadTransposed(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                    const abi::LoadTransposed &params);
void loadTransposedV2(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                      const abi::LoadTransposedV2 &params);
void loadScales(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::LoadScales &params);
void loadIndices(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                 const abi::Load2D &params);
void fill(const Call &call, const abi::Tensor &dstTensor, const abi::FillBlocks &params, uint64_t bits);

} // namespace aicore
