// Memory beside the TPipe's own allocator: LocalMemAllocator, pools, chosen addresses and the spill buffer.
#pragma once

#include "model/machine/call.h"

namespace aicore {

int64_t createAllocator(const Call &call, Position position);
/// Gives `tensor`, whose position and size are set, an address from `next` on. Returns the next free one.
int64_t takeFromAllocator(const Call &call, Position own, int64_t next, abi::Tensor &tensor);

void createPool(const Call &call, abi::Pool &pool, int64_t bytes, abi::Pool *parent, const abi::Pool *shared);
void resetPool(const Call &call, abi::Pool &pool);
/// These two move buffers that were made with no size: those of `queue`, or else that of `buffer`.
void takeFromPool(const Call &call, abi::Pool &pool, uint32_t queue, abi::Tensor *buffer, int64_t bytes);
void placeBuffer(const Call &call, uint32_t queue, int64_t index, abi::Tensor *buffer, int64_t address, int64_t bytes,
                 const abi::Pool *customPool, bool isCounted);

void viewSpareMemory(const Call &call, abi::Tensor &tensor, bool isForLibrary);

void createSpill(const Call &call, const abi::Tensor *workspace, int64_t bytes);
void spill(const Call &call, const abi::Tensor &local, const abi::Bursts &bursts, int64_t offset, bool restores);

} // namespace aicore
