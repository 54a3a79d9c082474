#include "units/vector/scalar.h"

#include "aicore/support.h"
#include "model/machine/operand.h"

namespace aicore {
namespace {

/// A long scalar loop over UB goes to the checks in batches, as accesses through references do.
bool records(const Call &call, const Footprint &footprint, bool isWrite, const void *address) {
  Machine &machine = call.machine;
  if (!machine.stream.batchesScalars() || footprint.space != Space::UB || footprint.isPointer ||
      machine.level.registerDepth > 0)
    return false;
  // A batch does not say which buffer is used.
  const Buffer *buffer = footprint.buffer != 0 ? &call.core.block.pipe.buffers[footprint.buffer - 1] : nullptr;
  if (buffer != nullptr && buffer->queue != 0 && buffer->state == BufferState::Free) return false;
  machine.stream.record({.offset = footprint.base,
                         .allocation = footprint.allocation,
                         .bytes = static_cast<uint32_t>(footprint.runBytes),
                         .site = call.site,
                         .core = static_cast<uint16_t>(call.core.index),
                         .space = Space::UB,
                         .isWrite = isWrite,
                         .isReference = true},
                        address);
  return true;
}

} // namespace

void *accessElement(const Call &call, const abi::Tensor &tensor, int64_t index, abi::ElementAccess access) {
  abi::Tensor element = tensor;
  element.offset = static_cast<int64_t>(static_cast<uint64_t>(tensor.offset) +
                                        static_cast<uint64_t>(sdk::toBytes(index, tensor.elementBytes)));
  const Operand operand(call, element, "the tensor");
  if (operand.space != Space::GM) operand.requireSpace(Space::UB);
  Instruction instruction{.pipe = Pipe::S, .type = tensor.type};
  const Footprint footprint = operand.runs(operand.elementBytes);
  if (access == abi::ElementAccess::Write) {
    const Write write = operand.write(footprint, LaneOrigin::Constant);
    instruction.writes = {&write, 1};
    if (!records(call, footprint, true, operand.data())) call.issue(operations::kScalarAccess, instruction);
  } else {
    operand.read(footprint);
    // What happens through a reference arrives later, as a raw access.
    if (access == abi::ElementAccess::Read) {
      if (records(call, footprint, false, operand.data())) return operand.data();
      instruction.reads = {&footprint, 1};
    } else {
      call.core.block.references.add(operand.data());
      if (operand.space == Space::UB) call.machine.stream.notify(&Observer::onPointerTaken, call.core.index);
    }
    call.issue(operations::kScalarAccess, instruction);
  }
  return operand.data();
}

} // namespace aicore
