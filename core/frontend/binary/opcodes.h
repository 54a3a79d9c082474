#pragma once

#include <optional>

#include "frontend/binary/bytes.h"

namespace aicore {

namespace opcode {
inline constexpr uint8_t kUnreachable = 0x00, kNop = 0x01, kSelect = 0x1b, kGlobalGet = 0x23, kGlobalSet = 0x24;
inline constexpr uint8_t kBlock = 0x02, kLoop = 0x03, kIf = 0x04, kEnd = 0x0b, kBranch = 0x0c, kBranchIf = 0x0d,
                         kBranchTable = 0x0e, kReturn = 0x0f, kCall = 0x10, kCallIndirect = 0x11, kDrop = 0x1a;
inline constexpr uint8_t kLocalGet = 0x20, kLocalSet = 0x21, kLocalTee = 0x22, kI32Load = 0x28, kI32Store = 0x36;
inline constexpr uint8_t kI32Const = 0x41, kI32IsZero = 0x45, kI32LessUnsigned = 0x49, kI32Add = 0x6a, kI32And = 0x71;
inline constexpr uint8_t kMemorySize = 0x3f, kMemoryGrow = 0x40, kI64Const = 0x42, kI32Wrap = 0xa7, kI64Extend = 0xac;
inline constexpr uint8_t kMiscPrefix = 0xfc, kSimdPrefix = 0xfd;
} // namespace opcode

namespace value_type {
inline constexpr uint8_t kI32 = 0x7f, kI64 = 0x7e, kF32 = 0x7d, kF64 = 0x7c, kV128 = 0x7b, kNoResult = 0x40;
} // namespace value_type

/// A load or a store.
struct MemoryAccess {
  bool isStore;
  /// The type of the operand above the address, or 0 where there is none.
  uint8_t operand;
};

/// `rest` follows the instruction's first byte.
std::optional<MemoryAccess> memoryAccessOf(uint8_t opcode, ByteReader rest);

/// Moves past the immediates of the WebAssembly instruction whose first byte has just been read.
void skipImmediates(uint8_t opcode, ByteReader &reader);

} // namespace aicore
