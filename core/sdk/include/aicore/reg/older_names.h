// Names from before the manual's, which released kernels use. Each stands for the call that its use implies.
#pragma once

#include "aicore/reg/compute.h"
#include "aicore/reg/moves.h"

namespace AscendC::Reg {

using UnalignReg = UnalignRegForStore;

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, sdk::RegisterOf<T> U>
void FusedMulDstAdd(U &dstReg, U &srcReg0, U &srcReg1, MaskReg &mask, sdk::Caller at = {}) {
  MulDstAdd<T, mode>(dstReg, srcReg0, srcReg1, mask, at);
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, sdk::RegisterOf<T> U, typename S>
void CompareScalar(MaskReg &dst, U &srcReg, S scalarValue, MaskReg &mask, sdk::Caller at = {}) {
  Compares<T, mode>(dst, srcReg, scalarValue, mask, at);
}

template <typename T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, sdk::RegisterOf<T> U>
void GatherMask(U &dstReg, U &srcReg, MaskReg &mask, sdk::Caller at = {}) {
  Squeeze<T, store>(dstReg, srcReg, mask, at);
}

template <typename T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, sdk::RegisterOf U>
void DataCopyUnAlign(__ubuf__ T *dstAddr, U &srcReg, UnalignReg &ureg, sdk::Caller at = {}) {
  StoreUnAlign<T, postMode>(dstAddr, srcReg, ureg, at);
}

template <typename T> void DataCopyUnAlignPost(__ubuf__ T *dstAddr, UnalignReg &ureg, sdk::Caller at = {}) {
  StoreUnAlignPost(dstAddr, ureg, at);
}

} // namespace AscendC::Reg
