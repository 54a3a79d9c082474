// Looks for infinities and NaNs. It goes over every output, so it is apart from the code that explains them.
#pragma once

#include "model/stream/footprint.h"

namespace aicore {

/// The bits of the exponent; 0 for a type that is not followed.
inline uint32_t exponentOf(Type type) {
  return type == Type::Half ? 0x7c00 : type == Type::BFloat16 ? 0x7f80 : type == Type::Float ? 0x7f800000 : 0;
}

/// The offset of the first inf or NaN in the bytes, leaving out poison; else their end.
int64_t findNonFinite(Type type, const uint8_t *memory, ByteRange bytes);

} // namespace aicore
