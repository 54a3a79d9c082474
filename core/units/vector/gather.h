// Moves whose addresses come from data: byte offsets, or a pattern of bits.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// In these three, src1 holds the byte offsets.
void gather(const Call &call, const abi::Elementwise &request, int64_t base);
void scatter(const Call &call, const abi::Elementwise &request, int64_t base);
void gatherBlocks(const Call &call, const abi::Elementwise &request);

/// Each block of dst is what would lie beside that block of src if it were padded.
void padBlocks(const Call &call, const abi::Elementwise &request, int64_t mode, bool isRight);

/// Returns how many elements were kept.
int64_t gatherByMask(const Call &call, const abi::GatherMaskCall &request);

} // namespace aicore
