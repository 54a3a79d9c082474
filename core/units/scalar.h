// The scalar unit's loads and stores.
#pragma once

#include "machine/call.h"

namespace aicore {

/// GetValue, SetValue and operator(). The program makes the access itself, at the address returned.
void *accessElement(const Call &call, const abi::Tensor &tensor, int64_t index, abi::ElementAccess access);

/// A GM allocation, a `__ubuf__` variable, or the rest of the UB that the running code may use.
struct RawRegion {
  uintptr_t begin = 0;
  uint32_t bytes = 0;
  /// Of `begin`, within the allocation or UB.
  uint32_t offset = 0;
  uint32_t allocation = 0;
  Space space = Space::GM;

  bool holds(const void *address, size_t length) const {
    const uintptr_t within = reinterpret_cast<uintptr_t>(address) - begin;
    return within < bytes && length <= bytes - within;
  }
};

/// Checks an access through a raw pointer, which must be to GM or to this core's UB.
RawRegion checkRaw(const Call &call, const void *address, int64_t bytes, bool isWrite);

[[gnu::always_inline]] inline void recordRaw(const Call &call, const RawRegion &region, const void *address,
                                             size_t bytes, bool isWrite, bool isAtomic = false) {
  Machine &machine = call.machine;
  const RawAccess access{static_cast<int64_t>(reinterpret_cast<uintptr_t>(address) - region.begin + region.offset),
                         region.allocation,
                         static_cast<uint32_t>(bytes),
                         call.site,
                         static_cast<uint16_t>(call.core.index),
                         region.space,
                         isWrite,
                         machine.level.threadInGrid,
                         isAtomic};
  machine.recordPendingStore();
  if (isWrite && machine.level.thread != nullptr && bytes <= sizeof(uint64_t))
    machine.pendingStore = {address, bitsAt(address, bytes), access};
  else machine.stream.record(access);
}

} // namespace aicore
