// DataCopy and DataCopyPad.
#pragma once

#include "model/machine/call.h"

namespace aicore {

inline constexpr int64_t kMostBursts = 4095;

void copyCount(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, int64_t count);
void copyBursts(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::Bursts &bursts);
void copyPadded(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor, const abi::Bursts &bursts,
                const abi::Padding &padding);

void copySlices(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                const abi::Slice *dstSlices, const abi::Slice *srcSlices, int64_t dimensions);
/// With a null `padding`, the nearest element pads.
void copyDimensions(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
                    std::span<const abi::Dimension> dimensions, const uint64_t *padding);
/// The model has no such cache, so it only notes the call.
void dropNdDmaCache(const Call &call);
/// InitOutput.
void fillGlobal(const Call &call, const abi::Tensor &dstTensor, int64_t count, uint64_t bits);

/// For a parameter whose range starts at 1, where 0 does no harm.
void warnOfZero(const Call &call, std::string_view name, int64_t value);
/// For a form whose page has no empty copy. It moves nothing.
void warnOfNoBursts(const Call &call, const abi::Bursts &bursts);

} // namespace aicore
