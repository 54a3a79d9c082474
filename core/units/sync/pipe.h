// TPipe's allocator of on-chip memory.
#pragma once

#include "model/machine/call.h"

namespace aicore {

void changePipe(const Call &call, abi::PipeAction action);
void requirePipe(const Call &call);

/// Returns the id of the first of `count` new buffers, which follow each other.
uint32_t allocateBuffers(const Call &call, Position position, int64_t count, int64_t bytes, uint32_t queue);
/// Points `tensor` at a whole buffer, keeping its element type.
void viewBuffer(const Call &call, uint32_t id, abi::Tensor &tensor);

/// The buffer behind `tensor` if there is one, else those of `queue`.
std::span<Buffer> buffersOf(const Call &call, uint32_t queue, const abi::Tensor *tensor);
/// FreeAllEvent: waits for the last use of each free buffer.
void releaseEvents(const Call &call, uint32_t queue);

/// Checks that `count` buffers of `bytes` fit after the `used` bytes of a memory, and that one of the cube's
/// memories does not have both static arrays and buffers that are handed out.
void checkCapacity(const Call &call, Space space, int64_t used, int64_t count, int64_t bytes, bool isHandedOut = false);

/// Warns of a buffer that a Reset has taken back.
void checkStillHeld(const Call &call, uint32_t id);
/// Checks a TBuf's Get or GetWithOffset.
void checkBufferView(const Call &call, const abi::Tensor &buffer, int64_t offset, int64_t bytes);

} // namespace aicore
