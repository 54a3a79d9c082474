#include "units/scalar.h"

#include <fmt/format.h>

#include "aicore/support.h"
#include "machine/operand.h"

namespace aicore {

void *accessElement(const Call &call, const abi::Tensor &tensor, int64_t index, abi::ElementAccess access) {
  abi::Tensor element = tensor;
  element.offset = static_cast<int64_t>(static_cast<uint64_t>(tensor.offset) +
                                        static_cast<uint64_t>(sdk::toBytes(index, tensor.elementBytes)));
  const Operand operand(call, element, "the tensor");
  if (operand.space != Space::GM) operand.requireSpace(Space::UB);
  Instruction instruction{.kind = InstructionKind::Scalar, .pipe = Pipe::S, .type = tensor.type};
  const Footprint footprint = operand.runs(operand.elementBytes);
  if (access == abi::ElementAccess::Write) {
    const Write write = operand.write(footprint, LaneOrigin::Constant);
    instruction.writes = {&write, 1};
    call.issue(instruction);
  } else {
    operand.read(footprint);
    instruction.reads = {&footprint, 1};
    // What happens through a reference arrives later, as a raw access.
    if (access == abi::ElementAccess::Read) call.issue(instruction);
  }
  return operand.data();
}

void accessRaw(const Call &call, const void *address, int64_t bytes, bool isWrite) {
  const auto record = [&](Space space, uint32_t allocation, int64_t offset, int64_t limit, std::string_view name) {
    if (offset + bytes > limit) {
      call.fail(Code::OutOfBounds,
                fmt::format("a pointer {} bytes {}..{} of {}, which has {} bytes", isWrite ? "writes" : "reads", offset,
                            offset + bytes - 1, name, limit),
                "Check the index against the length.");
    }
    call.machine.stream.record({offset, allocation, static_cast<uint32_t>(bytes), call.site,
                                static_cast<uint16_t>(call.core.index), space, isWrite});
  };
  const int64_t ubBytes = call.chip().memory(Space::UB).bytes;
  const uint8_t *ub = call.core.memories->peek(Space::UB);
  const uintptr_t ubOffset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(ub);
  if (ub != nullptr && ubOffset < static_cast<uintptr_t>(ubBytes + LocalMemories::kGuardBytes)) {
    record(Space::UB, call.core.index, static_cast<int64_t>(ubOffset), ubBytes, "UB");
  } else if (const Allocation *allocation = call.machine.gm.find(address)) {
    record(Space::GM, allocation->id, allocation->offsetOf(address), allocation->bytes, allocation->name);
  } else {
    call.fail(Code::OutOfBounds,
              fmt::format("a pointer {} memory that is neither GM nor this core's UB", isWrite ? "writes" : "reads"),
              "The index is far out of range, or the pointer is null, freed or points to host memory.");
  }
}

} // namespace aicore
