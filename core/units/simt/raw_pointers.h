// Loads and stores through raw pointers, by threads and by a kernel's own code.
#pragma once

#include "model/machine/call.h"

namespace aicore {

/// A GM allocation, a `__ubuf__` variable, or the rest of the UB that the running code may use.
struct RawRegion {
  uintptr_t begin = 0;
  uint32_t bytes = 0;
  /// Of `begin`, within the allocation or UB.
  uint32_t offset = 0;
  uint32_t allocation = 0;
  Space space = Space::GM;
};

/// The last two are atomics whose results are not used.
enum class RawKind : uint8_t { Load, Store, Atomic, Update, Replacement };

/// Checks and records an access that is about to happen, which must be to GM or to this core's UB. Returns the region
/// in which others like it need no check, which may be empty.
RawRegion announceRaw(const Call &call, const void *address, size_t bytes, RawKind kind);

} // namespace aicore
