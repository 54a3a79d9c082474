#include "units/move/pointers.h"

#include <algorithm>

#include <fmt/format.h>

#include "aicore/intrinsics/abi.h"
#include "aicore/sizes.h"
#include "base/numeric/convert.h"
#include "model/operation/operation.h"
#include "units/move/path.h"
#include "units/move/transfer.h"
#include "units/sync/pipe.h"

namespace aicore {
namespace {

constexpr Operation kCopyToL0C{.name = "DataCopy", .traits = kCopying};

std::optional<int64_t> offsetIn(const Call &call, Space space, uintptr_t address) {
  const auto start = reinterpret_cast<uintptr_t>(call.core.memories->peek(space));
  const auto limit = static_cast<uintptr_t>(call.chip().memory(space).bytes + LocalMemories::kGuardBytes);
  return start != 0 && address - start < limit ? std::optional(static_cast<int64_t>(address - start)) : std::nullopt;
}

[[noreturn]] void failMemory(const Call &call, Space wanted, uintptr_t address) {
  for (size_t i = 0; i < kSpaceCount; ++i) {
    const auto space = static_cast<Space>(i);
    if (space == Space::GM ? call.machine.gm.find(reinterpret_cast<const void *>(address)) != nullptr
                           : offsetIn(call, space, address).has_value()) {
      call.fail(
          Code::WrongPosition,
          say("{} is given a pointer into {} where it takes one into {}", call.api(), nameOf(space), nameOf(wanted)),
          "Check the order of the arguments.");
    }
  }
  call.fail(Code::OutOfBounds, say("{} is given a pointer that is not into {}", call.api(), nameOf(wanted)),
            "An array needs its memory's qualifier, such as __ubuf__. Check what is added to the pointer too.");
}

void warnOfMixedPlacing(const Call &call, SiteId other) {
  if (other == 0) return;
  call.report(Severity::Warning, Code::WrongPosition, "the kernel uses both on-chip arrays and asc_get_phy_buf_addr",
              "The compiler can place an array at any offset. Use only one of the two.",
              {call.machine.sites.at(other, "")});
}

void noteArray(const Call &call) {
  call.core.block.pipe.array = call.site;
  warnOfMixedPlacing(call, call.core.block.pipe.bareOffset);
}

} // namespace

void locate(const Call &call, uintptr_t address, abi::Tensor &tensor) {
  const Space space = localSpaceOf(call, tensor.position);
  const std::optional<int64_t> offset =
      address < abi::kOnChipAddresses ? std::optional(static_cast<int64_t>(address)) : offsetIn(call, space, address);
  if (!offset) failMemory(call, space, address);
  tensor.offset = *offset;
  const PipeState &pipe = call.core.block.pipe;
  for (size_t i = pipe.buffers.size(); i > pipe.retiredBuffers && tensor.buffer == 0; --i) {
    const Buffer &buffer = pipe.buffers[i - 1];
    if (buffer.range.overlaps({*offset, *offset + 1}) && call.chip().spaceOf(buffer.position) == space)
      tensor.buffer = static_cast<uint32_t>(i);
  }
}

void noteUbArray(const Call &call, ByteRange range) {
  noteArray(call);
  std::vector<Buffer> &buffers = call.core.block.pipe.buffers;
  const auto isSame = [&](const Buffer &each) { return each.created == call.site && each.range.begin == range.begin; };
  if (std::ranges::none_of(buffers, isSame))
    buffers.push_back({.position = Position::VECCALC, .range = range, .created = call.site, .isPlaced = true});
}

int64_t placeCubeArray(const Call &call, Position position, int64_t bytes) {
  noteArray(call);
  PipeState &pipe = call.core.block.pipe;
  bytes = alignUp(bytes, kBlockBytes);
  for (const Buffer &buffer : pipe.buffers) {
    if (buffer.created == call.site && buffer.range.end - buffer.range.begin == bytes) return buffer.range.begin;
  }
  const Space space = localSpaceOf(call, position);
  int64_t &used = pipe.used[static_cast<size_t>(space)];
  // Mmad needs its result at the start of a whole fractal of floats.
  const int64_t begin = alignUp(used, space == Space::L0C ? 1024 : call.chip().memory(space).alignment);
  checkCapacity(call, space, begin, 1, bytes);
  used = begin + bytes;
  pipe.buffers.push_back({.position = position, .range = {begin, used}, .created = call.site, .isPlaced = true});
  return begin;
}

void noteBareOffset(const Call &call, int64_t offset) {
  const Chip &chip = call.chip();
  // Both kinds of core run a mixed kernel's code, so the offset may be meant for either.
  const Space largest = call.machine.cores.front().hasCube ? Space::L1 : Space::UB;
  call.requireRange("offset", offset, 0, chip.memory(largest).bytes);
  call.core.block.pipe.bareOffset = call.site;
  warnOfMixedPlacing(call, call.core.block.pipe.array);
}

void copyToL0C(const Call &call, const abi::Tensor &dstTensor, const abi::Tensor &srcTensor,
               const abi::Bursts &bursts) {
  if (!runsHere(call, Unit::Cube)) return;
  const Operand dst(call, dstTensor, "dst"), src(call, srcTensor, "src");
  dst.requireAlignment();
  src.requireAlignment();
  const int64_t bytes = bursts.length * kBlockBytes, elements = bytes / src.elementBytes,
                written = elements * dst.elementBytes;
  const Footprint from = src.runs(bytes, {bursts.count, bytes + bursts.srcGap * kBlockBytes}),
                  to = dst.runs(written, {bursts.count, written + bursts.dstGap * kBlockBytes});
  if (dst.type == src.type) return transfer(call, kCopyToL0C, Pipe::MTE1, dst, to, src, from);
  const Footprint read = src.read(from);
  const Write write = dst.write(to);
  call.issue(kCopyToL0C, {.pipe = Pipe::MTE1, .type = dst.type, .reads = {&read, 1}, .writes = {&write, 1}});
  const bool saturates = !call.core.block.control.has(ControlState::kRealsOverflow);
  for (int64_t burst = 0; burst < bursts.count; ++burst) {
    for (int64_t i = 0; i < elements; ++i) {
      convert({.from = src.type, .to = dst.type, .saturatesReals = saturates},
              src.data() + burst * from.axes[0].stride + i * src.elementBytes,
              dst.data() + burst * to.axes[0].stride + i * dst.elementBytes);
    }
  }
}

} // namespace aicore
