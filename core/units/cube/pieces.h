// Moves whose layout the SDK's library works out.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// One instruction. Returns the destination's bytes, or null where values are not computed or the core is another.
uint8_t *movePieces(const Call &call, const abi::Tensor &dstTensor, Position memory,
                    std::span<const abi::Piece> pieces);

} // namespace aicore
