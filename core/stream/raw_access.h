#pragma once

#include "chip/chip.h"
#include "stream/sites.h"

namespace aicore {

/// A load or store through a raw pointer. These are too many for a record each, so they arrive in batches.
struct RawAccess {
  int64_t offset;
  uint32_t allocation;
  uint32_t bytes;
  SiteId site;
  uint16_t core;
  Space space;
  bool isWrite;
};

} // namespace aicore
