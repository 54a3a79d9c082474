#include "units/move/data_cache.h"

#include <utility>

#include "model/machine/operand.h"

namespace aicore {
namespace {

void requireChip(const Call &call) {
  if (!call.has(Feature::DataCacheControl)) call.requireType(Type::Other, types::none);
}

void countPreload(const Call &call) {
  constexpr uint32_t kMostInARow = 4;
  BlockState &block = call.core.block;
  const uint32_t serial = call.machine.stream.lastSerial();
  if (std::exchange(block.preloadSerial, serial) + 1 != serial) block.preloadsInARow = 0;
  if (++block.preloadsInARow > kMostInARow)
    call.report(Severity::Warning, Code::Limit, "the chip may drop a DataCachePreload that follows four others");
}

} // namespace

void controlCache(const Call &call, abi::CacheAction action, const abi::Tensor *tensor, int64_t amount) {
  requireChip(call);
  call.core.block.atomic.isFlushed |= action == abi::CacheAction::FlushLine || action == abi::CacheAction::FlushAll;
  switch (action) {
  case abi::CacheAction::FlushLine: {
    const Footprint line = Operand(call, *tensor, "dst").runs(1);
    call.issue(operations::kCacheFlush, {.pipe = Pipe::S, .flushed = &line});
    break;
  }
  case abi::CacheAction::FlushAll: call.issue(operations::kCacheFlush, {.pipe = Pipe::S}); break;
  case abi::CacheAction::FlushUb: break;
  case abi::CacheAction::Preload: {
    const Operand source(call, *tensor, "src");
    call.requireRange("cacheOffset", amount, INT32_MIN, INT32_MAX);
    const Footprint line = source.read(source.runs(1).shifted(amount));
    call.issue(operations::kCachePreload, {.pipe = Pipe::S, .flushed = &line});
    countPreload(call);
    break;
  }
  // In units of 2 KiB, and below the size of the instruction cache. A core that has both units ignores it.
  case abi::CacheAction::PreloadCode:
    if (call.chip().cubeCores != 0) call.requireRange("preFetchLen", amount, 0, call.core.hasCube ? 15 : 7);
    break;
  case abi::CacheAction::DataBarrier:
    if (amount != 0) call.issue(operations::kDataBarrier, {.pipe = Pipe::S});
    break;
  }
}

void issueUncached(const Call &call, Type type, void *address, bool reads, bool writes) {
  requireChip(call);
  const auto bytes = static_cast<uint16_t>(sizeOf(type));
  const Operand operand(
      call, {.origin = static_cast<uint8_t *>(address), .elementBytes = bytes, .type = type, .position = Position::GM},
      "the address");
  operand.requireAlignment();
  const Footprint footprint = operand.runs(bytes);
  const Write write = writes ? operand.write(footprint, reads ? LaneOrigin::SameLane : LaneOrigin::Constant)
                             : Write{operand.read(footprint)};
  call.issue(operations::kScalarAccess, {.pipe = Pipe::S,
                                         .type = type,
                                         .reads = {&footprint, reads ? 1U : 0U},
                                         .writes = {&write, writes ? 1U : 0U},
                                         .isAtomic = reads && writes,
                                         .bypassesCache = true});
}

} // namespace aicore
