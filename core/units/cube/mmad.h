#pragma once

#include "model/machine/call.h"

namespace aicore {

void mmad(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &aTensor, const abi::Tensor &bTensor,
          const abi::Tensor *biasTensor, abi::Mmad params, abi::Product kind, bool hasChecks);
void configureProduct(const Call &call, abi::ProductSetting setting, int64_t value);

/// Without the checks on where the bias lies, for TIK on a chip that has no bias table.
void multiplyInCube(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &aTensor,
                    const abi::Tensor &bTensor, const abi::Tensor *biasTensor, const abi::Mmad &params,
                    abi::Product kind = abi::Product::Dense, bool looksForNan = false);

} // namespace aicore
