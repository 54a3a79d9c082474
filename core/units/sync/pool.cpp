#include "units/sync/pool.h"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "units/move/copy.h"
#include "units/move/path.h"
#include "units/sync/pipe.h"
#include "units/vector/vector_operands.h"

namespace aicore {
namespace {

constexpr int64_t kMostBytes = std::numeric_limits<uint32_t>::max(), kMostPoolBuffers = 16;

void requireSameMemory(const Call &call, Position given, Position own, std::string_view owner) {
  const Space space = localSpaceOf(call, given), wanted = localSpaceOf(call, own);
  if (space != wanted)
    call.fail(Code::WrongPosition, say("{} is asked for {}, which is in {}, but {} is in {}", call.api(), nameOf(given),
                                       nameOf(space), owner, nameOf(wanted)));
}

void requireMemory(const Call &call, const abi::Pool &pool) {
  if (!pool.hasMemory)
    call.fail(Code::QueueMisuse, say("{} uses a TBufPool that has no memory", call.api()),
              "Call InitBufPool for it first.");
}

/// Returns the address. The pool must have room for that many more buffers.
int64_t take(const Call &call, abi::Pool &pool, int64_t bytes, int64_t buffers) {
  if (pool.buffers + buffers > pool.mostBuffers) {
    call.fail(Code::BufferCapacity,
              say("this makes {} buffers in a TBufPool that has room for {}", pool.buffers + buffers, pool.mostBuffers),
              "Raise bufIDSize, the pool's second template argument, to at most 16.");
  }
  if (bytes > pool.end - pool.next) {
    call.fail(Code::BufferCapacity,
              say("{} asks for {} bytes, but the TBufPool has {} of its {} left", call.api(), bytes,
                  pool.end - pool.next, pool.end - pool.begin),
              "Make the pool larger, or Reset it before it is divided again.");
  }
  return std::exchange(pool.next, pool.next + bytes);
}

void waitForAllPipes(const Call &call) { call.issue(operations::kPipeBarrier, {.pipe = Pipe::All}); }

/// Whether the function that has one call has called the function that has the other.
bool isBelow(const Sites &sites, SiteId inner, SiteId outer) {
  for (std::optional<SiteId> frame = sites[inner].caller; frame; frame = sites[*frame].caller) {
    if (sites[*frame].caller == sites[outer].caller) return true;
  }
  return false;
}

void checkSpareMemoryIsUnshared(const Call &call, bool isForLibrary) {
  PipeState &pipe = call.core.block.pipe;
  const Sites &sites = call.machine.sites;
  std::optional<SiteId> other = isForLibrary ? std::nullopt : pipe.libraryPop;
  for (const SiteId pop : pipe.pops) {
    if (isForLibrary || isBelow(sites, pop, call.site) || isBelow(sites, call.site, pop)) other = pop;
  }
  if (other) {
    call.report(Severity::Warning, Code::OperandOverlap,
                say("{} takes the same spare memory as {}", call.api(), sites[*other].api),
                "PopStackBuffer does not nest, and the library's functions use it too. Use a TBuf.",
                {sites.at(*other, sites[*other].api)});
  }
  if (isForLibrary) pipe.libraryPop = call.site;
  else if (std::ranges::find(pipe.pops, call.site) == pipe.pops.end()) pipe.pops.push_back(call.site);
}

} // namespace

int64_t createAllocator(const Call &call, Position position) {
  const Space space = localSpaceOf(call, position);
  if (const std::optional<SiteId> first =
          std::exchange(call.core.block.allocators[static_cast<size_t>(space)], call.site)) {
    call.report(
        Severity::Warning, Code::BufferCapacity,
        say("this is a second LocalMemAllocator for {}, so it gives out the same addresses again", nameOf(space)),
        "A kernel may have one for each memory. Pass a reference to it.", {call.machine.sites.at(*first, "the first")});
  }
  return 0;
}

int64_t takeFromAllocator(const Call &call, Position own, int64_t next, abi::Tensor &tensor) {
  requireSameMemory(call, tensor.position, own, "the allocator");
  call.requireRange("the size in bytes", tensor.bytes, 0, kMostBytes);
  const Space space = localSpaceOf(call, own);
  const int64_t begin = alignUp(next, call.chip().memory(space).alignment), size = alignUp(tensor.bytes, kBlockBytes);
  checkCapacity(call, space, begin, 1, size, true);
  std::vector<Buffer> &buffers = call.core.block.pipe.buffers;
  buffers.push_back({.position = tensor.position,
                     .range = {begin, begin + size},
                     .created = call.site,
                     .isPlaced = true,
                     .isHandedOut = true});
  tensor.offset = begin;
  tensor.buffer = static_cast<uint32_t>(buffers.size());
  return begin + size;
}

void createPool(const Call &call, abi::Pool &pool, int64_t bytes, abi::Pool *parent, const abi::Pool *shared) {
  requirePipe(call);
  call.requireRange("len", bytes, 0, kMostBytes);
  call.requireRange("bufIDSize", pool.mostBuffers, 1,
                    parent != nullptr && shared != nullptr ? parent->mostBuffers : kMostPoolBuffers);
  const Space space = localSpaceOf(call, pool.position);
  if (space != Space::UB && space != Space::L1)
    call.fail(Code::WrongPosition,
              say("a TBufPool must be in UB or L1, but {} is in {}", nameOf(pool.position), nameOf(space)));
  const int64_t size = alignUp(bytes, kBlockBytes);
  if (const abi::Pool *source = shared != nullptr ? shared : parent) {
    requireMemory(call, *source);
    requireSameMemory(call, pool.position, source->position, "the other pool");
  }
  if (shared != nullptr) {
    if (size > shared->end - shared->begin)
      call.fail(Code::BufferCapacity, say("{} asks for {} bytes, but the pool that it shares has {}", call.api(), size,
                                          shared->end - shared->begin));
    pool.begin = shared->begin;
  } else if (parent != nullptr) {
    pool.begin = take(call, *parent, size, pool.mostBuffers);
  } else {
    int64_t &used = call.core.block.pipe.used[static_cast<size_t>(space)];
    checkCapacity(call, space, used, 1, size, true);
    pool.begin = std::exchange(used, used + size);
  }
  pool = {pool.position, pool.mostBuffers, true, pool.begin, pool.begin + size, pool.begin};
}

void resetPool(const Call &call, abi::Pool &pool) {
  pool.next = pool.begin;
  pool.buffers = 0;
  for (Buffer &buffer : call.core.block.pipe.buffers) buffer.isDropped |= buffer.customPool == &pool;
  waitForAllPipes(call);
}

void takeFromPool(const Call &call, abi::Pool &pool, uint32_t queue, abi::Tensor *buffer, int64_t bytes) {
  requireMemory(call, pool);
  call.requireRange("len", bytes, 0, kMostBytes);
  const std::span<Buffer> buffers = buffersOf(call, queue, buffer);
  requireSameMemory(call, buffers.front().position, pool.position, "the pool");
  const auto count = static_cast<int64_t>(buffers.size());
  const int64_t size = alignUp(bytes, kBlockBytes), begin = take(call, pool, count * size, count);
  pool.buffers += count;
  for (int64_t i = 0; i < count; ++i) placeBuffer(call, queue, i, buffer, begin + i * size, size, nullptr, false);
}

void placeBuffer(const Call &call, uint32_t queue, int64_t index, abi::Tensor *buffer, int64_t address, int64_t bytes,
                 const abi::Pool *customPool, bool isCounted) {
  const std::span<Buffer> buffers = buffersOf(call, queue, buffer);
  call.requireRange("index", index, 0, static_cast<int64_t>(buffers.size()) - 1);
  call.requireRange("the address", address, 0, kMostBytes);
  call.requireRange("len", bytes, 0, kMostBytes);
  if (address % kBlockBytes != 0)
    call.fail(Code::Misaligned,
              say("the address given to {} is {}, which is not a multiple of 32", call.api(), address));
  Buffer &placed = buffers[index];
  const int64_t size = alignUp(bytes, kBlockBytes);
  checkCapacity(call, localSpaceOf(call, placed.position), address, 1, size, true);
  if (customPool != nullptr) {
    requireMemory(call, *customPool);
    requireSameMemory(call, placed.position, customPool->position, "the pool");
    if (address < customPool->begin || address + size > customPool->end) {
      call.report(Severity::Warning, Code::BufferCapacity,
                  say("{} places a buffer outside its pool, which has the bytes {} to {}", call.api(),
                      customPool->begin, customPool->end - 1));
    }
  }
  placed.customPool = customPool;
  placed.isDropped = false;
  placed.range = {address, address + size};
  placed.isPlaced = true;
  placed.isCounted = isCounted;
  if (buffer != nullptr) viewBuffer(call, buffer->buffer, *buffer);
}

void viewSpareMemory(const Call &call, abi::Tensor &tensor, bool isForLibrary) {
  requirePipe(call);
  checkSpareMemoryIsUnshared(call, isForLibrary);
  const Space space = localSpaceOf(call, tensor.position);
  const MemorySpec &memory = call.chip().memory(space);
  tensor.offset = call.core.block.pipe.used[static_cast<size_t>(space)];
  tensor.bytes = std::max<int64_t>(memory.bytes - memory.reserved - tensor.offset, 0);
}

void createSpill(const Call &call, const abi::Tensor *workspace, int64_t bytes) {
  requirePipe(call);
  call.requireRange("bufferSize", bytes, 0, std::numeric_limits<int32_t>::max());
  abi::Tensor memory;
  if (workspace != nullptr) {
    memory = *workspace;
  } else {
    requireChip(call, call.has(Feature::SpillToL1), "in L1");
    viewBuffer(call, allocateBuffers(call, Position::A1, 1, bytes, 0), memory);
  }
  memory.bytes = bytes;
  call.core.block.pipe.spill = memory;
}

void spill(const Call &call, const abi::Tensor &local, const abi::Bursts &bursts, int64_t offset, bool restores) {
  if (!runsHere(call, Unit::Vector)) return;
  if (!call.core.block.pipe.spill)
    call.fail(Code::QueueMisuse, say("{} has no SPM buffer", call.api()), "Call InitSpmBuffer first.");
  abi::Tensor outside = *call.core.block.pipe.spill;
  call.requireRange("the offset", offset, 0, outside.bytes, "It counts bytes of the SPM buffer.");
  call.requireRange("blockCount", bursts.count, 1, 4095);
  call.requireRange("blockLen", bursts.length, 1, 65535);
  const auto gap = static_cast<double>(restores ? bursts.srcGap : bursts.dstGap);
  const double end =
      static_cast<double>(offset) +
      (static_cast<double>(bursts.count) * (static_cast<double>(bursts.length) + gap) - gap) * kBlockBytes;
  if (end > static_cast<double>(outside.bytes))
    call.fail(Code::OutOfBounds,
              say("{} reaches byte {:.0f} of an SPM buffer that has {}", call.api(), end - 1, outside.bytes));
  // Operand refuses an offset that the sum would overflow.
  const Operand start(call, outside, "the SPM buffer");
  outside.offset += offset;
  outside.type = local.type;
  outside.elementBytes = local.elementBytes;
  waitForAllPipes(call);
  copyBursts(call, restores ? local : outside, restores ? outside : local, bursts);
  waitForAllPipes(call);
}

} // namespace aicore
