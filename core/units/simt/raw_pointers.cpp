#include "units/simt/raw_pointers.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/machine/vector_function.h"

namespace aicore {
namespace {

[[noreturn]] void failRawBounds(const Call &call, bool isWrite, int64_t offset, int64_t bytes, const Text &name,
                                int64_t limit, std::string_view help = "Check the index against the length.") {
  call.fail(Code::OutOfBounds,
            say("a pointer {} bytes {}..{} of {}, which has {} bytes", isWrite ? "writes" : "reads", offset,
                offset + bytes - 1, name, limit),
            help);
}

[[noreturn]] void failUbVariable(const Call &call, bool isWrite, int64_t offset, int64_t bytes,
                                 const UbVariables::Placed &placed) {
  failRawBounds(call, isWrite, offset - placed.offset, bytes, say("'{}' in UB", placed.variable->name),
                placed.variable->bytes);
}

[[noreturn]] void failWildPointer(const Call &call, bool isWrite) {
  call.machine.leads.hasWildAddress = true;
  call.fail(Code::OutOfBounds,
            say("a pointer {} memory that is neither GM nor this core's UB", isWrite ? "writes" : "reads"),
            "The index is far out of range, or the pointer is null, freed or points to host memory.");
}

ByteRange checkUbBounds(const Call &call, int64_t offset, int64_t bytes, bool isWrite) {
  constexpr int64_t kUndershoot = 4096;
  const UbVariables &variables = call.machine.ubVariables;
  if (const UbVariables::Placed *placed = variables.near(offset)) {
    const int64_t end = placed->offset + placed->variable->bytes;
    if (offset + bytes > end) failUbVariable(call, isWrite, offset, bytes, *placed);
    return {placed->offset, end};
  }
  if (call.machine.level.thread == nullptr) {
    const int64_t ubBytes = call.chip().memory(Space::UB).bytes;
    if (offset + bytes > ubBytes) failRawBounds(call, isWrite, offset, bytes, "UB", ubBytes);
    return {0, std::min(ubBytes, variables.floor())};
  }
  if (offset + bytes <= dynamicUbInUse(call)) return {0, dynamicUbInUse(call)};
  if (const UbVariables::Placed *lowest = variables.near(variables.floor());
      lowest != nullptr && offset >= lowest->offset - kUndershoot)
    failUbVariable(call, isWrite, offset, bytes, *lowest);
  failRawBounds(call, isWrite, offset, bytes, "dynamic UB", dynamicUbInUse(call),
                "The rest of UB is the threads' data cache. Check the index, and the size that the launch asks for.");
}

RawRegion checkBounds(const Call &call, const void *address, int64_t bytes, bool isWrite) {
  const Machine &machine = call.machine;
  if (const std::optional<int64_t> offset = ubOffsetOf(call, address)) {
    const auto [begin, end] = checkUbBounds(call, *offset, bytes, isWrite);
    return {reinterpret_cast<uintptr_t>(call.core.memories->peek(Space::UB) + begin),
            static_cast<uint32_t>(end - begin), static_cast<uint32_t>(begin), call.core.index, Space::UB};
  }
  const Allocation *allocation = machine.gm.find(address);
  if (allocation == nullptr) failWildPointer(call, isWrite);
  if (machine.level.registerDepth > 0) failGmInRegisterFunction(call, "a pointer reaches into GM");
  const int64_t offset = allocation->offsetOf(address);
  if (!allocation->holds(offset, bytes))
    failRawBounds(call, isWrite, offset, bytes, allocation->name, allocation->bytes);
  return {reinterpret_cast<uintptr_t>(allocation->data), static_cast<uint32_t>(allocation->bytes), 0, allocation->id};
}

} // namespace

RawRegion announceRaw(const Call &call, const void *address, size_t bytes, RawKind kind) {
  const bool isWrite = kind != RawKind::Load;
  const RawRegion region = checkBounds(call, address, static_cast<int64_t>(bytes), isWrite);
  const bool isReference = call.machine.level.thread == nullptr && call.core.block.references.has(address);
  call.machine.stream.record(
      {.offset = static_cast<int64_t>(reinterpret_cast<uintptr_t>(address) - region.begin + region.offset),
       .allocation = region.allocation,
       .bytes = static_cast<uint32_t>(bytes),
       .site = call.site,
       .core = static_cast<uint16_t>(call.core.index),
       .space = region.space,
       .isWrite = isWrite,
       .thread = call.machine.level.threadInGrid(),
       .isAtomic = kind >= RawKind::Atomic,
       .isReference = isReference,
       .dropsOldValue = kind > RawKind::Atomic,
       .isBlind = kind == RawKind::Replacement},
      address);
  return isReference ? RawRegion{} : region;
}

} // namespace aicore
