#include "model/machine/operand.h"

#include <fmt/format.h>

namespace aicore {
namespace {

/// Beyond any memory, and small enough that sums with checked counts and strides cannot overflow.
constexpr int64_t kFarthestOffset = int64_t{1} << 56;

int64_t floorDiv(int64_t value, int64_t unit) { return value / unit - (value % unit < 0 ? 1 : 0); }

} // namespace

Space localSpaceOf(const Call &call, Position position) {
  const std::optional<Space> space = call.chip().spaceOf(position);
  if (!space) call.refuse(say("the position {}", nameOf(position)));
  if (call.chip().memory(*space).bytes == 0) {
    call.fail(space == Space::GM ? Code::WrongPosition : Code::WrongChip,
              say("the position {} is not on-chip memory on the {}", nameOf(position), call.chip().name));
  }
  return *space;
}

Operand::Operand(const Call &call, const abi::Tensor &tensor, std::string_view role, const Core *owner)
    : type(tensor.type), elementBytes(tensor.elementBytes), bypassesL2(tensor.bypassesL2), call_(call), role_(role),
      isPointer_(tensor.isPointer), declaredBytes_(tensor.bytes) {
  if (tensor.position == Position::MAX || tensor.position > Position::BesideB2) {
    call.fail(
        Code::OutOfBounds, say("{} of {} has no memory", role, call.api()),
        "A GlobalTensor needs SetGlobalBuffer first. A LocalTensor comes from AllocTensor, DeQue or a TBuf's Get.");
  }
  if (tensor.offset > kFarthestOffset || tensor.offset < -kFarthestOffset) {
    call.fail(Code::OutOfBounds,
              say("{} of {} has the offset {} bytes, which no memory has", role, call.api(), tensor.offset));
  }
  if (tensor.position == Position::GM) resolveGlobal(tensor);
  else resolveLocal(tensor, owner != nullptr ? *owner : call.core);
}

void Operand::resolveGlobal(const abi::Tensor &tensor) {
  const Allocation *allocation = call_.machine.gm.find(tensor.origin);
  if (allocation == nullptr) {
    call_.machine.leads.hasWildAddress = true;
    call_.fail(Code::OutOfBounds, say("{} of {} does not point into device memory", role_, call_.api()),
               "The pointer given to SetGlobalBuffer is far outside its allocation, or is null, freed or host memory.");
  }
  allocation_ = allocation->id;
  memory = allocation->data;
  memoryBytes_ = allocation->bytes;
  offset = allocation->offsetOf(tensor.origin) + tensor.offset;
}

void Operand::resolveLocal(const abi::Tensor &tensor, const Core &owner) {
  space = localSpaceOf(call_, tensor.position);
  allocation_ = owner.index;
  memory = owner.memories->get(call_.chip(), space);
  memoryBytes_ = call_.chip().memory(space).bytes;
  offset = tensor.offset;
  const std::vector<Buffer> &buffers = call_.core.block.pipe.buffers;
  if (tensor.buffer == 0 || tensor.buffer > buffers.size()) return;
  bufferId_ = tensor.buffer;
  buffer_ = &buffers[bufferId_ - 1];
}

void Operand::requireSpace(Space wanted) const {
  if (space != wanted)
    call_.fail(Code::WrongPosition,
               say("{} of {} is in {}, but must be in {}", role_, call_.api(), nameOf(space), nameOf(wanted)));
}

void Operand::requireAlignment() const {
  requireAlignment(space != Space::GM ? call_.chip().memory(space).alignment : type == Type::Other ? 1 : elementBytes);
}

void Operand::failAlignment(int64_t alignment) const {
  call_.fail(Code::Misaligned,
             say("{} of {} starts at byte {} of {}, which is not a multiple of {}", role_, call_.api(), offset,
                 nameOf(space), alignment),
             alignment > elementBytes
                 ? say("Offset a tensor of {} by a multiple of {} elements.", nameOf(type), alignment / elementBytes)
                 : "");
}

const Footprint &Operand::checked(const Footprint &footprint, bool isWrite) const {
  const ByteRange extent = footprint.extent();
  if (extent.empty()) return footprint;
  if (extent.begin < 0 || extent.end > memoryBytes_) {
    const bool isRoundedUp = space == Space::GM && !isWrite && footprint.runBytes % kBlockBytes == 0 &&
                             extent.begin >= 0 && extent.end - memoryBytes_ < GlobalMemory::kSurplusBytes &&
                             call_.machine.gm[allocation_].storage.data() != nullptr;
    if (!isRoundedUp) failBounds(extent, isWrite);
    reportSurplus(extent);
  }
  if (buffer_ != nullptr && (extent.begin < buffer_->range.begin || extent.end > buffer_->range.end))
    reportOverrun(extent, isWrite);
  return footprint;
}

Text Operand::describeElements(ByteRange extent, int64_t origin) const {
  const int64_t first = floorDiv(extent.begin - origin, elementBytes),
                last = floorDiv(extent.end - 1 - origin, elementBytes);
  return first == last ? say("element {}", first) : say("elements {}..{}", first, last);
}

void Operand::failBounds(ByteRange extent, bool isWrite) const {
  const char *verb = isWrite ? "writes" : "reads";
  if (space != Space::GM) {
    call_.fail(Code::OutOfBounds,
               say("{} {} bytes {}..{} of {} through {}, but the {}'s has {} bytes", call_.api(), verb, extent.begin,
                   extent.end - 1, nameOf(space), role_, call_.chip().name, memoryBytes_),
               "Check the count, the repeats and the strides against the size of the tensor.");
  }
  const Allocation &allocation = call_.machine.gm[allocation_];
  call_.fail(Code::OutOfBounds,
             say("{} {} {} of {}, which has {} elements of {}", call_.api(), verb, describeElements(extent, 0),
                 allocation.name, memoryBytes_ / elementBytes, nameOf(type)),
             cureForBounds(extent), allocation.sizedAt ? std::vector{*allocation.sizedAt} : std::vector<Location>());
}

Text Operand::cureForBounds(ByteRange extent) const {
  if (extent.begin < 0) return "The offset is negative. Look for a subtraction, or a product that has overflowed.";
  if (call_.isStepOfLibrary())
    return "The library takes its sizes from the tiling, so that does not fit this tensor. Compare the shape that the "
           "host gave the tiler with the size that it allocated. A Matmul's tiler takes M, N and K, in that order.";
  if (declaredBytes_ >= extent.end - offset && declaredBytes_ < kFarthestOffset) {
    return say("The kernel keeps within the size that it gave SetGlobalBuffer, which needs {} elements in all. Compute "
               "the size on the host as the kernel does, or tell the kernel the true one.",
               (offset + declaredBytes_) / elementBytes);
  }
  if (extent.begin >= memoryBytes_)
    return "All of it lies past the end. Check the offset, and the size that the host allocated.";
  return "Check the length against the size that the host allocated. A last tile often needs a shorter one.";
}

// The runtime pads each allocation, so the chip does not notice this. The surplus matters only if it is used.
void Operand::reportSurplus(ByteRange extent) const {
  call_.report(
      Severity::Warning, Code::OutOfBounds,
      say("{} {} {} of {}, which has {} elements of {}", call_.api(), "reads", describeElements(extent, 0),
          call_.machine.gm[allocation_].name, memoryBytes_ / elementBytes, nameOf(type)),
      "The copy is rounded up to a 32-byte block, and the surplus is undefined. DataCopyPad reads any length.");
}

// The chip does not notice this, so the run goes on. Extra lanes that are read may never matter.
void Operand::reportOverrun(ByteRange extent, bool isWrite) const {
  const int64_t bufferBytes = buffer_->range.end - buffer_->range.begin;
  // Only in UB do library calls use what lies past the last buffer.
  const bool isHarmless =
      space != Space::UB && std::ranges::none_of(call_.core.block.pipe.buffers, [&](const Buffer &other) {
        return &other != buffer_ && call_.chip().spaceOf(other.position) == space && other.range.overlaps(extent);
      });
  call_.report(
      isWrite && !isHarmless ? Severity::Error : Severity::Warning, Code::OutOfBounds,
      say("{} {} {} of the buffer behind {}, which has {} elements of {}", call_.api(), isWrite ? "writes" : "reads",
          describeElements(extent, buffer_->range.begin), role_, bufferBytes / elementBytes, nameOf(type)),
      "The rest belongs to whatever lies next to it. Make the buffer larger, or the count, repeats or strides smaller.",
      {call_.machine.sites.at(buffer_->created, say("the buffer gets {} bytes here", bufferBytes))});
}

} // namespace aicore
