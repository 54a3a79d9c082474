#pragma once

#include "chip/chip.h"
#include "stream/sites.h"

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
  /// A thread's store of the value that was already there.
  bool keepsValue = false;
};

} // namespace aicore
