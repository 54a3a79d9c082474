#include "units/sync/pipe.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "model/machine/operand.h"
#include "units/vector/state.h"

namespace aicore {
namespace {

void releaseEverything(BlockState &block) {
  block.pipe.retiredBuffers = block.pipe.buffers.size();
  block.pipe.retiredQueues = block.pipe.queues.size();
  block.pipe.used = {};
  block.pipe.spill.reset();
  for (auto &row : block.events) {
    for (EventFlags &flags : row) flags.allocated = 0;
  }
}

} // namespace

void checkCapacity(const Call &call, Space space, int64_t used, int64_t count, int64_t bytes, bool isHandedOut) {
  const auto isOfOtherKind = [&](const Buffer &buffer) {
    return buffer.isHandedOut != isHandedOut && call.chip().spaceOf(buffer.position) == space;
  };
  if (space != Space::UB && std::ranges::any_of(call.core.block.pipe.buffers, isOfOtherKind)) {
    call.report(
        Severity::Warning, Code::BufferCapacity,
        say("{} has both static arrays and allocated buffers, which the manual does not support", nameOf(space)));
  }
  if (const BlockState &block = call.core.block;
      isHandedOut && block.pipe.created && block.allocators != decltype(block.allocators){}) {
    call.report(Severity::Warning, Code::BufferCapacity,
                "a LocalMemAllocator is used beside a TPipe, which the manual does not support");
  }
  const MemorySpec &memory = call.chip().memory(space);
  const int64_t needed = used + count * bytes;
  if (const UbVariables &variables = call.machine.ubVariables;
      space == Space::UB && variables.staticBytes() != 0 && needed > variables.floor()) {
    call.fail(Code::BufferCapacity, say("{} bytes of static and {} of dynamic UB pass the {} that a kernel{} may use",
                                        variables.staticBytes(), needed, memory.bytes - memory.reserved, ""));
  }
  if (needed <= memory.bytes - memory.reserved) return;
  const Text request = used != 0 ? say("{} x {} bytes, after {} already allocated, make {} bytes of {}", count, bytes,
                                       used, needed, nameOf(space))
                                 : say("{} x {} bytes make {} bytes of {}", count, bytes, needed, nameOf(space));
  if (needed > memory.bytes) {
    call.fail(Code::BufferCapacity, say("{}, but the {} has {}", request, call.chip().name, memory.bytes),
              "Use smaller tiles or fewer buffers.");
  }
  call.report(Severity::Warning, Code::BufferCapacity,
              say("{}, which reaches into the last {} that the framework reserves", request, memory.reserved),
              say("Some API calls overwrite that part. Stay within {} bytes.", memory.bytes - memory.reserved));
}

void changePipe(const Call &call, abi::PipeAction action) {
  PipeState &pipe = call.core.block.pipe;
  if (action == abi::PipeAction::Create) {
    if (pipe.created) {
      const Text message = "a second TPipe is created while the first is alive",
                 help = "A core has one TPipe at a time. Pass a pointer to it, or call Destroy on the first.";
      const Location first = call.machine.sites.at(*pipe.created, "the first TPipe");
      // Released kernels keep a copy as a member, which does no harm while the first has no buffer.
      if (!pipe.buffers.empty()) call.fail(Code::QueueMisuse, message, help, {first});
      call.report(Severity::Warning, Code::QueueMisuse, message, help, {first});
    }
    pipe.created = call.site;
    return resetState(call);
  }
  releaseEverything(call.core.block);
  if (action == abi::PipeAction::Reset) resetState(call);
  else pipe.created.reset(), pipe.handle = nullptr;
  if (action != abi::PipeAction::DestroyWithoutBarrier) call.issue(operations::kPipeBarrier, {.pipe = Pipe::All});
}

void requirePipe(const Call &call) {
  if (!call.core.block.pipe.created)
    call.fail(Code::QueueMisuse, say("{} needs a TPipe, and none is alive", call.api()),
              "Create a TPipe in the kernel first.");
}

uint32_t allocateBuffers(const Call &call, Position position, int64_t count, int64_t bytes, uint32_t queue) {
  requirePipe(call);
  call.requireRange("num", count, 1, 255);
  call.requireRange("len", bytes, 0, std::numeric_limits<uint32_t>::max());
  PipeState &pipe = call.core.block.pipe;
  if (const int64_t total =
          std::ranges::count(std::span(pipe.buffers).subspan(pipe.retiredBuffers), true, &Buffer::isCounted) + count;
      total > kMostBuffers) {
    call.fail(Code::BufferCapacity, say("this makes {} buffers, but a kernel may have {}", total, kMostBuffers),
              "Take several tensors from one TBuf with GetWithOffset.");
  }
  const Space space = localSpaceOf(call, position);
  const int64_t size = alignUp(bytes, kBlockBytes);
  int64_t &used = pipe.used[static_cast<size_t>(space)];
  checkCapacity(call, space, used, count, size, true);
  const auto first = static_cast<uint32_t>(pipe.buffers.size() + 1);
  for (int64_t i = 0; i < count; ++i, used += size)
    pipe.buffers.push_back({.position = position,
                            .range = {used, used + size},
                            .created = call.site,
                            .queue = queue,
                            .isCounted = true,
                            .isHandedOut = true});
  return first;
}

void viewBuffer(const Call &call, uint32_t id, abi::Tensor &tensor) {
  const Buffer &buffer = call.core.block.pipe.buffers[id - 1];
  tensor.position = buffer.position;
  tensor.buffer = id;
  tensor.offset = buffer.range.begin;
  tensor.bytes = buffer.range.end - buffer.range.begin;
}

std::span<Buffer> buffersOf(const Call &call, uint32_t queue, const abi::Tensor *tensor) {
  PipeState &pipe = call.core.block.pipe;
  if (tensor != nullptr && tensor->buffer != 0 && tensor->buffer <= pipe.buffers.size())
    return {&pipe.buffers[tensor->buffer - 1], 1};
  if (queue <= pipe.retiredQueues || queue > pipe.queues.size())
    call.fail(Code::QueueMisuse, say("{} is called on something that has no buffers", call.api()),
              "Call InitBuffer first, or InitStartBufHandle in a pool of your own.");
  return std::span(pipe.buffers).subspan(pipe.queues[queue - 1].firstBuffer - 1, pipe.queues[queue - 1].bufferCount);
}

void releaseEvents(const Call &call, uint32_t queue) {
  for (Buffer &buffer : buffersOf(call, queue, nullptr)) {
    if (buffer.state != BufferState::Free || !buffer.pendingEvent) continue;
    call.issue(operations::kAllocTensor, {.pipe = buffer.pendingEvent->to, .event = *buffer.pendingEvent});
    buffer.pendingEvent.reset();
  }
}

void checkStillHeld(const Call &call, uint32_t id) {
  const PipeState &pipe = call.core.block.pipe;
  if (id > pipe.retiredBuffers && (id > pipe.buffers.size() || !pipe.buffers[id - 1].isDropped)) return;
  call.report(Severity::Warning, Code::QueueMisuse,
              say("{} uses a buffer that Reset or Destroy has released", call.api()), "Call InitBuffer again.");
}

void checkBufferView(const Call &call, const abi::Tensor &buffer, int64_t offset, int64_t bytes) {
  if (buffer.buffer == 0)
    call.fail(Code::QueueMisuse, say("{} is called on a TBuf that has no memory", call.api()),
              "Call InitBuffer on it first.");
  checkStillHeld(call, buffer.buffer);
  if (offset < 0 || bytes < 0 || offset > buffer.bytes || bytes > buffer.bytes - offset) {
    call.fail(Code::OutOfBounds,
              say("{} asks for {} bytes at offset {} of a TBuf that has {}", call.api(), bytes, offset, buffer.bytes),
              "The length counts elements, and the offset bytes.");
  }
  if (offset % kBlockBytes != 0)
    call.fail(Code::Misaligned, say("the offset of {} is {} bytes, which is not a multiple of 32", call.api(), offset));
}

} // namespace aicore
