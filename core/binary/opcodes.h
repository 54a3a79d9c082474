#pragma once

#include "binary/bytes.h"

namespace aicore {

inline constexpr uint8_t kCallOpcode = 0x10, kDropOpcode = 0x1a, kI32ConstOpcode = 0x41;

/// Moves past the immediates of the WebAssembly instruction whose first byte has just been read.
void skipImmediates(uint8_t opcode, ByteReader &reader);

} // namespace aicore
