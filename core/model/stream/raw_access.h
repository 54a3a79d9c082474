#pragma once

#include "model/stream/footprint.h"
#include "model/stream/sites.h"

namespace aicore {

/// A load or store through a raw pointer. These are too many for a record each, so they arrive in batches.
struct RawAccess {
  static constexpr uint32_t kNoThread = ~uint32_t{0};
  static constexpr uint32_t kThreadsPerBlock = 2048;

  int64_t offset;
  uint32_t allocation;
  uint32_t bytes;
  SiteId site;
  uint16_t core;
  Space space;
  bool isWrite;
  /// For a SIMT thread: its blockIdx times kThreadsPerBlock, plus its place in the block.
  uint32_t thread = kNoThread;
  /// An atomic is a write that also reads.
  bool isAtomic = false;
  /// Through what a tensor's operator() gave, which the compiler follows as it does GetValue and SetValue.
  bool isReference = false;
  /// A store of the value that was already there.
  bool keepsValue = false;
  /// An atomic whose result the program does not use.
  bool dropsOldValue : 1 = false;
  /// Such an atomic, if it is an exchange: nothing depends on what was there.
  bool isBlind : 1 = false;

  bool byThread() const { return thread != kNoThread; }
  bool reads() const { return !isWrite || isAtomic; }
  ByteRange range() const { return {offset, offset + bytes}; }
  bool operator==(const RawAccess &) const = default;
};

class RawBatch;

} // namespace aicore
