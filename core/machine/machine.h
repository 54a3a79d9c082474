#pragma once

#include "machine/core.h"
#include "memory/global_memory.h"
#include "stream/stream.h"

namespace aicore {

/// The whole modelled device, for one run of one program.
struct Machine {
  explicit Machine(const Chip &chip) : chip(chip), localMemories(chip.vectorCores + chip.cubeCores) {}

  const Chip &chip;
  GlobalMemory gm;
  /// Vector cores first.
  std::vector<LocalMemories> localMemories;
  Sites sites;
  Stream stream;
  Diagnostics diagnostics;

  /// The launch in progress.
  std::vector<Core> cores;
  int64_t blockCount = 0;
};

} // namespace aicore
